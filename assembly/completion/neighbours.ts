// Nearest rows, on top of a factorisation without gaps. The distance from row q to a donor row is the mean, over
// the known entries of q, of the expected squared difference: where the donor's entry is unknown, that is the
// squared difference from its low-rank estimate plus the variance of such estimates.
import { Span, mark, reserve, rewind } from "../core";
import { LANES, mulAdd4, padded, within4 } from "../math/lanes";
import { Factorisation } from "../links/factor/factorisation";
import { gemm } from "../math/gemm";
import { addRows, scaleInto } from "../math/rows";
import { transpose } from "../math/transpose";

/** Neighbours kept for each row. */
export const KEPT = 32;
/** Keeps identical rows from taking infinite weight. The table has unit variance. */
export const LEAST_DISTANCE: f32 = 1e-4;

/** The nearest donors found so far. */
@unmanaged
export class Neighbours {
  /** [row][KEPT], by rising distance. Infinity marks an empty place. */
  distance: Span<f32> = reserve<f32>(this.f.rows.lines, KEPT).fill(Infinity, this.f.rows.lines * KEPT);
  donor: Span<i32> = reserve<i32>(this.f.rows.lines, KEPT);

  constructor(public f: Factorisation) {}

  /** Puts a donor in its place, unless an earlier search has. It must be nearer than the last of the row's list. */
  insert(row: i32, distance: f32, donor: i32): void {
    const distances = this.distance.from(KEPT * row);
    const donors = this.donor.from(KEPT * row);
    let place = KEPT - 1;
    while (place > 0 && distances[place - 1] > distance) place--;
    for (let k = place - 1; k >= 0 && distances[k] == distance; k--) if (donors[k] == donor) return;
    for (let k = KEPT - 1; k > place; k--) {
      distances[k] = distances[k - 1];
      donors[k] = donors[k - 1];
    }
    distances[place] = distance;
    donors[place] = donor;
  }
}

export function createNeighbours(f: Factorisation): Neighbours {
  return new Neighbours(f);
}

/** A block of rows to search among. */
@unmanaged
export class Donors {
  rows: Span<i32>;
  count: i32;
  /** [2][column][padded(count)]: the expected value of each donor's entries, then their expected squares. */
  moments: Span<f32>;
}

/** `variance` is that of the low-rank estimates. */
export function describeDonors(f: Factorisation, rows: Span<i32>, count: i32, variance: f32): Donors {
  const stride = padded(count);
  const size = f.columns.lines * stride;
  const means = reserve<f32>(2, size);
  const squares = means.from(size);
  const factors = reserve<f32>(count, f.width);
  const turned = reserve<f32>(f.width, stride);
  for (let d = 0; d < count; d++)
    scaleInto(factors.from(d * f.width), f.rows.factors.from(rows[d] * f.width), f.width, 1);
  transpose(turned, stride, factors, f.width, count, f.rank);
  gemm(means, stride, f.columns.factors, f.width, 1, turned, stride, f.columns.lines, count, f.rank);
  for (let k = 0; k < size; k += LANES)
    squares.store4(k, mulAdd4(means.load4(k), means.load4(k), f32x4.splat(variance)));

  const known = f.rows.known;
  for (let d = 0; d < count; d++) {
    for (let k = known.start[rows[d]], end = known.start[rows[d] + 1]; k < end; k++) {
      const place = known.index[k] * stride + d;
      const y = f.rows.values[k];
      means[place] = y;
      squares[place] = y * y;
    }
  }
  return { rows, count, moments: means };
}

/** A new span with the distance from `row` to each donor. */
export function distancesTo(donors: Donors, f: Factorisation, row: i32): Span<f32> {
  const known = f.rows.known.count(row);
  const columns = f.rows.known.indices(row);
  const values = f.rows.valuesOf(row);
  const count = donors.count;
  // The mean of y² − 2y·mean + square is a weighted sum of rows of the moments.
  const index = reserve<i32>(known, 2);
  const weight = reserve<f32>(known, 2);
  const share: f32 = 1 / <f32>known;
  let ownSquare: f32 = 0;
  for (let k = 0; k < known; k++) {
    const y = values[k];
    index[2 * k] = columns[k];
    weight[2 * k] = -2 * y * share;
    index[2 * k + 1] = f.columns.lines + columns[k];
    weight[2 * k + 1] = share;
    ownSquare += y * y * share;
  }
  const distances = reserve<f32>(padded(count));
  for (let d = 0; d < count; d += LANES) distances.store4(d, f32x4.splat(ownSquare));
  addRows(distances, donors.moments, padded(count), index, weight, 2 * known);
  return distances;
}

/** Improves the list of `row` with these donors. */
export function searchDonors(neighbours: Neighbours, row: i32, donors: Donors): void {
  const count = donors.count;
  const scratch = mark();
  const distances = distancesTo(donors, neighbours.f, row);
  const farthest = neighbours.distance.from(KEPT * row + KEPT - 1);
  for (let d = 0; d < count; d += LANES) {
    const nearer = f32x4.lt(distances.load4(d), farthest.splat4(0));
    if (!v128.any_true(nearer)) continue;
    for (let lanes = i32x4.bitmask(v128.and(nearer, within4(d, count))); lanes; lanes &= lanes - 1) {
      const distance = distances[d + ctz(lanes)];
      const donor = donors.rows[d + ctz(lanes)];
      if (donor != row && distance < farthest[0]) neighbours.insert(row, distance, donor);
    }
  }
  rewind(scratch);
}
