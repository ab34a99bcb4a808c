// Log-normal shadowing by table look-up, several times faster than a normal draw and an exponential.
//
// 32 random bits, read as a signed number x, stand for the normal value whose tail holds |x| / 2³² of the
// mass, on the side of x's sign. The table is indexed by the upper half of x as a float, so its steps
// shrink with the tail: all are under 0.005 deviations, out to 6.2.
import { Span, reserve } from "../core";
import { LANES, counting4, mulAdd4, sum4 } from "../math/lanes";
import { Lanes } from "../math/elementary";

/** Upper halves of floats: a sign, an exponent, and seven bits that cut each octave into 128 steps. */
const ONE = 0x3f80;
const TWO_TO_31 = 0x4f00;
const NEGATIVE = 0x8000;

/** log₂ of the power ratio of one decibel. */
export const OCTAVES_PER_DB: f32 = 0.33219281;

/** The z that a standard normal exceeds with probability `tail` ≤ ½, to 4.5e-4 (Abramowitz and Stegun 26.2.23). */
function normalQuantile4(tail: v128): v128 {
  const t = f32x4.sqrt(f32x4.mul(f32x4.splat(-2 * Mathf.LN2), Lanes.log2(tail)));
  const above = mulAdd4(mulAdd4(f32x4.splat(0.010328), t, f32x4.splat(0.802853)), t, f32x4.splat(2.515517));
  const cubic = mulAdd4(mulAdd4(f32x4.splat(0.001308), t, f32x4.splat(0.189269)), t, f32x4.splat(1.432788));
  return f32x4.sub(t, f32x4.div(above, mulAdd4(cubic, t, f32x4.splat(1))));
}

/** 2¹⁶ power ratios, or null for no shadowing. Only the entries that a whole number can reach are written. */
export function tabulateShadowing(deviationDb: f32): Span<f32> | null {
  if (!(deviationDb > 0)) return null;
  const table = reserve<f32>(1 << 16);
  const octaves = f32x4.splat(deviationDb * OCTAVES_PER_DB);
  for (let i = ONE; i <= TWO_TO_31; i += LANES) {
    const step = i32x4.shl(counting4(i), 16);
    const middle = v128.or(step, i32x4.splat(1 << 15));
    const tail = f32x4.pmin(f32x4.mul(middle, f32x4.splat(1 / 4294967296.0)), f32x4.splat(0.5));
    const ratio = Lanes.exp2(f32x4.mul(octaves, normalQuantile4(tail)));
    table.store4(i, ratio);
    table.store4(NEGATIVE + i, f32x4.div(f32x4.splat(1), ratio));
  }
  table[0] = table[ONE];
  return table;
}

export class Shadowing {
  /** Four power ratios from four lanes of random bits. */
  @inline static ratios(table: Span<f32>, bits: v128): v128 {
    const steps = i32x4.shr_u(f32x4.convert_i32x4_s(bits), 16);
    return table.gather4(i32x4.shl(steps, 2));
  }
}

/**
 * The chance that a lone device is decoded at unit gain: the mean, over shadowing, of the share of the
 * disc in range. `edgeMarginDb` is by how much the median SNR at the edge exceeds the threshold.
 */
export function loneSuccess(edgeMarginDb: f32, deviationDb: f32, pathLossExponent: f32): f32 {
  const quantiles = 128;
  const slope = f32x4.splat((2 * OCTAVES_PER_DB) / pathLossExponent);
  let sum = f32x4.splat(0);
  for (let i = 0; i < quantiles; i += LANES) {
    const tail = f32x4.div(
      f32x4.add(f32x4.splat(<f32>i), f32x4(0.5, 1.5, 2.5, 3.5)),
      f32x4.splat(2 * <f32>quantiles),
    );
    for (let side: f32 = -1; side <= 1; side += 2) {
      const marginDb = mulAdd4(
        f32x4.splat(side * deviationDb),
        normalQuantile4(tail),
        f32x4.splat(edgeMarginDb),
      );
      sum = f32x4.add(sum, Lanes.exp2(f32x4.pmin(f32x4.mul(slope, marginDb), f32x4.splat(0))));
    }
  }
  return sum4(sum) / (2 * <f32>quantiles);
}
