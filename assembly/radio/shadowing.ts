// Log-normal shadowing by table look-up, several times faster than a normal draw and an exponential.
//
// 32 random bits, read as a signed number x, stand for the normal value whose tail holds |x| / 2³² of the
// mass, on the side of x's sign. The table is indexed by the leading bits of x as a float, so its steps
// shrink with the tail: all are under 0.005 deviations, out to 6.2.
import { Lanes } from "../math/elementary";
import { LANES, mulAdd4, store4 } from "../math/lanes";
import { allocateArray } from "../memory";

/** Bits of a float's fraction that the index drops. The other 7 cut each octave into 128 steps. */
const DROPPED_BITS = 16;
const ONE = 0x3f800000;
/** Entries for each sign: |x| runs from 1 to 2³¹. */
const SIDE = 4096;

/** log₂ of the power ratio of one decibel. */
export const OCTAVES_PER_DB: f32 = 0.33219281;

/** The z that a standard normal exceeds with probability `tail` ≤ ½, to 4.5e-4 (Abramowitz and Stegun 26.2.23). */
export function normalQuantile4(tail: v128): v128 {
  const t = f32x4.sqrt(f32x4.mul(f32x4.splat(-2 * Mathf.LN2), Lanes.log2(tail)));
  const above = mulAdd4(mulAdd4(f32x4.splat(0.010328), t, f32x4.splat(0.802853)), t, f32x4.splat(2.515517));
  const cubic = mulAdd4(mulAdd4(f32x4.splat(0.001308), t, f32x4.splat(0.189269)), t, f32x4.splat(1.432788));
  return f32x4.sub(t, f32x4.div(above, mulAdd4(cubic, t, f32x4.splat(1))));
}

/** f32[2][SIDE]: the power ratios above 1, then those below. */
export function tabulateShadowing(deviationDb: f32): usize {
  const table = allocateArray<f32>(2, SIDE);
  const octaves = f32x4.splat(deviationDb * OCTAVES_PER_DB);
  for (let i = 0; i < SIDE; i += LANES) {
    const steps = i32x4.shl(i32x4.add(i32x4.splat(i), i32x4(0, 1, 2, 3)), DROPPED_BITS);
    const middle = i32x4.add(steps, i32x4.splat(ONE + (1 << (DROPPED_BITS - 1))));
    const tail = f32x4.pmin(f32x4.mul(middle, f32x4.splat(1 / 4294967296.0)), f32x4.splat(0.5));
    const ratio = Lanes.exp2(f32x4.mul(octaves, normalQuantile4(tail)));
    store4(table, i, ratio);
    store4(table, SIDE + i, f32x4.div(f32x4.splat(1), ratio));
  }
  return table;
}

export class Shadowing {
  /** Four power ratios from four lanes of random bits. */
  @inline static ratios(table: usize, bits: v128): v128 {
    const x = f32x4.convert_i32x4_s(v128.or(bits, i32x4.splat(1)));
    const step = i32x4.shr_u(i32x4.sub(f32x4.abs(x), i32x4.splat(ONE)), DROPPED_BITS);
    const offsets = i32x4.shl(v128.or(step, i32x4.shl(i32x4.shr_u(x, 31), ctz(SIDE))), 2);
    let ratios = v128.load32_zero(table + i32x4.extract_lane(offsets, 0));
    ratios = v128.load32_lane(table + i32x4.extract_lane(offsets, 1), ratios, 1);
    ratios = v128.load32_lane(table + i32x4.extract_lane(offsets, 2), ratios, 2);
    return v128.load32_lane(table + i32x4.extract_lane(offsets, 3), ratios, 3);
  }
}
