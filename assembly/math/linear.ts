export { matrixProduct } from "./product";
export { gemm } from "./gemm";
