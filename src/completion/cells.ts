// The measured cells of a table, and their division into cells to learn from and cells to test on.
import type { SparseMatrix } from "../kernels/factorisation.ts";
import type { Random } from "../kernels/random.ts";

export type Entries = SparseMatrix["entries"];

/** The entries whose place passes `keep`. */
function filterEntries({ start, column, value }: Entries, keep: (place: number) => boolean): Entries {
  let count = 0;
  for (let k = 0; k < value.length; k++) count += Number(keep(k));
  const kept = {
    start: new Int32Array(start.length),
    column: new Int32Array(count),
    value: new Float32Array(count),
  };
  for (let row = 1, k = 0, n = 0; row < start.length; kept.start[row++] = n) {
    for (; k < start[row]; k++) {
      if (!keep(k)) continue;
      kept.column[n] = column[k];
      kept.value[n++] = value[k];
    }
  }
  return kept;
}

/** The mean of each column. One with no entries takes the mean of all. */
export function columnMeans({ column, value }: Entries, columns: number): Float64Array {
  const [sums, counts] = [new Float64Array(columns), new Float64Array(columns)];
  let total = 0;
  for (let k = 0; k < value.length; k++) {
    sums[column[k]] += value[k];
    counts[column[k]]++;
    total += value[k];
  }
  return sums.map((sum, j) => (counts[j] > 0 ? sum / counts[j] : total / value.length));
}

/** The entries less their column's mean, in units of `scale`. */
export function centred(entries: Entries, means: Float64Array, scale: number): Entries {
  return { ...entries, value: entries.value.map((y, k) => (y - means[entries.column[k]]) / scale) };
}

export function meanSquare(values: Float32Array): number {
  let sum = 0;
  for (let k = 0; k < values.length; k++) sum += values[k] * values[k];
  return sum / values.length;
}

/** A random choice of rows with about `cells` entries, or the matrix itself if it has no more. */
export function sampleRows(matrix: SparseMatrix, cells: number, random: Random): SparseMatrix {
  const { start, value } = matrix.entries;
  if (value.length <= cells) return matrix;
  const chosen = new Uint8Array(value.length);
  const rows = Array.from(start.keys()).filter(
    (row) => row < matrix.rows && random.uniform() < cells / value.length,
  );
  for (const row of rows) chosen.fill(1, start[row], start[row + 1]);
  const entries = filterEntries(matrix.entries, (k) => chosen[k] === 1);
  const ends = rows.map((row) => entries.start[row + 1]);
  return { ...matrix, rows: rows.length, entries: { ...entries, start: Int32Array.from([0, ...ends]) } };
}

export function shuffledIndices(count: number, random: Random): Int32Array {
  const order = new Int32Array(count);
  for (let i = 0; i < count; i++) {
    const j = random.integer(i + 1);
    order[i] = order[j];
    order[j] = i;
  }
  return order;
}

/** Both parts are centred on the means of `training`, so the held-out cells shape nothing that predicts them. */
export interface Fold {
  training: SparseMatrix;
  heldOut: Entries;
}

const FOLDS = 10;
/** Folds are added until this many cells are held out, and a fold holds out at most four times as many. */
const ENOUGH_CELLS = 5000;

/** Up to ten folds, each of which hides another tenth of the cells. There must be two cells at least. */
export function makeFolds(matrix: SparseMatrix, scale: number, random: Random): Fold[] {
  const count = matrix.entries.value.length;
  const size = Math.min(Math.ceil(count / FOLDS), 4 * ENOUGH_CELLS);
  const order = shuffledIndices(count, random);
  return Array.from({ length: Math.ceil(Math.min(count, ENOUGH_CELLS) / size) }, (_, fold) => {
    const isHidden = (k: number): boolean => order[k] >= fold * size && order[k] < (fold + 1) * size;
    const seen = filterEntries(matrix.entries, (k) => !isHidden(k));
    const means = columnMeans(seen, matrix.columns);
    return {
      training: { ...matrix, entries: centred(seen, means, scale) },
      heldOut: centred(filterEntries(matrix.entries, isHidden), means, scale),
    };
  });
}
