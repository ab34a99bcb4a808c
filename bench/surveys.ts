// Simulated tables of received power, whose gaps have known answers.
import { createRandom } from "../src/kernels/random.ts";

export interface Survey {
  matrix: { rows: number; columns: number; values: Float64Array };
  truth: Float64Array;
}

/** Transmitters and receivers in a square kilometre: 35 dB a decade, 3 dB between receivers and 2 dB of noise. */
export function survey(rows: number, columns: number, presentShare: number): Survey {
  const random = createRandom({ seed: 1, stream: "survey" });
  const [receivers, offsets] = [random.uniforms(2 * columns), random.normals(columns)];
  const [senders, noise] = [random.uniforms(2 * rows), random.normals(rows * columns)];
  const truth = Float64Array.from(noise, (error, cell) => {
    const [i, j] = [Math.floor(cell / columns), cell % columns];
    const metres =
      1000 * Math.hypot(senders[2 * i] - receivers[2 * j], senders[2 * i + 1] - receivers[2 * j + 1]);
    return -30 - 35 * Math.log10(10 + metres) + 3 * offsets[j] + 2 * error;
  });
  const values = truth.map((y) => (random.uniform() < presentShare ? y : NaN));
  return { matrix: { rows, columns, values }, truth };
}

/** The root mean square error of `filled` over the survey's gaps. */
export function gapRmse({ matrix, truth }: Survey, filled: Float64Array): number {
  const errors = truth
    .map((y, cell) => y - filled[cell])
    .filter((_, cell) => Number.isNaN(matrix.values[cell]));
  return Math.sqrt(errors.reduce((sum, error) => sum + error * error, 0) / errors.length);
}
