// The gain of each DFT sector of a uniform linear array for one path (eq. 16), by cubic interpolation in a table.
import { LANES, at, get, load4, mulAdd4, padded, set, store4 } from "../math/lanes";
import { allocateArray } from "../memory";

/** Table rows between the peaks of neighbouring beams. At 32 the cubic errs by about 3e-6 of the peak. */
const ROWS_PER_BEAM = 32;

/** Lagrange's weights for rows −1, 0, 1 and 2 (the lanes), as cubics in the position between rows 0 and 1. */
// prettier-ignore
const WEIGHTS = memory.data<f32>([
  -1.0 / 6, 0.5, -0.5, 1.0 / 6,
  0.5, -1, 0.5, 0,
  -1.0 / 3, -0.5, 1, -1.0 / 6,
  0, 1, 0, 0,
], 16);

/**
 * The table, f32[row][padded(sectors)]. Row r is for a phase step between antennas of
 * (r − 1)/period − ½ turns. Sector s takes the beams from ⌊sM/S⌋ to before ⌊(s + 1)M/S⌋.
 */
export function createSectorTable(antennas: i32, sectors: i32): usize {
  const period = ROWS_PER_BEAM * antennas;
  const table = allocateArray<f32>(period + 4, padded(sectors));
  // Every beam is beam 0 moved by whole rows, so a run of beams is the difference of two running sums.
  const sums = allocateArray<f64>(2 * period + ROWS_PER_BEAM);
  const beam = at<f64>(sums, ROWS_PER_BEAM);
  for (let r = 0; 2 * r <= period; r++) {
    const angle = (Math.PI * r) / period;
    const amplitude = r ? Math.sin(angle * antennas) / Math.sin(angle) : <f64>antennas;
    const gain = (amplitude * amplitude) / antennas;
    set<f64>(beam, r, gain);
    set<f64>(beam, period - r, gain);
  }
  memory.copy(at<f64>(beam, period), beam, (<usize>period) << 3);
  for (let r = 0; r < 2 * period; r++) set<f64>(beam, r, get<f64>(beam, r) + get<f64>(sums, r));

  for (let s = 0; s < sectors; s++) {
    const first = ROWS_PER_BEAM * ((s * antennas) / sectors);
    const end = ROWS_PER_BEAM * (((s + 1) * antennas) / sectors);
    for (let r = 0; r < period + 4; r++) {
      const phase = period + ((r - 1 + period / 2) % period);
      set<f32>(
        table,
        r * padded(sectors) + s,
        <f32>(get<f64>(beam, phase - first) - get<f64>(beam, phase - end)),
      );
    }
  }
  return table;
}

/** The index of the first of f32[count] that is not from −1 to 1, or -1. Its padding must be zero. */
export function firstNonCosine(values: usize, count: i32): i32 {
  for (let i = 0; i < count; i += LANES) {
    const good = f32x4.le(f32x4.abs(load4(values, i)), f32x4.splat(1));
    if (!i32x4.all_true(good)) return i + ctz(~i32x4.bitmask(good));
  }
  return -1;
}

/**
 * Writes the sector gains of unit-power paths, f32[count][stride], from the cosines of their angles to the array's axis.
 * `stride` is `sectors`, or `padded(sectors)` to have zeros after each path. `spacing` is in wavelengths.
 */
export function fillSectorGains(
  out: usize,
  stride: i32,
  cosine: usize,
  count: i32,
  table: usize,
  antennas: i32,
  sectors: i32,
  spacing: f32,
): void {
  const lanes = padded(sectors);
  const period = ROWS_PER_BEAM * antennas;
  const middle = at<f32>(table, (period >> 1) * lanes);
  for (let i = 0; i < count; i++) {
    const turns = spacing * get<f32>(cosine, i);
    const position = (turns - nearest(turns)) * <f32>period;
    const whole = floor(position);
    const t = f32x4.splat(position - whole);
    const w = mulAdd4(
      mulAdd4(mulAdd4(load4(WEIGHTS, 0), t, load4(WEIGHTS, 4)), t, load4(WEIGHTS, 8)),
      t,
      load4(WEIGHTS, 12),
    );
    const rows = at<f32>(middle, <i32>whole * lanes);
    let s = 0;
    do {
      let gain = f32x4.mul(load4(rows, s), f32x4.shuffle(w, w, 0, 0, 0, 0));
      gain = mulAdd4(load4(rows, s + lanes), f32x4.shuffle(w, w, 1, 1, 1, 1), gain);
      gain = mulAdd4(load4(rows, s + 2 * lanes), f32x4.shuffle(w, w, 2, 2, 2, 2), gain);
      gain = mulAdd4(load4(rows, s + 3 * lanes), f32x4.shuffle(w, w, 3, 3, 3, 3), gain);
      store4(out, i * stride + s, f32x4.pmax(gain, f32x4.splat(0)));
    } while ((s += LANES) < lanes);
  }
}
