import { Lanes } from "../math/elementary";
import { LANES, load4, splat4, store4 } from "../math/lanes";

/** A phase, in turns, at which sin(Nh) / (N sin h) has reached its limit of 1 for every allowed N. */
const BORESIGHT = memory.data<f32>([1e-9]);

/** The half-power point of sin(x)/x. */
const HALF_POWER = 1.391;

/** A broadside line of equal elements (eqs. 17-19). Angles are in turns, and spacings in wavelengths. */
export class LinearArray {
  /** (sin(Nh) / (N sin h))², h = π · spacing · sine, where `sine` is that of the angle off the beam's centre. */
  @inline static gain(sine: v128, elements: v128, halfSpacing: v128): v128 {
    const h = f32x4.pmax(f32x4.abs(f32x4.mul(halfSpacing, sine)), splat4(BORESIGHT, 0));
    const factor = f32x4.div(Lanes.sinTurns(f32x4.mul(elements, h)), f32x4.mul(elements, Lanes.sinTurns(h)));
    return f32x4.mul(factor, factor);
  }
}

/** The elements that form a beam this wide (eq. 18). A full turn is one omnidirectional element. */
export function elementsForWidth(widthTurns: f64, spacing: f64, maxElements: i32): i32 {
  if (widthTurns >= 1) return 1;
  const sine = Math.sin(Math.PI * min(widthTurns, 0.5));
  return <i32>min(Math.ceil(HALF_POWER / (Math.PI * spacing * sine)), <f64>maxElements);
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
  const centre = f32x4.splat(centreDeg);
  const turnsPerDegree = f32x4.splat(1 / 360.0);
  // Two short loops overlap their iterations better than one long chain of sines.
  for (let i = 0; i < count; i += LANES) {
    store4(gains, i, Lanes.sinTurns(f32x4.mul(f32x4.sub(load4(anglesDeg, i), centre), turnsPerDegree)));
  }
  const n = f32x4.splat(<f32>elements);
  const halfSpacing = f32x4.splat(spacing / 2);
  for (let i = 0; i < count; i += LANES) store4(gains, i, LinearArray.gain(load4(gains, i), n, halfSpacing));
}
