import { createRandom } from "../../src/kernels/index.ts";
import type { KernelCase, Size } from "../case.ts";
import * as twin from "../twins/random.ts";

// The paper's size is one episode's draws: 300 devices make about 2,000 attempts.
const counts: [Size, number][] = [
  ["small", 64],
  ["paper", 2000],
  ["large", 1_000_000],
];

export const kernels: KernelCase<Float32Array>[] = (["uniforms", "normals"] as const).flatMap((kernel) =>
  counts.map(([size, count]) => ({
    kernel,
    size,
    shape: String(count),
    setUp() {
      const [ours, theirs] = [createRandom({ seed: 1 }), twin.createRandom({ seed: 1 })];
      const [out, twinOut] = [new Float32Array(count), new Float32Array(count)];
      return {
        wasm: () => ours[kernel](count, out),
        js: () => theirs[kernel](count, twinOut),
        agree: (a, b) => a.every((value, i) => Math.abs(value - b[i]) < 1e-5),
      };
    },
  })),
);
