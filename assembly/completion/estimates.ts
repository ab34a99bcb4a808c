// Several estimates of each wanted entry, from the row's neighbours and from the factorisation.
import { Span, allocate, mark, reserve, rewind } from "../core";
import { mulAdd4 } from "../math/lanes";
import { Positions } from "../links/factor/positions";
import { addRows, dotRows, scaleInto } from "../math/rows";
import { KEPT, LEAST_DISTANCE, Neighbours } from "./neighbours";

/** The places in an entry's record. Closeness is the nearest row's distance over a row's own. */
export const enum Estimate {
  /** Four means of the neighbours that know the entry, weighted by closeness to the powers 1, 2, 4 and 8. */
  neighbours = 0,
  lowRank = 4,
  /** The mean of the neighbours' low-rank estimates, weighted by closeness. */
  pooled = 5,
  /** Four means that `estimateFromHolders` writes. */
  holders = 6,
  /** No estimate: the sum of closeness⁴ over the neighbours that know the entry. */
  support = 10,
  size = 11,
}

/** The weight of the low-rank estimate among the neighbours, where the nearest has 1. */
const PRIOR_WEIGHT: f32 = 0.05;

/** Writes a record for each of the `wanted` entries, whose first line is `firstRow`. */
export function estimateEntries(
  out: Span<f32>,
  neighbours: Neighbours,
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
  const pooledEstimates = reserve<f32>(f.columns.lines);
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

    pooled.clear(width);
    addRows(pooled, f.rows.factors, width, donors, closeness, found);
    scaleInto(pooled, pooled, width, found ? 1 / allCloseness : 0);
    dotRows(pooledEstimates, pooled, f.columns.factors, width, columns, count);
    dotRows(lowRank, f.rows.factors.from((firstRow + i) * width), f.columns.factors, width, columns, count);
    for (let k = 0; k < count; k++) {
      const record = out.from((wanted.start[i] + k) * Estimate.size);
      const total = totals.from(2 * columns[k]);
      const sums = mulAdd4(f32x4.splat(PRIOR_WEIGHT), lowRank.splat4(k), total[0]);
      record.store4(Estimate.neighbours, f32x4.div(sums, total[1]));
      record[Estimate.lowRank] = lowRank[k];
      record[Estimate.pooled] = pooledEstimates[k];
      record[Estimate.support] = f32x4.extract_lane(total[1], 2) - PRIOR_WEIGHT;
    }
  }
  rewind(scratch);
}
