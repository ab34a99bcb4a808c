// The gain of each DFT sector of a uniform linear array for one path (eq. 16), by cubic interpolation in a table.
import { LANES, at, get, load4, mulAdd4, padded, set, splat4, store4 } from "../math/lanes";
import { allocateArray } from "../core/addresses";

/** Table rows between the peaks of neighbouring beams. At 32 the cubic errs by about 3e-6 of the peak. */
const ROWS_PER_BEAM = 32;

/** Paths that are weighed together. */
const BATCH = 32;
/** f32[4][BATCH], the weights of each path's four rows, then usize[BATCH], the address of the first row. */
const STENCILS = memory.data(5 * 4 * BATCH, 16);
const CONSTANTS = memory.data<f32>([1, 0.5, 1.0 / 6]);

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

function fillStencils(cosine: usize, count: i32, table: usize, period: i32, lanes: i32, spacing: f32): void {
  const middle = i32x4.splat(<i32>at<f32>(table, (period >> 1) * lanes));
  const one = splat4(CONSTANTS, 0);
  for (let i = 0; i < count; i += LANES) {
    const turns = f32x4.mul(f32x4.splat(spacing), load4(cosine, i));
    const position = f32x4.mul(f32x4.sub(turns, f32x4.nearest(turns)), f32x4.splat(<f32>period));
    const row = f32x4.floor(position);
    // Lagrange's weights for the rows at −1, 0, 1 and 2, from the distances to them.
    const to0 = f32x4.sub(position, row);
    const toBefore = f32x4.add(to0, one);
    const to1 = f32x4.sub(one, to0);
    const to2 = f32x4.add(one, to1);
    const inner = f32x4.mul(f32x4.mul(toBefore, to2), splat4(CONSTANTS, 1));
    const outer = f32x4.neg(f32x4.mul(f32x4.mul(to0, to1), splat4(CONSTANTS, 2)));
    store4(STENCILS, i, f32x4.mul(outer, to2));
    store4(STENCILS, BATCH + i, f32x4.mul(inner, to1));
    store4(STENCILS, 2 * BATCH + i, f32x4.mul(inner, to0));
    store4(STENCILS, 3 * BATCH + i, f32x4.mul(outer, toBefore));
    store4(
      STENCILS,
      4 * BATCH + i,
      i32x4.add(middle, i32x4.mul(i32x4.trunc_sat_f32x4_s(row), i32x4.splat(4 * lanes))),
    );
  }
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
  const zero = f32x4.splat(0);
  for (let first = 0; first < count; first += BATCH) {
    const paths = min(BATCH, count - first);
    fillStencils(at<f32>(cosine, first), paths, table, ROWS_PER_BEAM * antennas, lanes, spacing);
    // The last sectors go first, since their vector may spill into the next path's place.
    for (let s = lanes - LANES; s >= 0; s -= LANES) {
      for (let k = 0, place = first * stride + s; k < paths; k++, place += stride) {
        const stencil = at<f32>(STENCILS, k);
        const rows = at<f32>(get<usize>(stencil, 4 * BATCH), s);
        let gain = f32x4.mul(load4(rows, 0), splat4(stencil, 0));
        gain = mulAdd4(load4(rows, lanes), splat4(stencil, BATCH), gain);
        gain = mulAdd4(load4(rows, 2 * lanes), splat4(stencil, 2 * BATCH), gain);
        gain = mulAdd4(load4(rows, 3 * lanes), splat4(stencil, 3 * BATCH), gain);
        store4(out, place, f32x4.pmax(gain, zero));
      }
    }
  }
}
