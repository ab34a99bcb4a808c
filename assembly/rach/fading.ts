// Whether a preamble is heard in a real cell: Rayleigh fading at two antennas.
import { Lanes } from "../math/elementary";
import { mulAdd4 } from "../math/lanes";

/** With this x, (1 + x)·e⁻ˣ is 99%. */
const AT_SENSITIVITY: f32 = 0.1486;
/** Past this, nothing is heard. It also keeps a power of 0 from giving NaN. */
const DEAF: f32 = 80;

/** The chance of missing a preamble whose mean power is `overSensitivity` times the sensitivity: 1 − (1 + x)·e⁻ˣ. */
export function missChance4(overSensitivity: v128): v128 {
  const x = f32x4.pmin(f32x4.div(f32x4.splat(AT_SENSITIVITY), overSensitivity), f32x4.splat(DEAF));
  const decay = Lanes.exp2(f32x4.mul(x, f32x4.splat(<f32>-Math.LOG2E)));
  return f32x4.sub(f32x4.splat(1), mulAdd4(x, decay, decay));
}

/** The same from a margin in dB. */
export function missChanceAt(marginDb: f32): f32 {
  const ratio = Lanes.exp2(f32x4.splat(marginDb * <f32>(Math.LN10 / Math.LN2 / 10)));
  return f32x4.extract_lane(missChance4(ratio), 0);
}
