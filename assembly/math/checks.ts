import { Span } from "../core";
import { LANES, within4 } from "./lanes";

/** The index of the first NaN or infinity among `count` values, or -1. */
export function firstNonFinite(values: Span<f32>, count: i32): i32 {
  const exponent = i32x4.splat(0x7f800000);
  for (let i = 0; i < count; i += LANES) {
    const bad = i32x4.eq(v128.and(values.load4(i), exponent), exponent);
    if (v128.any_true(bad)) {
      const lanes = i32x4.bitmask(v128.and(bad, within4(i, count)));
      if (lanes) return i + ctz(lanes);
    }
  }
  return -1;
}

/** The index of the first of `count` values outside [0, bound), or -1. */
export function firstOutside(values: Span<i32>, count: i32, bound: i32): i32 {
  const bounds = i32x4.splat(bound);
  for (let i = 0; i < count; i += LANES) {
    const bad = i32x4.ge_u(values.load4(i), bounds);
    if (v128.any_true(bad)) {
      const lanes = i32x4.bitmask(v128.and(bad, within4(i, count)));
      if (lanes) return i + ctz(lanes);
    }
  }
  return -1;
}
