// Whether gaps come in blocks: whether a row's nearest row tends to lack the columns that it lacks.
// So it is when a receiver is away for a day, or when a device has many rows.
import type { SparseMatrix } from "../../kernels/factorisation.ts";
import { createRandom } from "../../kernels/random.ts";
import { NEIGHBOURS_KEPT } from "../../wasm/module.ts";
import { type PowerMatrix, columnCounts, shuffledIndices } from "../cells.ts";
import type { Job } from "../job.ts";
import { fitLowRank } from "./low-rank.ts";
import { findNeighbours } from "./neighbours.ts";

const SEEKERS = 600;
/** A rough fit is enough to find a row's twin. */
const ROUGH = { rank: 4, shrinkage: 0.25, sweeps: 2, variance: 0.5 };
/** The nearest rows must fall short by this share of what they would have by chance, and by this many standard errors. */
const LEAST_SHORTFALL = { share: 0.03, errors: 3 };

/** `matrix` holds the measured cells of `given`, standardised. */
export async function areInBlocks(job: Job, given: PowerMatrix, matrix: SparseMatrix): Promise<boolean> {
  const { engine } = job;
  const { rows, columns, values } = given;
  const { start } = matrix.entries;
  const counts = columnCounts(matrix);
  const fillable = counts.filter((count) => count > 0).length;
  const seekers = new Set(
    shuffledIndices(rows, createRandom({ seed: job.seed, stream: "blocks" }))
      .filter((row) => start[row + 1] > start[row] && start[row + 1] - start[row] < fillable)
      .subarray(0, SEEKERS),
  );
  if (seekers.size === 0) return false;

  let [found, expected, variance] = [0, 0, 0];
  await engine.scoped(async () => {
    const factorisation = await fitLowRank(job, matrix, ROUGH, ROUGH.sweeps);
    const neighbours = await findNeighbours(job, factorisation, start, ROUGH.variance, (row) =>
      seekers.has(row),
    );
    const donors = engine.view(
      Int32Array,
      engine.get("Neighbours", neighbours, "donor"),
      NEIGHBOURS_KEPT * rows,
    );
    for (const row of seekers) {
      for (let j = 0; j < columns; j++) {
        if (!Number.isNaN(values[row * columns + j])) continue;
        const chance = counts[j] / (rows - 1);
        found += Number(!Number.isNaN(values[donors[NEIGHBOURS_KEPT * row] * columns + j]));
        expected += chance;
        variance += chance * (1 - chance);
      }
    }
  });
  return (
    expected - found >
    Math.max(LEAST_SHORTFALL.share * expected, LEAST_SHORTFALL.errors * Math.sqrt(variance))
  );
}
