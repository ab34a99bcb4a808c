import { Span } from "../core";
import { LANES, mulAdd4 } from "../math/lanes";

/** sin(πx)/x as a polynomial in x², for |x| ≤ ½. */
const SINE = changetype<Span<f32>>(
  memory.data<f32>([3.14159264, -5.16770969, 2.55006973, -0.598242127, 0.0775603869]),
);
/** A phase at which sin(Nh) / (N sin h) has reached its limit of 1 for every allowed N. */
const BORESIGHT = changetype<Span<f32>>(memory.data<f32>([1e-9]));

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
    const low = mulAdd4(SINE.splat4(1), z, SINE.splat4(0));
    const high = mulAdd4(mulAdd4(SINE.splat4(4), z, SINE.splat4(3)), z, SINE.splat4(2));
    return f32x4.mul(mulAdd4(high, f32x4.mul(z, z), low), x);
  }

  /** ± sin(πx). */
  @inline static sine(x: v128): v128 {
    return LinearArray.nearSine(f32x4.sub(x, f32x4.nearest(x)));
  }

  /** (sin(Nh) / (N sin h))², h = π · spacing · sine, where `sine` is that of the angle off the beam's centre. */
  @inline static gain(sine: v128, elements: v128, spacing: v128): v128 {
    const h = f32x4.pmax(f32x4.abs(f32x4.mul(spacing, sine)), BORESIGHT.splat4(0));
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

const HELD = changetype<Span<f32>>(memory.data(4));

/** A value in all four lanes, for a loop. V8 would move a plain splat into the loop, but leaves a load outside. */
function held4(value: f32): v128 {
  HELD[0] = value;
  return HELD.splat4(0);
}

/** The power gain of one beam towards each of `anglesDeg`. `gains` may be the same array. */
export function fillArrayFactor(
  gains: Span<f32>,
  anglesDeg: Span<f32>,
  count: i32,
  centreDeg: f32,
  elements: i32,
  spacing: f32,
): void {
  const centre = held4(centreDeg);
  const halfTurnsPerDegree = held4(1 / 180.0);
  const n = held4(<f32>elements);
  const d = held4(spacing);
  // Two short loops overlap their iterations better than one long chain of sines. The first works in place of the result.
  const sines = gains;
  for (let i = 0; i < count; i += LANES) {
    sines.store4(i, LinearArray.sine(f32x4.mul(f32x4.sub(anglesDeg.load4(i), centre), halfTurnsPerDegree)));
  }
  for (let i = 0; i < count; i += LANES) gains.store4(i, LinearArray.gain(sines.load4(i), n, d));
}
