export { adamStep, createAdam } from "./adam";
export { createDense, denseValues, loadDense, storeDense } from "./dense";
export { copyToTarget, createFused, fusedUpdate } from "./fused";
