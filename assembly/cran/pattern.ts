// The gain of each DFT sector of a uniform linear array for one path (eq. 16), by cubic interpolation in a table.
import { Span, allocate, mark, reserve, rewind } from "../core";
import { LANES, mulAdd4, padded } from "../math/lanes";

/** Table rows between the peaks of neighbouring beams. At 32 the cubic errs by about 3e-6 of the peak. */
const ROWS_PER_BEAM = 32;

/** Paths that are weighed together. */
const BATCH = 32;
/** By path of a batch: [4][BATCH] weights of its four rows, and where in the table the first of them starts. */
const WEIGHTS = changetype<Span<f32>>(memory.data(4 * 4 * BATCH, 16));
const FIRST_ROWS = changetype<Span<i32>>(memory.data(4 * BATCH, 16));
const CONSTANTS = changetype<Span<f32>>(memory.data<f32>([1, 0.5, 1.0 / 6]));

/**
 * The table, [row][padded(sectors)]. Row r is for a phase step between antennas of
 * (r − 1)/period − ½ turns. Sector s takes the beams from ⌊sM/S⌋ to before ⌊(s + 1)M/S⌋.
 */
export function createSectorTable(antennas: i32, sectors: i32): Span<f32> {
  const period = ROWS_PER_BEAM * antennas;
  const table = allocate<f32>(period + 4, padded(sectors));
  const scratch = mark();
  // The gain of beam 0 at each row of a period.
  const beam = reserve<f64>(period + 1);
  for (let r = 0; 2 * r <= period; r++) {
    const angle = (Math.PI * r) / period;
    const amplitude = r ? Math.sin(angle * antennas) / Math.sin(angle) : <f64>antennas;
    const gain = (amplitude * amplitude) / antennas;
    beam[r] = gain;
    beam[period - r] = gain;
  }
  // Every beam is beam 0 moved by whole rows, so a run of beams is the difference of two running sums.
  const sums = allocate<f64>(2 * period + ROWS_PER_BEAM);
  const upTo = sums.from(ROWS_PER_BEAM);
  for (let r = 0; r < 2 * period; r++) upTo[r] = beam[r < period ? r : r - period] + sums[r];

  for (let s = 0; s < sectors; s++) {
    const first = ROWS_PER_BEAM * ((s * antennas) / sectors);
    const end = ROWS_PER_BEAM * (((s + 1) * antennas) / sectors);
    for (let r = 0; r < period + 4; r++) {
      const phase = period + ((r - 1 + period / 2) % period);
      table[r * padded(sectors) + s] = <f32>(upTo[phase - first] - upTo[phase - end]);
    }
  }
  rewind(scratch);
  return table;
}

/** The index of the first of `count` values that is not from −1 to 1, or -1. Its padding must be zero. */
export function firstNonCosine(values: Span<f32>, count: i32): i32 {
  for (let i = 0; i < count; i += LANES) {
    const good = f32x4.le(f32x4.abs(values.load4(i)), f32x4.splat(1));
    if (!i32x4.all_true(good)) return i + ctz(~i32x4.bitmask(good));
  }
  return -1;
}

function fillStencils(cosine: Span<f32>, count: i32, period: i32, rowLength: i32, spacing: f32): void {
  const middle = i32x4.splat((period >> 1) * rowLength);
  const one = CONSTANTS.splat4(0);
  for (let i = 0; i < count; i += LANES) {
    const turns = f32x4.mul(f32x4.splat(spacing), cosine.load4(i));
    const position = f32x4.mul(f32x4.sub(turns, f32x4.nearest(turns)), f32x4.splat(<f32>period));
    const row = f32x4.floor(position);
    // Lagrange's weights for the rows at −1, 0, 1 and 2, from the distances to them.
    const to0 = f32x4.sub(position, row);
    const toBefore = f32x4.add(to0, one);
    const to1 = f32x4.sub(one, to0);
    const to2 = f32x4.add(one, to1);
    const inner = f32x4.mul(f32x4.mul(toBefore, to2), CONSTANTS.splat4(1));
    const outer = f32x4.neg(f32x4.mul(f32x4.mul(to0, to1), CONSTANTS.splat4(2)));
    WEIGHTS.store4(i, f32x4.mul(outer, to2));
    WEIGHTS.store4(BATCH + i, f32x4.mul(inner, to1));
    WEIGHTS.store4(2 * BATCH + i, f32x4.mul(inner, to0));
    WEIGHTS.store4(3 * BATCH + i, f32x4.mul(outer, toBefore));
    FIRST_ROWS.store4(i, i32x4.add(middle, i32x4.mul(i32x4.trunc_sat_f32x4_s(row), i32x4.splat(rowLength))));
  }
}

/**
 * Writes the sector gains of unit-power paths, [count][stride], from the cosines of their angles to the array's axis.
 * `stride` is `sectors`, or `padded(sectors)` to have zeros after each path. `spacing` is in wavelengths.
 */
export function fillSectorGains(
  out: Span<f32>,
  stride: i32,
  cosine: Span<f32>,
  count: i32,
  table: Span<f32>,
  antennas: i32,
  sectors: i32,
  spacing: f32,
): void {
  const rowLength = padded(sectors);
  const zero = f32x4.splat(0);
  for (let first = 0; first < count; first += BATCH) {
    const paths = min(BATCH, count - first);
    fillStencils(cosine.from(first), paths, ROWS_PER_BEAM * antennas, rowLength, spacing);
    // The last sectors go first, since their vector may spill into the next path's place.
    for (let s = rowLength - LANES; s >= 0; s -= LANES) {
      const columns = table.from(s);
      for (let k = 0, place = first * stride + s; k < paths; k++, place += stride) {
        const weights = WEIGHTS.from(k);
        const rows = columns.from(FIRST_ROWS[k]);
        let gain = f32x4.mul(rows.load4(0), weights.splat4(0));
        gain = mulAdd4(rows.load4(rowLength), weights.splat4(BATCH), gain);
        gain = mulAdd4(rows.load4(2 * rowLength), weights.splat4(2 * BATCH), gain);
        gain = mulAdd4(rows.load4(3 * rowLength), weights.splat4(3 * BATCH), gain);
        out.store4(place, f32x4.pmax(gain, zero));
      }
    }
  }
}
