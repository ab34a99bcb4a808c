// In a long table each row is compared only with the rows of a few groups, so that the time is linear in the rows.
import type { Factorisation } from "../../kernels/factorisation.ts";
import { gemm } from "../../kernels/matrix.ts";
import type { Random } from "../../kernels/random.ts";

const SIMILAR_ROWS = 2048;
const MIXED_ROWS = 4096;

/**
 * Puts each of `rows`, which are shuffled, in two groups of rows with similar low-rank estimates and in one of any rows.
 * Similar estimates often come from similar gaps, so the third group is what supplies the missing columns.
 */
export function groupRows(rows: Int32Array, factorisation: Factorisation, random: Random): Int32Array[] {
  if (rows.length <= 2 * SIMILAR_ROWS + MIXED_ROWS) return [rows];
  const { rank, size } = factorisation;
  const factors = factorisation.read("rows");
  const x = factorisation.read("columns");
  // With XᵀX as the metric, the distance between two rows' factors is that between their estimates.
  const metric = gemm(x, x, { rows: rank, columns: rank, depth: size.columns, transposeA: true });

  /** Halves a group at the median along the line through two of its rows, until the parts are small. */
  function cut(group: Int32Array): Int32Array[] {
    if (group.length <= SIMILAR_ROWS) return [group];
    const [from, to] = [0, 0].map(() => group[random.integer(group.length)] * rank);
    const difference = factors.subarray(to, to + rank).map((value, k) => value - factors[from + k]);
    const direction = gemm(metric, difference, { rows: rank, columns: 1, depth: rank });
    const along = new Float32Array(group.length);
    for (let i = 0; i < group.length; i++) {
      for (let k = 0; k < rank; k++) along[i] += factors[group[i] * rank + k] * direction[k];
    }
    const half = group.length >> 1;
    const sorted = along.toSorted();
    // Rows that tie with the median fill the lower half up, so that equal rows still split evenly.
    let ties = half - sorted.indexOf(sorted[half]);
    const parted = new Int32Array(group.length);
    for (let i = 0, low = 0, high = half; i < group.length; i++) {
      const isLow = along[i] < sorted[half] || (along[i] === sorted[half] && ties-- > 0);
      parted[isLow ? low++ : high++] = group[i];
    }
    return [...cut(parted.subarray(0, half)), ...cut(parted.subarray(half))];
  }

  const count = Math.ceil(rows.length / MIXED_ROWS);
  const edge = (i: number): number => Math.round((i * rows.length) / count);
  const mixed = Array.from({ length: count }, (_, i) => rows.subarray(edge(i), edge(i + 1)));
  return [...cut(rows), ...cut(rows), ...mixed];
}
