// Nearest rows, on top of a factorisation without gaps. The distance from row q to a donor row is the mean, over
// the known cells of q, of the expected squared difference: where the donor's cell is unknown, that is the
// squared difference from its low-rank estimate plus the variance of such estimates.
import { gemm } from "../math/gemm";
import { LANES, at, get, load4, mulAdd4, padded, set, splat4, store4, sum4, within4 } from "../math/lanes";
import { addRows, dotRows, scaleInto } from "../math/rows";
import { transpose } from "../math/transpose";
import { allocate, mark, reserve, rewind } from "../core/addresses";
import { Factorisation } from "../links/factor/factorisation";

/** Neighbours kept for each row. A row's list is f32[KEPT] of rising distances, then i32[KEPT] of rows. */
const KEPT = 32;
/** Keeps identical rows from taking infinite weight. The table has unit variance. */
const LEAST_DISTANCE: f32 = 1e-4;
/** The weight of the low-rank estimate among the neighbours, where the nearest has 1. */
const PRIOR_WEIGHT: f32 = 0.05;

/** An empty list for each row. */
export function createNeighbours(rows: i32): usize {
  const lists = reserve(8.0 * KEPT * rows);
  for (let k = 0; k < 2 * KEPT * rows; k += LANES) store4(lists, k, f32x4.splat(Infinity));
  return lists;
}

/** Puts a donor in its place, unless an earlier search has. It must be nearer than the last of the list. */
function insert(list: usize, distance: f32, donor: i32): void {
  let place = KEPT - 1;
  while (place > 0 && get<f32>(list, place - 1) > distance) place--;
  for (let k = place - 1; k >= 0 && get<f32>(list, k) == distance; k--) {
    if (get<i32>(list, KEPT + k) == donor) return;
  }
  for (let k = KEPT - 1; k > place; k--) {
    set<f32>(list, k, get<f32>(list, k - 1));
    set<i32>(list, KEPT + k, get<i32>(list, KEPT + k - 1));
  }
  set<f32>(list, place, distance);
  set<i32>(list, KEPT + place, donor);
}

/** f32[2][columns][padded(count)]: the expected value of each donor's cells, then their expected squares. */
export function describeDonors(factorisation: usize, donors: usize, count: i32, variance: f32): usize {
  const f = changetype<Factorisation>(factorisation);
  const stride = padded(count);
  const cells = f.columns.lines * stride;
  const means = reserve(8.0 * cells);
  const squares = at<f32>(means, cells);
  const factors = reserve(4.0 * count * f.width);
  const turned = reserve(4.0 * f.width * stride);
  for (let d = 0; d < count; d++) {
    scaleInto(
      at<f32>(factors, d * f.width),
      at<f32>(f.rows.factors, get<i32>(donors, d) * f.width),
      f.width,
      1,
    );
  }
  transpose(turned, stride, factors, f.width, count, f.rank);
  gemm(
    means,
    stride,
    f.columns.factors,
    f.width,
    1,
    turned,
    stride,
    f.columns.lines,
    count,
    f.rank,
    0,
    0,
    false,
  );
  for (let k = 0; k < cells; k += LANES)
    store4(squares, k, mulAdd4(load4(means, k), load4(means, k), f32x4.splat(variance)));

  const entries = f.rows.entries;
  for (let d = 0; d < count; d++) {
    const row = get<i32>(donors, d);
    for (let k = entries.first(row); k < entries.first(row + 1); k++) {
      const cell = get<i32>(entries.index, k) * stride + d;
      const y = get<f32>(entries.value, k);
      set<f32>(means, cell, y);
      set<f32>(squares, cell, y * y);
    }
  }
  return means;
}

