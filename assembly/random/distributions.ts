import { Span } from "../core";
import { LANES } from "../math/lanes";
import { Lanes } from "../math/elementary";
import { Stream, unitInterval4 } from "./stream";

// The fill functions write whole vectors: up to three values of padding follow `count`.

export function fillUniform(out: Span<f32>, count: i32, random: Stream): void {
  const bits = out.as<u32>();
  if (count > 0) random.fillBits(bits, count);
  for (let i = 0; i < count; i += LANES) out.store4(i, unitInterval4(bits.load4(i)));
}

/** Whole numbers, uniform on [0, bound). */
export function fillBelow(out: Span<i32>, count: i32, random: Stream, bound: i32): void {
  const bounds = i32x4.splat(bound);
  for (let i = 0; i < count; i += LANES) out.store4(i, random.below4(bounds));
}

/** Normal values about 0, by Box and Muller's method. The tails end at 5.77 deviations. */
export function fillNormal(out: Span<f32>, count: i32, random: Stream, deviation: f32): void {
  const scale = f32x4.splat(-2 * Mathf.LN2 * deviation * deviation);
  for (let i = 0; i < count; i += 2 * LANES) {
    const radius = f32x4.sqrt(f32x4.mul(scale, Lanes.log2(random.uniform4())));
    const angle = random.uniform4();
    out.store4(i, f32x4.mul(radius, Lanes.sinTurns(angle)));
    if (i + LANES < count) out.store4(i + LANES, f32x4.mul(radius, Lanes.cosTurns(angle)));
  }
}

/** `Math.log` and `Math.exp` would add 6 kB of tables to the kernels' module. `log10` and `expm1` have none. */
function ln(x: f64): f64 {
  return Math.LN10 * Math.log10(x);
}

/** ln k!, exact below 10 and by Stirling's series (error under 1e-10) from there. */
function logFactorial(k: f64): f64 {
  if (k < 10) {
    let product = 1.0;
    for (let i = 2.0; i <= k; i++) product *= i;
    return ln(product);
  }
  const r = 1 / (k * k);
  return (k + 0.5) * ln(k) - k + 0.9189385332046727 + (1.0 / 12 - r * (1.0 / 360 - r / 1260)) / k;
}

/** A Poisson count: by inversion for small means, else by Hörmann's transformed rejection (PTRS, 1993). */
export function drawPoisson(random: Stream, mean: f64): i32 {
  if (mean < 10) {
    let k = 0;
    let mass = 1 / (1 + Math.expm1(mean));
    for (let rest = random.uniform() - mass; rest > 0; rest -= mass) mass *= mean / <f64>++k;
    return k;
  }
  const b = 0.931 + 2.53 * Math.sqrt(mean);
  const a = -0.059 + 0.02483 * b;
  const squeeze = 0.9277 - 3.6224 / (b - 2);
  while (true) {
    const u = random.uniform() - 0.5;
    const v = random.uniform();
    const edge = 0.5 - Math.abs(u);
    const k = Math.floor(((2 * a) / edge + b) * u + mean + 0.43);
    if (edge >= 0.07 && v <= squeeze) return <i32>k;
    if (k < 0 || (edge < 0.013 && v > edge)) continue;
    const hat = (v * (1.1239 + 1.1328 / (b - 3.4))) / (a / (edge * edge) + b);
    if (ln(hat) <= k * ln(mean) - mean - logFactorial(k)) return <i32>k;
  }
}
