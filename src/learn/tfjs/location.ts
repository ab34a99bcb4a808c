/** Where tfjs finds its wasm binary. Kept apart, so that setting it loads nothing. */
export const wasmLocation: { url?: string } = {};

/**
 * Gives the address of `tfjs-backend-wasm-simd.wasm`, from `@tensorflow/tfjs-backend-wasm/dist`.
 * A browser bundle or worker calls this before its first training; Node needs no call.
 */
export function setTfjsWasmUrl(url: string): void {
  wasmLocation.url = url;
}
