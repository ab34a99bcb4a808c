// Estimates entries as a weighted sum of several estimates, from the neighbours and from the factorisation.
import { Span, allocate, mark, reserve, rewind } from "../core";
import { mulAdd4, sum4 } from "../math/lanes";
import { Positions } from "../links/factor/positions";
import { addRows, dotRows, scaleInto } from "../math/rows";
import { KEPT, Neighbours } from "./neighbours";

/** Estimates 0-3 are means of the neighbours that know the entry, weighted by (nearest distance / own)^(1, 2, 4, 8). */
export const LOW_RANK_ESTIMATE: i32 = 4;
/** The mean of the neighbours' low-rank estimates, with the first of those weights. */
const POOLED_ESTIMATE = 5;
export const ESTIMATES: i32 = 6;

/** Keeps identical rows from taking infinite weight. The table has unit variance. */
const LEAST_DISTANCE: f32 = 1e-4;
/** The weight of the low-rank estimate among the neighbours, where the nearest has 1. */
const PRIOR_WEIGHT: f32 = 0.05;

/** Writes the `wanted` entries, whose first line is `firstRow`. `blend` has a weight for each estimate. */
export function blendEntries(
  out: Span<f32>,
  neighbours: Neighbours,
  blend: Span<f32>,
  wanted: Positions,
  firstRow: i32,
): void {
  const f = neighbours.f;
  const known = f.rows.known;
  const values = f.rows.values;
  const width = f.width;
  const scratch = mark();
  // [column][weighted sum, sum of weights]. Lanes are the four powers.
  const totals = allocate<v128>(f.columns.lines, 2);
  const lowRank = reserve<f32>(f.columns.lines);
  const closeness = reserve<f32>(KEPT);
  const shares = reserve<f32>(KEPT);
  const pooled = reserve<f32>(width);
  for (let i = 0; i < wanted.lines; i++) {
    const count = wanted.count(i);
    if (count == 0) continue;
    const columns = wanted.indices(i);
    const distances = neighbours.distance.from(KEPT * (firstRow + i));
    const donors = neighbours.donor.from(KEPT * (firstRow + i));
    for (let k = 0; k < count; k++) {
      totals[2 * columns[k]] = f32x4.splat(0);
      totals[2 * columns[k] + 1] = f32x4.splat(PRIOR_WEIGHT);
    }

    let found = 0;
    let allCloseness: f32 = 0;
    for (; found < KEPT && distances[found] < Infinity; found++) {
      const w = max(distances[0], LEAST_DISTANCE) / max(distances[found], LEAST_DISTANCE);
      // The floor keeps the eighth power a normal number.
      const w2 = max<f32>(w * w, 1e-8);
      const weights = f32x4(w, w2, w2 * w2, w2 * w2 * w2 * w2);
      closeness[found] = w;
      allCloseness += w;
      for (let k = known.start[donors[found]], end = known.start[donors[found] + 1]; k < end; k++) {
        const total = totals.from(2 * known.index[k]);
        total[0] = mulAdd4(weights, values.splat4(k), total[0]);
        total[1] = f32x4.add(weights, total[1]);
      }
    }

    // The two low-rank estimates are linear in the row's factors, so one product gives their part of the blend.
    const own = f.rows.factors.from((firstRow + i) * width);
    const estimates = out.from(wanted.start[i]);
    scaleInto(pooled, own, width, blend[LOW_RANK_ESTIMATE]);
    scaleInto(shares, closeness, found, blend[POOLED_ESTIMATE] / allCloseness);
    addRows(pooled, f.rows.factors, width, donors, shares, found);
    dotRows(estimates, pooled, f.columns.factors, width, columns, count);
    dotRows(lowRank, own, f.columns.factors, width, columns, count);
    for (let k = 0; k < count; k++) {
      const total = totals.from(2 * columns[k]);
      const sums = mulAdd4(f32x4.splat(PRIOR_WEIGHT), lowRank.splat4(k), total[0]);
      estimates[k] += sum4(f32x4.mul(blend.load4(0), f32x4.div(sums, total[1])));
    }
  }
  rewind(scratch);
}
