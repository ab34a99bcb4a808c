// General kernels against the native libraries. They have no targets: BLAS has vectors twice as wide, and fused multiply-adds.
import { createRandom, gemm } from "../../src/kernels/index.ts";
import type { FeatureCase } from "../case.ts";
import { pythonSeconds } from "../outside.ts";

const random = createRandom({ seed: 1 });
const shape = { rows: 400, depth: 200, columns: 500 };
const [a, b, c, draws] = [400 * 200, 200 * 500, 400 * 500, 100_000].map((count) => random.uniforms(count));

const jobs: [job: string, size: string, work: () => unknown][] = [
  ["gemm", "400x200x500", () => gemm(a, b, shape, c)],
  ["normals", "100,000", () => random.normals(draws.length, draws)],
  ["uniforms", "100,000", () => random.uniforms(draws.length, draws)],
];

export const features: FeatureCase[] = jobs.map(([job, size, work]) => ({
  name: `${job} ${size}, against Python`,
  unit: "call",
  setUp: async () => () => Array.from({ length: 20 }, work).length,
  rivals: Object.entries({ NumPy: "numpy", PyTorch: "torch" }).map(([name, library]) => ({
    name,
    seconds: () => pythonSeconds(library, "kernels.py", library, job),
  })),
}));
