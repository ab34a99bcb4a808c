export { gemm } from "./gemm";
export { transpose } from "./transpose";
