import { LANES, load4, mulAdd4, splat4, store4 } from "../math/lanes";

/** sin(πx)/x as a polynomial in x², for |x| ≤ ½. */
const SINE = memory.data<f32>([3.14159264, -5.16770969, 2.55006973, -0.598242127, 0.0775603869]);
/** A phase at which sin(Nh) / (N sin h) has reached its limit of 1 for every allowed N. */
const BORESIGHT = memory.data<f32>([1e-9]);

/** The half-power point of sin(x)/x. */
const HALF_POWER = 1.391;

/**
 * A broadside line of equal elements (eqs. 17-19), with spacings in wavelengths. Power gain needs each sine only
 * up to its sign, which makes these far cheaper than the general `Lanes.sinTurns`.
 */
export class LinearArray {
  /** sin(πx) for |x| ≤ ½. */
  @inline static nearSine(x: v128): v128 {
    const z = f32x4.mul(x, x);
    const low = mulAdd4(splat4(SINE, 1), z, splat4(SINE, 0));
    const high = mulAdd4(mulAdd4(splat4(SINE, 4), z, splat4(SINE, 3)), z, splat4(SINE, 2));
    return f32x4.mul(mulAdd4(high, f32x4.mul(z, z), low), x);
  }

  /** ± sin(πx). */
  @inline static sine(x: v128): v128 {
    return LinearArray.nearSine(f32x4.sub(x, f32x4.nearest(x)));
  }

  /** (sin(Nh) / (N sin h))², h = π · spacing · sine, where `sine` is that of the angle off the beam's centre. */
  @inline static gain(sine: v128, elements: v128, spacing: v128): v128 {
    const h = f32x4.pmax(f32x4.abs(f32x4.mul(spacing, sine)), splat4(BORESIGHT, 0));
    const factor = f32x4.div(
      LinearArray.sine(f32x4.mul(elements, h)),
      f32x4.mul(elements, LinearArray.nearSine(h)),
    );
    return f32x4.mul(factor, factor);
  }
}

/** The elements that form a beam this wide (eq. 18). A full turn is one omnidirectional element. */
export function elementsForWidth(widthTurns: f64, spacing: f64, maxElements: i32): i32 {
  if (widthTurns >= 1) return 1;
  const sine = Math.sin(Math.PI * min(widthTurns, 0.5));
  return <i32>min(Math.ceil(HALF_POWER / (Math.PI * spacing * sine)), <f64>maxElements);
}

const SLOT = memory.data(4);

/** A value in all four lanes, for a loop. V8 would move a plain splat into the loop, but leaves a load outside. */
function held4(value: f32): v128 {
  store<f32>(SLOT, value);
  return v128.load32_splat(SLOT);
}

/** The power gain of one beam towards `anglesDeg`: f32[count]. `gains` may be the same array. */
export function fillArrayFactor(
  gains: usize,
  anglesDeg: usize,
  count: i32,
  centreDeg: f32,
  elements: i32,
  spacing: f32,
): void {
  const centre = held4(centreDeg);
  const halfTurnsPerDegree = held4(1 / 180.0);
  const n = held4(<f32>elements);
  const d = held4(spacing);
  // Two short loops overlap their iterations better than one long chain of sines.
  for (let i = 0; i < count; i += LANES) {
    store4(gains, i, LinearArray.sine(f32x4.mul(f32x4.sub(load4(anglesDeg, i), centre), halfTurnsPerDegree)));
  }
  for (let i = 0; i < count; i += LANES) store4(gains, i, LinearArray.gain(load4(gains, i), n, d));
}
