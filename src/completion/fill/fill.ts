// Fills gaps that were not measured with a blend of ALS and nearest rows, tuned and judged on gaps like them.
import type { SparseMatrix } from "../../kernels/factorisation.ts";
import { type Random, createRandom } from "../../kernels/random.ts";
import { Estimate } from "../../wasm/module.ts";
import {
  type PowerMatrix,
  columnCounts,
  positionsWhere,
  rangeOf,
  sampleRows,
  standardised,
} from "../cells.ts";
import type { Job } from "../job.ts";
import { type Trial, bestWeights, blendRmse, blended, rmse, tierOf } from "./blend.ts";
import { areInBlocks } from "./blocks.ts";
import { createEstimator } from "./estimates.ts";
import { ENOUGH_CELLS, type Fold, blockFolds, randomFolds } from "./folds.ts";
import { chooseLowRank } from "./low-rank.ts";
import { describeCells, tryFolds, weighLikeGaps } from "./trials.ts";

/** How the blend was made, and how far to trust it. */
export interface BlendSummary {
  /** Measured cells that were hidden to find `rmseDb`. */
  heldOutCells: number;
  /** Whether the gaps come in blocks, and so the cells were hidden in blocks. */
  inBlocks: boolean;
  /** The root mean square error to expect on the gaps, which `blend` fills. Null where it cannot be measured. */
  rmseDb: Record<"blend" | "nearestRows" | "als" | "columnMean", number | null>;
  rank: number | null;
  /** The mean weight of each method in the blend. They need not sum to 1. */
  weights: { nearestRows: number; als: number };
}

export const NO_BLEND: BlendSummary = {
  heldOutCells: 0,
  inBlocks: false,
  rmseDb: { blend: null, nearestRows: null, als: null, columnMean: null },
  rank: null,
  weights: { nearestRows: 0, als: 0 },
};

/** A long table is tuned on a sample of its rows, with at least this many cells in all and in a column. */
const TUNING_CELLS = 150_000;
const TUNING_CELLS_A_COLUMN = 500;
/** Fewer held-out cells give no error. */
const LEAST_TRIALS = 10;
/** About this many gaps show how well supported the gaps are. */
const SAMPLE_GAPS = 10_000;
const CELLS_A_BATCH = 2 ** 15;

/** Folds like the gaps, or random ones where no block can be held out. */
function* foldsOf(matrix: SparseMatrix, inBlocks: boolean, random: Random): Generator<Fold> {
  let found = false;
  for (const fold of inBlocks ? blockFolds(matrix, random) : []) {
    found = true;
    yield fold;
  }
  if (!found) yield* randomFolds(matrix, random);
}

/** The first folds, as far as they are needed to compare settings. */
function enoughOf(folds: Iterable<Fold>): Fold[] {
  const taken: Fold[] = [];
  let cells = 0;
  for (const fold of folds) {
    taken.push(fold);
    if ((cells += fold.heldOut.value.length) >= 0.9 * ENOUGH_CELLS) break;
  }
  return taken;
}

function errorsOf(trials: Trial[], scale: number): BlendSummary["rmseDb"] {
  return {
    blend: scale * blendRmse(trials),
    nearestRows: scale * blendRmse(trials, (estimate) => estimate !== Number(Estimate.lowRank)),
    als: scale * rmse(trials, (record) => record[Estimate.lowRank]),
    columnMean: scale * rmse(trials, () => 0),
  };
}

function meanWeights(trials: Trial[], weights: Float64Array[]): BlendSummary["weights"] {
  let [all, als, total] = [0, 0, 0];
  const sums = weights.map((own) => own.reduce((sum, weight) => sum + weight));
  for (const { record, weight } of trials) {
    all += weight * sums[tierOf(record)];
    als += weight * weights[tierOf(record)][Estimate.lowRank];
    total += weight;
  }
  return { nearestRows: (all - als) / total, als: als / total };
}

/** Writes an estimate into `filled` for each gap of `given`, but for the columns with nothing measured. */
export async function fillNotMeasured(
  job: Job,
  given: PowerMatrix,
  measured: SparseMatrix,
  filled: Float64Array,
): Promise<BlendSummary> {
  const { rows, columns, values } = given;
  const { entries, means, scale } = standardised(measured);
  const matrix = { ...measured, entries };
  const random = createRandom({ seed: job.seed, stream: "folds" });
  const inBlocks = await areInBlocks(job, given, matrix);
  job.report(0.1);

  const sample = sampleRows(matrix, Math.max(TUNING_CELLS, TUNING_CELLS_A_COLUMN * columns), random);
  const tuningFolds = enoughOf(foldsOf(sample, inBlocks, random));
  const settings = { inBlocks, lowRank: await chooseLowRank(job, tuningFolds) };
  job.report(0.4);
  const { trials, areLikeGaps } = await tryFolds(job, foldsOf(matrix, inBlocks, random), settings);
  job.report(0.6);

  const counts = columnCounts(matrix);
  const fillable = counts.filter((count) => count > 0).length;
  const estimate = await createEstimator(
    job,
    matrix,
    settings,
    (row) => entries.start[row + 1] - entries.start[row] < fillable,
  );
  const isGap = (cell: number): boolean => Number.isNaN(values[cell]) && counts[cell % columns] > 0;
  const sampled = random
    .uniforms(rows)
    .map((draw) => Number(draw * (rows * fillable - entries.value.length) < SAMPLE_GAPS));
  const someGaps = positionsWhere(
    columns,
    0,
    rows,
    (cell) => sampled[Math.floor(cell / columns)] === 1 && isGap(cell),
  );
  weighLikeGaps(trials, describeCells(someGaps, estimate(someGaps)));
  const weights = bestWeights(trials);

  const [least, most] = rangeOf(values);
  const batch = Math.ceil(CELLS_A_BATCH / columns);
  for (let first = 0; first < rows; first += batch) {
    const gaps = positionsWhere(columns, first, Math.min(first + batch, rows), isGap);
    const records = estimate(gaps, first);
    for (let i = 1, k = 0; i < gaps.start.length; i++) {
      for (; k < gaps.start[i]; k++) {
        const j = gaps.column[k];
        const db = means[j] + scale * blended(weights, records, k * Estimate.size);
        filled[(first + i - 1) * columns + j] = Math.min(Math.max(db, least), most);
      }
    }
    job.report(0.9 + 0.1 * Math.min(1, (first + batch) / rows));
    await job.pause();
  }

  const isMeasurable = areLikeGaps && trials.length >= LEAST_TRIALS;
  return {
    heldOutCells: isMeasurable ? trials.length : 0,
    inBlocks,
    rmseDb: isMeasurable ? errorsOf(trials, scale) : NO_BLEND.rmseDb,
    rank: settings.lowRank.rank,
    weights: meanWeights(trials, weights),
  };
}
