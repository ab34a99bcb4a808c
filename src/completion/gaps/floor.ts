// The weakest power that each receiver reports, and how far below it a link that was not heard lies.
import type { SparseMatrix } from "../../kernels/factorisation.ts";
import { log } from "../../wasm/math.ts";
import { columnCounts, quantile } from "../cells.ts";
import type { Pairs } from "./pairs.ts";

/** A few stray readings do not lower a floor. */
const FLOOR_QUANTILE = 0.005;
/** A receiver's floor may lie this far above the usual one, if it has enough values to show that. */
const MOST_RISE_DB = 10;
const ENOUGH_VALUES = 30;
const LEAST_DEPTH_DB = 1;

export function floorsOf(matrix: SparseMatrix): Float64Array {
  const { value, column } = matrix.entries;
  const counts = columnCounts(matrix);
  const byColumn = Array.from(counts, (count) => new Float32Array(count));
  const left = counts.slice();
  for (let k = 0; k < value.length; k++) byColumn[column[k]][--left[column[k]]] = value[k];
  const lows = byColumn.map((values) => quantile(values.sort(), FLOOR_QUANTILE) ?? Infinity);

  // The usual floor is a median in which a column counts if it has both values and gaps.
  const weights = counts.map((count) => Math.min(count, matrix.rows - count + 1));
  let rest = weights.reduce((sum, weight) => sum + weight) / 2;
  const rising = [...lows.keys()].filter((j) => counts[j] > 0).sort((a, b) => lows[a] - lows[b]);
  const usual = lows[rising.find((j) => (rest -= weights[j]) <= 0)!];
  return Float64Array.from(lows, (low, j) =>
    Math.min(low, usual + (counts[j] >= ENOUGH_VALUES ? MOST_RISE_DB : 0)),
  );
}

/**
 * Let a link's power be logistic about its mean, with unit scale, and lie on one side of the floor with the given
 * chance. This is its mean distance from the floor when it does: 1 where that is rare, and more where it is likely.
 */
export function meanDistance(chance: number): number {
  const bounded = Math.min(Math.max(chance, 1e-6), 1 - 1e-6);
  return -log(1 - bounded) / bounded;
}

/**
 * A censored fit. The measured cells, as pairs of `meanDistance` and height above the floor, show how the one follows
 * the other, and the same law gives the depth in dB below the floor. Only as far as the law fits them is a cell's own
 * distance used; the rest is the `usual` one.
 */
export function depthLaw({ meanX, meanY, xx, yy, xy }: Pairs, usual: number): (distance: number) => number {
  const scaleDb = Math.max(meanY / meanX, LEAST_DEPTH_DB);
  const explained = xy > 0 && xx * yy > 0 ? (xy * xy) / (xx * yy) : 0;
  return (distance) => scaleDb * (usual + explained * (distance - usual));
}
