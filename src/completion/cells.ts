// The measured cells of a table, as a sparse matrix.
import type { Positions, SparseMatrix } from "../kernels/factorisation.ts";
import type { Random } from "../kernels/random.ts";

export type Entries = SparseMatrix["entries"];

/** Values in dB, [rows][columns], with NaN for a gap. */
export interface PowerMatrix {
  rows: number;
  columns: number;
  values: ArrayLike<number>;
}

const LEAST_SCALE_DB = 0.01;

export function measuredCells({ rows, columns, values }: PowerMatrix): SparseMatrix {
  let count = 0;
  for (let cell = 0; cell < values.length; cell++) count += Number(!Number.isNaN(values[cell]));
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

/** The cells of rows `first` to `end - 1` that `isWanted` passes. */
export function positionsWhere(
  columns: number,
  first: number,
  end: number,
  isWanted: (cell: number) => boolean,
): Positions {
  const start = new Int32Array(end - first + 1);
  const column: number[] = [];
  for (let row = first; row < end; start[++row - first] = column.length) {
    for (let j = 0; j < columns; j++) if (isWanted(row * columns + j)) column.push(j);
  }
  return { start, column: Int32Array.from(column) };
}

/** The least and the greatest value, gaps aside. */
export function rangeOf(values: ArrayLike<number>): [number, number] {
  let [least, most] = [Infinity, -Infinity];
  for (let cell = 0; cell < values.length; cell++) {
    if (values[cell] < least) least = values[cell];
    if (values[cell] > most) most = values[cell];
  }
  return [least, most];
}

export function columnCounts({ columns, entries }: SparseMatrix): Int32Array {
  const counts = new Int32Array(columns);
  for (let k = 0; k < entries.column.length; k++) counts[entries.column[k]]++;
  return counts;
}

/** The entries whose place passes `keep`. */
export function filterEntries({ start, column, value }: Entries, keep: (place: number) => boolean): Entries {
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

/** The entries with each column centred on its mean, and unit variance over all. */
export function standardised({ entries, columns }: SparseMatrix): {
  entries: Entries;
  means: Float64Array;
  scale: number;
} {
  const means = columnMeans(entries, columns);
  const scale = Math.max(Math.sqrt(meanSquare(centred(entries, means, 1).value)), LEAST_SCALE_DB);
  return { entries: centred(entries, means, scale), means, scale };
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

/** The value that this share of the rising `sorted` lies below. */
export function quantile(sorted: ArrayLike<number>, share: number): number {
  return sorted[Math.floor(share * (sorted.length - 1))];
}
