import {
  type Factors,
  type MaskedMatrix,
  createRandom,
  factoriseAls,
  factoriseGradient,
  gemm,
} from "../../src/kernels/index.ts";

import type { KernelCase, Size } from "../case.ts";
import { factoriseAls as alsTwin, factoriseGradient as gradientTwin } from "../twins/factors.ts";
import * as twin from "../twins/matrix.ts";

function within(a: Float32Array, b: Float32Array, tolerance: number): boolean {
  return a.length === b.length && a.every((value, i) => Math.abs(value - b[i]) <= tolerance);
}

// The paper's size is its factors multiplied out: 400 sectors, rank 200, 500 devices.
const products: [Size, number, number, number][] = [
  ["small", 12, 12, 12],
  ["paper", 400, 200, 500],
  ["large", 700, 700, 700],
];

const productCases = products.map(([size, rows, depth, columns]): KernelCase<Float32Array> => ({
  kernel: "gemm",
  size,
  shape: `${rows}x${depth}x${columns}`,
  targets: size === "paper" ? { js: 10, tfjs: 1.4 } : undefined,
  setUp() {
    const random = createRandom({ seed: 1 });
    const [a, b] = [random.normals(rows * depth), random.normals(depth * columns)];
    const [out, twinOut] = [new Float32Array(rows * columns), new Float32Array(rows * columns)];
    const shape = { rows, columns, depth };
    return {
      wasm: () => gemm(a, b, shape, out),
      js: () => twin.gemm(a, b, shape, twinOut),
      async loadTfjs() {
        const tf = await import("@tensorflow/tfjs-core");
        await (await import("../../src/learn/tfjs/backend.ts")).startWasmBackend();
        await tf.setBackend("wasm");
        return () => {
          // `tidy` walks whatever it returns, entry by entry, so the values are read outside it.
          const product = tf.tidy(() =>
            tf.matMul(tf.tensor2d(a, [rows, depth]), tf.tensor2d(b, [depth, columns])),
          );
          const values = product.dataSync<"float32">();
          product.dispose();
          return values;
        };
      },
      agree: (ours, theirs) => within(ours, theirs, depth * 1e-6),
    };
  },
}));

/** A matrix of rank 5 plus noise, with a share of its cells known. */
function masked(rows: number, columns: number, share: number): MaskedMatrix {
  const random = createRandom({ seed: 1 });
  const noise = random.normals(rows * columns);
  const known = Uint8Array.from(random.uniforms(rows * columns), (u) => Number(u < share));
  const pattern = gemm(random.normals(rows * 5), random.normals(5 * columns), { rows, columns, depth: 5 });
  return { rows, columns, known, values: pattern.map((y, i) => (known[i] ? y + noise[i] : NaN)) };
}

const matrices: [Size, number, number, number, number][] = [
  ["small", 12, 10, 3, 0.7],
  ["paper", 500, 400, 200, 0.975],
  ["large", 20_000, 100, 7, 0.2],
];

const factorCases = (["factoriseAls", "factoriseGradient"] as const).flatMap((kernel) =>
  matrices.map(([size, rows, columns, rank, share]): KernelCase<Factors> => ({
    kernel,
    size,
    shape: `${rows}x${columns}, rank ${rank}, ${100 * share}% known`,
    setUp() {
      const matrix = masked(rows, columns, share);
      const common = { rank, regularisation: size === "small" ? 1 : 20 };
      const [als, gradient] = [
        { ...common, sweeps: 2 },
        { ...common, step: 2e-4, iterations: 5 },
      ] as const;
      return {
        wasm: () =>
          kernel === "factoriseAls" ? factoriseAls(matrix, als) : factoriseGradient(matrix, gradient),
        js: () => (kernel === "factoriseAls" ? alsTwin(matrix, als) : gradientTwin(matrix, gradient)),
        agree: (ours, theirs) =>
          within(ours.rowFactors, theirs.rowFactors, 1e-3) &&
          within(ours.columnFactors, theirs.columnFactors, 1e-3),
      };
    },
  })),
);

export const kernels: KernelCase[] = [...productCases, ...factorCases];
