import { LANES, load4, within4 } from "./lanes";

/** The index of the first NaN or infinity in f32[count], or -1. */
export function firstNonFinite(values: usize, count: i32): i32 {
  const exponent = i32x4.splat(0x7f800000);
  for (let i = 0; i < count; i += LANES) {
    const bad = i32x4.eq(v128.and(load4(values, i), exponent), exponent);
    if (v128.any_true(bad)) {
      const lanes = i32x4.bitmask(v128.and(bad, within4(i, count)));
      if (lanes) return i + ctz(lanes);
    }
  }
  return -1;
}

/** The index of the first of i32[count] outside [0, bound), or -1. */
export function firstOutside(values: usize, count: i32, bound: i32): i32 {
  const bounds = i32x4.splat(bound);
  for (let i = 0; i < count; i += LANES) {
    const bad = i32x4.ge_u(load4(values, i), bounds);
    if (v128.any_true(bad)) {
      const lanes = i32x4.bitmask(v128.and(bad, within4(i, count)));
      if (lanes) return i + ctz(lanes);
    }
  }
  return -1;
}