/** Improves the list of `row` with the donors that `described` holds. */
export function searchDonors(
  lists: usize,
  factorisation: usize,
  row: i32,
  donors: usize,
  count: i32,
  described: usize,
): void {
  const f = changetype<Factorisation>(factorisation);
  const entries = f.rows.entries;
  const known = entries.count(row);
  const stride = padded(count);
  const scratch = mark();
  // The mean of y² − 2y·mean + square is a weighted sum of rows of `described`.
  const index = reserve(8.0 * known);
  const weight = reserve(8.0 * known);
  const share: f32 = 1 / <f32>known;
  let own: f32 = 0;
  for (let k = 0; k < known; k++) {
    const column = get<i32>(entries.indices(row), k);
    const y = get<f32>(entries.values(row), k);
    set<i32>(index, 2 * k, column);
    set<f32>(weight, 2 * k, -2 * y * share);
    set<i32>(index, 2 * k + 1, f.columns.lines + column);
    set<f32>(weight, 2 * k + 1, share);
    own += y * y * share;
  }
  const distances = reserve(4.0 * stride);
  for (let d = 0; d < count; d += LANES) store4(distances, d, f32x4.splat(own));
  addRows(distances, described, stride, index, weight, 2 * known);

  const list = at<f32>(lists, 2 * KEPT * row);
  for (let d = 0; d < count; d += LANES) {
    const nearer = f32x4.lt(load4(distances, d), v128.load32_splat(list, 4 * (KEPT - 1)));
    if (!v128.any_true(nearer)) continue;
    for (let lanes = i32x4.bitmask(v128.and(nearer, within4(d, count))); lanes; lanes &= lanes - 1) {
      const distance = get<f32>(distances, d + ctz(lanes));
      const donor = get<i32>(donors, d + ctz(lanes));
      if (donor != row && distance < get<f32>(list, KEPT - 1)) insert(list, distance, donor);
    }
  }
  rewind(scratch);
}

/**
 * Estimates the cells that `start` and `index` list for `rows` rows from `firstRow` on. `blend`: f32[6] weighs
 *   0-3  the mean of the neighbours that know the cell, each weighted by (nearest distance / its own)^(1, 2, 4, 8);
 *   4    the low-rank estimate;
 *   5    the mean of the neighbours' low-rank estimates, with the first of those weights.
 */
export function blendCells(
  out: usize,
  lists: usize,
  factorisation: usize,
  blend: usize,
  firstRow: i32,
  rows: i32,
  start: usize,
  index: usize,
): void {
  const f = changetype<Factorisation>(factorisation);
  const entries = f.rows.entries;
  const width = f.width;
  const scratch = mark();
  // For each column, a vector of weighted sums and a vector of weights. Lanes are the four powers.
  const totals = allocate(32.0 * f.columns.lines);
  const lowRank = reserve(4.0 * f.columns.lines);
  const shares = reserve(4 * KEPT);
  const pooled = reserve(4.0 * width);
  for (let i = 0; i < rows; i++) {
    const first = get<i32>(start, i);
    const count = get<i32>(start, i + 1) - first;
    if (count == 0) continue;
    const wanted = at<i32>(index, first);
    const list = at<f32>(lists, 2 * KEPT * (firstRow + i));
    for (let k = 0; k < count; k++) {
      store4(totals, 8 * get<i32>(wanted, k), f32x4.splat(0));
      store4(totals, 8 * get<i32>(wanted, k) + LANES, f32x4.splat(PRIOR_WEIGHT));
    }

    let found = 0;
    let shareSum: f32 = 0;
    for (; found < KEPT && get<f32>(list, found) < Infinity; found++) {
      const w = max(get<f32>(list, 0), LEAST_DISTANCE) / max(get<f32>(list, found), LEAST_DISTANCE);
      // The floor keeps the eighth power a normal number.
      const w2 = max<f32>(w * w, 1e-8);
      const weights = f32x4(w, w2, w2 * w2, w2 * w2 * w2 * w2);
      set<f32>(shares, found, w);
      shareSum += w;
      const donor = get<i32>(list, KEPT + found);
      for (let k = entries.first(donor), end = entries.first(donor + 1); k < end; k++) {
        const total = at<f32>(totals, 8 * get<i32>(entries.index, k));
        v128.store(total, mulAdd4(weights, splat4(entries.value, k), v128.load(total)));
        v128.store(total, f32x4.add(weights, v128.load(total, 16)), 16);
      }
    }

    const own = at<f32>(f.rows.factors, (firstRow + i) * width);
    scaleInto(pooled, own, width, get<f32>(blend, 4));
    scaleInto(shares, shares, found, get<f32>(blend, 5) / shareSum);
    addRows(pooled, f.rows.factors, width, at<i32>(list, KEPT), shares, found);
    dotRows(at<f32>(out, first), pooled, f.columns.factors, width, wanted, count);
    dotRows(lowRank, own, f.columns.factors, width, wanted, count);
    for (let k = 0; k < count; k++) {
      const total = at<f32>(totals, 8 * get<i32>(wanted, k));
      const sums = mulAdd4(f32x4.splat(PRIOR_WEIGHT), splat4(lowRank, k), v128.load(total));
      const local = sum4(f32x4.mul(load4(blend, 0), f32x4.div(sums, v128.load(total, 16))));
      set<f32>(out, first + k, get<f32>(out, first + k) + local);
    }
  }
  rewind(scratch);
}
