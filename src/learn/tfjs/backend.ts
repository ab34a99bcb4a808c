// Everything in this folder but location.ts imports tfjs, so it must be reached through `await import()`.
import { setWasmPaths } from "@tensorflow/tfjs-backend-wasm";
import * as tf from "@tensorflow/tfjs-core";
import type { Random } from "../../kernels/random.ts";
import { wasmLocation } from "./location.ts";

const EVENTS = ["uncaughtException", "unhandledRejection"];
let starting: Promise<void> | undefined;

const isStarted = (): boolean => "wasm" in tf.engine().registry;

async function start(): Promise<void> {
  const { url } = wasmLocation;
  if (url !== undefined && !isStarted()) {
    tf.env().set("WASM_HAS_MULTITHREAD_SUPPORT", false);
    // tfjs wants all three names, though only the SIMD binary can be picked here.
    setWasmPaths({
      "tfjs-backend-wasm.wasm": url,
      "tfjs-backend-wasm-simd.wasm": url,
      "tfjs-backend-wasm-threaded-simd.wasm": url,
    });
  }
  // Under Node the backend adds handlers that rethrow, which would override the host program's own.
  const host = globalThis.process as NodeJS.EventEmitter | undefined;
  const before = EVENTS.map((event) => host?.listeners?.(event) ?? []);
  const started = await tf.setBackend("wasm");
  EVENTS.forEach((event, i) => {
    const added = host?.listeners?.(event).filter((listener) => !before[i].includes(listener));
    added?.forEach((listener) => host!.off(event, listener as () => void));
  });
  if (!started) {
    throw new Error("The wasm backend of tfjs did not start. In a browser, call setTfjsWasmUrl first.");
  }
}

/** Makes wasm the active backend of tfjs. Callers that overlap share one start. */
export async function useWasmBackend(): Promise<void> {
  if (tf.getBackend() === "wasm" && isStarted() && !starting) return;
  await (starting ??= start().finally(() => (starting = undefined)));
}

/** tfjs seeds initialisers and dropout from `Math.random`. During `work`, that is our stream. */
export function withRandom<T>(random: Random, work: () => T): T {
  const stock = Math.random;
  Math.random = () => random.uniform();
  try {
    return work();
  } finally {
    Math.random = stock;
  }
}

/**
 * The backend multiplies ten times slower with a transpose flag, which every backward pass sets.
 * During `work`, its kernel transposes first and then takes the fast path.
 */
export function withFastProducts<T>(work: () => T): T {
  const product = tf.getKernel(tf.BatchMatMul, "wasm");
  const stock = product.kernelFunc;
  const transpose = tf.getKernel(tf.Transpose, "wasm").kernelFunc;
  product.kernelFunc = ({ inputs, backend, attrs }) => {
    const copies: tf.TensorInfo[] = [];
    const upright = (x: tf.TensorInfo, flagged: unknown): tf.TensorInfo => {
      if (!flagged) return x;
      const perm = [...x.shape.keys()];
      perm.push(...perm.splice(-2).reverse());
      copies.push(transpose({ inputs: { x }, backend, attrs: { perm } }) as tf.TensorInfo);
      return copies.at(-1)!;
    };
    const result = stock({
      inputs: { a: upright(inputs.a!, attrs!.transposeA), b: upright(inputs.b!, attrs!.transposeB) },
      backend,
      attrs: { transposeA: false, transposeB: false },
    });
    for (const { dataId } of copies) (backend as tf.KernelBackend).disposeData(dataId);
    return result;
  };
  try {
    return work();
  } finally {
    product.kernelFunc = stock;
  }
}
