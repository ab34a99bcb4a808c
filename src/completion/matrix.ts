import { InputError, quote } from "../base/errors.ts";
import type { Positions, SparseMatrix } from "../kernels/factorisation.ts";
import { createRandom } from "../kernels/random.ts";
import { createContext } from "../model/context.ts";
import { withEngine } from "../wasm/engine.ts";
import { LOW_RANK_ESTIMATE as ALS, ESTIMATES } from "../wasm/module.ts";
import { type Trial, bestWeights, blendError, squaredError } from "./blend.ts";
import { type Fold, centred, columnMeans, makeFolds, meanSquare, sampleRows } from "./cells.ts";
import { checkShape, checkMeasured, MOST_DB } from "./limits.ts";
import { type Job, type LowRank, chooseLowRank, fitLowRank } from "./low-rank.ts";
import { findNeighbours } from "./neighbours.ts";

/** Values in dB, [rows][columns], with NaN where nothing was measured. */
export interface PowerMatrix {
  rows: number;
  columns: number;
  values: ArrayLike<number>;
}

export interface CompletionOptions {
  /** Picks the held-out cells and the starting factors. Default 1. */
  seed?: number;
  signal?: AbortSignal;
  /** Told the share of the work that is done, from 0 to 1. */
  onProgress?: (share: number) => void;
}

/** How a table was filled, and how far to trust it. */
export interface CompletionSummary {
  measuredCells: number;
  filledCells: number;
  /** Measured cells that were hidden, a tenth at a time, to find `rmseDb`. */
  heldOutCells: number;
  /** The root mean square error on those cells. The gaps are filled by `blend`. */
  rmseDb: { blend: number; nearestRows: number; als: number; columnMean: number };
  rank: number;
  /** The weight of each method in the blend. They need not sum to 1. */
  weights: { nearestRows: number; als: number };
}

export interface CompletedMatrix extends CompletionSummary {
  /** The measured values as they were, and estimates in the gaps. */
  values: Float64Array;
  /** Columns with nothing measured, which stay NaN. */
  emptyColumns: number[];
  /** Rows with nothing measured, which get the column means. */
  emptyRows: number[];
}

/** The weights that pick each estimate alone. All but `ALS` come from the nearest rows. */
const ALONE = Array.from({ length: ESTIMATES }, (_, a) =>
  Float32Array.from({ length: ESTIMATES }, (__, b) => Number(a === b)),
);
/** A long table is tuned on a sample of its rows, with at least this many cells in all and in a column. */
const TUNING_CELLS = 150_000;
const TUNING_CELLS_A_COLUMN = 500;
const LEAST_SCALE_DB = 0.01;
const CELLS_A_BATCH = 2 ** 18;

function measuredCells({ rows, columns, values }: PowerMatrix): SparseMatrix {
  checkShape(rows, columns);
  if (values?.length !== rows * columns) {
    throw new InputError(`has ${values?.length} entries, but must have ${rows} x ${columns}`, "values");
  }
  let count = 0;
  for (let cell = 0; cell < values.length; cell++) {
    const y = values[cell];
    if (typeof y === "number" && Math.abs(y) <= MOST_DB) count++;
    else if (!Number.isNaN(y)) {
      throw new InputError(
        `is ${quote(y)}, but must be from -${MOST_DB} to ${MOST_DB}, or NaN for a gap`,
        `values[${cell}]`,
      );
    }
  }
  checkMeasured(count);
  const entries = {
    start: new Int32Array(rows + 1),
    column: new Int32Array(count),
    value: new Float32Array(count),
  };
  for (let row = 0, n = 0; row < rows; entries.start[++row] = n) {
    for (let j = 0; j < columns; j++) {
      if (Number.isNaN(values[row * columns + j])) continue;
      entries.column[n] = j;
      entries.value[n++] = values[row * columns + j];
    }
  }
  return { rows, columns, entries };
}

/** The gaps of rows `first` to `end - 1` in the given columns, for the rows that `wanted` passes. */
function gapsOf(
  { columns, values }: PowerMatrix,
  fillable: number[],
  wanted: (row: number) => boolean,
  first: number,
  end: number,
): Positions {
  const start = new Int32Array(end - first + 1);
  const column = new Int32Array((end - first) * fillable.length);
  let count = 0;
  for (let row = first; row < end; start[++row - first] = count) {
    if (!wanted(row)) continue;
    for (const j of fillable) if (Number.isNaN(values[row * columns + j])) column[count++] = j;
  }
  return { start, column: column.subarray(0, count) };
}

