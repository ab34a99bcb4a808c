// Where gaps come in blocks, all of a row's neighbours lack the columns that it lacks.
// Such an entry is estimated from the column's holders instead: the nearest of the rows that do have it.
import { Span, allocate, mark, reserve, rewind } from "../core";
import { LANES, mulAdd4, sum4, within4 } from "../math/lanes";
import { Factorisation } from "../links/factor/factorisation";
import { Positions } from "../links/factor/positions";
import { Estimate } from "./estimates";
import { Donors, LEAST_DISTANCE, distancesTo } from "./neighbours";

/** Keeps the sixteenth power a normal number. */
const LEAST_CLOSENESS: f32 = 0.01;

/** For each column, the donors that know it: their places among the donors, and their values. */
@unmanaged
export class Holders {
  f: Factorisation;
  donors: Donors;
  places: Positions;
  values: Span<f32>;
}

export function listHolders(f: Factorisation, donors: Donors): Holders {
  const known = f.columns.known;
  const placeOf = reserve<i32>(f.rows.lines).fill(-1, f.rows.lines);
  let total = 0;
  for (let d = 0; d < donors.count; d++) {
    placeOf[donors.rows[d]] = d;
    total += f.rows.known.count(donors.rows[d]);
  }
  const start = allocate<i32>(known.lines + 1);
  const index = reserve<i32>(total);
  const values = reserve<f32>(total);
  for (let j = 0, n = 0; j < known.lines; start[++j] = n) {
    for (let k = known.start[j], end = known.start[j + 1]; k < end; k++) {
      if (placeOf[known.index[k]] < 0) continue;
      index[n] = placeOf[known.index[k]];
      values[n++] = f.columns.values[k];
    }
  }
  return { f, donors, places: { lines: known.lines, start, index }, values };
}

/** The means of a column's holders, weighted by closeness to the powers 2, 4, 8 and 16. Lanes are holders until the end. */
function weightedMeans(holders: Holders, column: i32, inverses: Span<f32>, gathered: Span<f32>): v128 {
  const count = holders.places.count(column);
  if (count == 0) return f32x4.splat(0);
  const places = holders.places.indices(column);
  const values = holders.values.from(holders.places.start[column]);
  let largest = f32x4.splat(0);
  for (let k = 0; k < count; k += LANES) {
    const isHolder = within4(k, count);
    const lanes = v128.and(inverses.gather4(v128.and(i32x4.shl(places.load4(k), 2), isHolder)), isHolder);
    gathered.store4(k, lanes);
    largest = f32x4.pmax(largest, lanes);
  }
  largest = f32x4.pmax(largest, f32x4.shuffle(largest, largest, 2, 3, 0, 1));
  const nearest = f32x4.div(f32x4.splat(1), f32x4.pmax(largest, f32x4.shuffle(largest, largest, 1, 0, 3, 2)));

  const least = f32x4.splat(LEAST_CLOSENESS);
  // prettier-ignore
  let sum2 = f32x4.splat(0), sum4th = sum2, sum8 = sum2, sum16 = sum2, all2 = sum2, all4 = sum2, all8 = sum2, all16 = sum2;
  for (let k = 0; k < count; k += LANES) {
    const y = values.load4(k);
    let w = v128.and(f32x4.pmax(f32x4.mul(gathered.load4(k), nearest), least), within4(k, count));
    all2 = f32x4.add(all2, (w = f32x4.mul(w, w)));
    sum2 = mulAdd4(w, y, sum2);
    all4 = f32x4.add(all4, (w = f32x4.mul(w, w)));
    sum4th = mulAdd4(w, y, sum4th);
    all8 = f32x4.add(all8, (w = f32x4.mul(w, w)));
    sum8 = mulAdd4(w, y, sum8);
    all16 = f32x4.add(all16, (w = f32x4.mul(w, w)));
    sum16 = mulAdd4(w, y, sum16);
  }
  const sums = f32x4(sum4(sum2), sum4(sum4th), sum4(sum8), sum4(sum16));
  return f32x4.div(sums, f32x4(sum4(all2), sum4(all4), sum4(all8), sum4(all16)));
}

/** Adds the holders' estimates to the records of `estimateEntries`. */
export function estimateFromHolders(
  out: Span<f32>,
  holders: Holders,
  wanted: Positions,
  firstRow: i32,
): void {
  const count = holders.donors.count;
  for (let i = 0; i < wanted.lines; i++) {
    if (wanted.count(i) == 0) continue;
    const scratch = mark();
    const gathered = reserve<f32>(count);
    const inverses = distancesTo(holders.donors, holders.f, firstRow + i);
    for (let d = 0; d < count; d += LANES)
      inverses.store4(
        d,
        f32x4.div(f32x4.splat(1), f32x4.pmax(inverses.load4(d), f32x4.splat(LEAST_DISTANCE))),
      );
    for (let k = wanted.start[i]; k < wanted.start[i + 1]; k++)
      out.store4(
        k * Estimate.size + Estimate.holders,
        weightedMeans(holders, wanted.index[k], inverses, gathered),
      );
    rewind(scratch);
  }
}
