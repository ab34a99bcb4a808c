// ALS on a table of unit variance, and the search for its rank and regularisation.
import { Factorisation, FitError, type SparseMatrix } from "../../kernels/factorisation.ts";
import { meanSquare } from "../cells.ts";
import type { Job } from "../job.ts";
import type { Fold } from "./folds.ts";

export interface LowRank {
  rank: number;
  /** λ, as a share of the largest singular value that pure noise would have in the same cells. */
  shrinkage: number;
  /** The mean squared error on held-out cells. */
  error: number;
}

/** Factors on the rank and on the shrinkage. */
const MOVES = [
  [1, 0.5],
  [1, 2],
  [2, 1],
  [0.75, 1],
  [0.75, 0.5],
];
const SWEEPS = 10;
/** These are enough for all but the last per cent of accuracy, in a table with at least `DENSE_SHARE` of its cells. */
const QUICK_SWEEPS = 4;
const DENSE_SHARE = 0.25;
const MOST_RANK = 64;
const LEAST_SHRINKAGE = 1 / 1024;
/** A change that gains less than this share of the error is not worth its time. Twice the rank must gain twice as much. */
const LEAST_GAIN = 0.005;

export function quickSweeps({ rows, columns, entries }: SparseMatrix): number {
  return entries.value.length >= DENSE_SHARE * rows * columns ? QUICK_SWEEPS : SWEEPS;
}

export async function fitLowRank(
  job: Job,
  matrix: SparseMatrix,
  { rank, shrinkage }: Omit<LowRank, "error">,
  sweeps = SWEEPS,
): Promise<Factorisation> {
  const count = matrix.entries.value.length;
  const noise = Math.sqrt(count / matrix.rows) + Math.sqrt(count / matrix.columns);
  const factorisation = Factorisation.of(job.engine, matrix, rank);
  factorisation.randomise(job.seed);
  // Starting with a heavy penalty and easing it avoids the poor minima of a sparse table.
  for (let heavy = 0.25, left = sweeps; left > 0; heavy *= 0.7) {
    factorisation.sweep(Math.max(heavy, shrinkage) * noise);
    if (heavy <= shrinkage) left--;
    await job.pause();
  }
  return factorisation;
}

async function heldOutError(job: Job, folds: Fold[], settings: LowRank): Promise<number> {
  let sum = 0;
  for (const { training, heldOut } of folds) {
    const estimates = await job.engine.scoped(async () =>
      (await fitLowRank(job, training, settings, quickSweeps(training))).predict(heldOut),
    );
    sum += meanSquare(estimates.map((estimate, k) => estimate - heldOut.value[k]));
  }
  return sum / folds.length;
}

/** Changes the shrinkage and the rank for as long as that lowers the held-out error. */
export async function chooseLowRank(job: Job, folds: Fold[]): Promise<LowRank> {
  const { rows, columns } = folds[0].training;
  const mostRank = Math.min(MOST_RANK, rows, columns);
  let best = { rank: Math.min(8, mostRank), shrinkage: 0.25, error: Infinity };
  const tried = new Set<string>();
  async function improves(rankFactor: number, shrinkageFactor: number): Promise<boolean> {
    const rank = Math.min(Math.max(1, Math.floor(best.rank * rankFactor)), mostRank);
    const shrinkage = Math.min(Math.max(best.shrinkage * shrinkageFactor, LEAST_SHRINKAGE), 1);
    if (tried.size === tried.add(`${rank} ${shrinkage}`).size) return false;
    const error = await heldOutError(job, folds, { ...best, rank, shrinkage }).catch(unsolvable);
    if (!(error < best.error * (1 - LEAST_GAIN * Math.max(1, rankFactor)))) return false;
    best = { rank, shrinkage, error };
    return true;
  }

  await improves(1, 1);
  for (let before; before !== best;) {
    before = best;
    for (const [rankFactor, shrinkageFactor] of MOVES) while (await improves(rankFactor, shrinkageFactor));
  }
  return best;
}

/** A penalty too light for single precision is no candidate. */
function unsolvable(error: unknown): number {
  if (error instanceof FitError) return Infinity;
  throw error;
}