async function tryFolds(job: Job, folds: Fold[], lowRank: LowRank): Promise<Trial[]> {
  const trials: Trial[] = [];
  for (const { training, heldOut } of folds) {
    await job.engine.scoped(async () => {
      const factorisation = await fitLowRank(job, training, lowRank);
      const isTested = (row: number): boolean => heldOut.start[row + 1] > heldOut.start[row];
      const blend = await findNeighbours(job, factorisation, training.entries.start, lowRank.error, isTested);
      const estimates = ALONE.map((weights) => blend(weights, heldOut));
      heldOut.value.forEach((value, k) => trials.push({ value, estimates: estimates.map((all) => all[k]) }));
    });
  }
  return trials;
}

function heldOutErrors(trials: Trial[], scale: number): CompletionSummary["rmseDb"] {
  const rmse = (squared: number): number => scale * Math.sqrt(squared / trials.length);
  const withoutAls = trials.map(({ value, estimates }) => ({ value, estimates: estimates.with(ALS, 0) }));
  return {
    blend: rmse(blendError(trials, ESTIMATES)),
    nearestRows: rmse(blendError(withoutAls, ESTIMATES)),
    als: rmse(squaredError(trials, ALONE[ALS])),
    columnMean: rmse(squaredError(trials, new Float32Array(ESTIMATES))),
  };
}

async function complete(
  job: Job,
  given: PowerMatrix,
  report: (share: number) => void,
): Promise<CompletedMatrix> {
  const matrix = measuredCells(given);
  const { rows, columns, entries } = matrix;
  const means = columnMeans(entries, columns);
  const scale = Math.max(Math.sqrt(meanSquare(centred(entries, means, 1).value)), LEAST_SCALE_DB);

  const random = createRandom({ seed: job.seed, stream: "folds" });
  const folds = makeFolds(matrix, scale, random);
  const sample = sampleRows(matrix, Math.max(TUNING_CELLS, TUNING_CELLS_A_COLUMN * columns), random);
  report(0.05);
  const lowRank = await chooseLowRank(job, sample === matrix ? folds : makeFolds(sample, scale, random));
  report(0.5);
  const trials = await tryFolds(job, folds, lowRank);
  const weights = bestWeights(trials, ESTIMATES);
  report(0.65);

  const factorisation = await fitLowRank(
    job,
    { ...matrix, entries: centred(entries, means, scale) },
    lowRank,
  );
  const measuredColumns = new Set(entries.column);
  const fillable = [...measuredColumns].toSorted((a, b) => a - b);
  const measuredIn = (row: number): number => entries.start[row + 1] - entries.start[row];
  const emptyRows = [...Array(rows).keys()].filter((row) => measuredIn(row) === 0);
  const isFilled = (row: number): boolean => measuredIn(row) > 0 && measuredIn(row) < fillable.length;
  const blend = await findNeighbours(job, factorisation, entries.start, lowRank.error, isFilled);

  const values = Float64Array.from(given.values);
  const least = values.reduce((low, y) => (y < low ? y : low), Infinity);
  const most = values.reduce((high, y) => (y > high ? y : high), -Infinity);
  const bounded = (y: number): number => Math.min(Math.max(y, least), most);
  for (const row of emptyRows) for (const j of fillable) values[row * columns + j] = bounded(means[j]);
  const batch = Math.ceil(CELLS_A_BATCH / columns);
  for (let first = 0; first < rows; first += batch) {
    const gaps = gapsOf(given, fillable, isFilled, first, Math.min(first + batch, rows));
    const estimates = blend(weights, gaps, first);
    for (let i = 1, k = 0; i < gaps.start.length; i++) {
      for (; k < gaps.start[i]; k++) {
        const j = gaps.column[k];
        values[(first + i - 1) * columns + j] = bounded(means[j] + scale * estimates[k]);
      }
    }
    report(0.9 + 0.1 * Math.min(1, (first + batch) / rows));
    await job.pause();
  }

  return {
    values,
    measuredCells: entries.value.length,
    filledCells: rows * fillable.length - entries.value.length,
    emptyRows,
    emptyColumns: Array.from(means.keys()).filter((j) => !measuredColumns.has(j)),
    heldOutCells: trials.length,
    rmseDb: heldOutErrors(trials, scale),
    rank: lowRank.rank,
    weights: { nearestRows: weights.reduce((sum, w) => sum + w) - weights[ALS], als: weights[ALS] },
  };
}

/**
 * Fills the gaps of a matrix of received power with a blend of ALS and nearest rows, tuned by cross-validation.
 * It takes a gap to mean "not measured", not "too weak to hear". Estimates stay within the measured range.
 *
 * @example
 * const { values, rmseDb } = await completeMatrix({ rows: 3, columns: 2, values: [-60, -70, -65, NaN, -80, -91] });
 */
export async function completeMatrix(
  matrix: PowerMatrix,
  options: CompletionOptions = {},
): Promise<CompletedMatrix> {
  const { seed = 1, signal, onProgress } = options;
  const context = createContext({ signal });
  const pause = (): Promise<void> => context.tick(0);
  return withEngine((engine) => complete({ engine, seed, pause }, matrix, (share) => onProgress?.(share)));
}
