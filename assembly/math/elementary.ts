import { LANES, load4, mulAdd4, splat4, store4 } from "./lanes";

// Constants are loaded from memory: newer V8 versions rebuild inline vector constants on every use.
const EXP2 = memory.data<f32>([
  0.693146978, 0.240222421, 0.0555073374, 0.00967151266, 0.00132647269, 1, -126, 127,
]);
const LOG2 = memory.data<f32>([2.88539042, 0.961588192, 0.595786799, 1]);
const SIN = memory.data<f32>([6.28318527, -41.3416775, 81.6022312, -76.5749922, 39.7109181, 0.5, -0.0]);
const SQRT_HALF = memory.data<f32>([0.70710677]);
const ROUNDER = memory.data<f32>([12582912]);
const QUARTER = memory.data<f32>([0.25]);

/** Minimax polynomials on four f32 lanes, each good to about 2e-7. Static methods, so that they can be inlined. */
export class Lanes {
  /** 2^x, with x clamped to [-126, 127] so that the result is a normal number. */
  @inline static exp2(x: v128): v128 {
    const clamped = f32x4.pmin(f32x4.pmax(x, splat4(EXP2, 6)), splat4(EXP2, 7));
    // Adding 1.5·2²³ rounds to a whole number, and leaves that number in the low bits.
    const shifter = splat4(ROUNDER, 0);
    const shifted = f32x4.add(clamped, shifter);
    const f = f32x4.sub(clamped, f32x4.sub(shifted, shifter));
    let p = mulAdd4(splat4(EXP2, 4), f, splat4(EXP2, 3));
    p = mulAdd4(p, f, splat4(EXP2, 2));
    p = mulAdd4(p, f, splat4(EXP2, 1));
    p = mulAdd4(p, f, splat4(EXP2, 0));
    p = mulAdd4(p, f, splat4(EXP2, 5));
    return i32x4.add(p, i32x4.shl(shifted, 23));
  }

  /** log₂ x for positive normal x: x = 2^e · m with m in [√½, √2), then a series in (m − 1)/(m + 1). */
  @inline static log2(x: v128): v128 {
    const e = i32x4.shr_s(i32x4.sub(x, splat4(SQRT_HALF, 0)), 23);
    const m = i32x4.sub(x, i32x4.shl(e, 23));
    const one = splat4(LOG2, 3);
    const s = f32x4.div(f32x4.sub(m, one), f32x4.add(m, one));
    const z = f32x4.mul(s, s);
    const p = mulAdd4(mulAdd4(splat4(LOG2, 2), z, splat4(LOG2, 1)), z, splat4(LOG2, 0));
    return mulAdd4(p, s, f32x4.convert_i32x4_s(e));
  }

  /** sin(2πx). Angles in turns reduce exactly, whatever their size. */
  @inline static sinTurns(x: v128): v128 {
    const r = f32x4.sub(x, f32x4.nearest(x));
    const sign = v128.and(r, splat4(SIN, 6));
    const size = v128.xor(r, sign);
    const t = v128.xor(f32x4.pmin(size, f32x4.sub(splat4(SIN, 5), size)), sign);
    const z = f32x4.mul(t, t);
    let p = mulAdd4(splat4(SIN, 4), z, splat4(SIN, 3));
    p = mulAdd4(p, z, splat4(SIN, 2));
    p = mulAdd4(p, z, splat4(SIN, 1));
    p = mulAdd4(p, z, splat4(SIN, 0));
    return f32x4.mul(p, t);
  }

  /** cos(2πx). */
  @inline static cosTurns(x: v128): v128 {
    return Lanes.sinTurns(f32x4.add(x, splat4(QUARTER, 0)));
  }
}

export function fillExp2(out: usize, x: usize, count: i32): void {
  for (let i = 0; i < count; i += LANES) store4(out, i, Lanes.exp2(load4(x, i)));
}

export function fillLog2(out: usize, x: usize, count: i32): void {
  for (let i = 0; i < count; i += LANES) store4(out, i, Lanes.log2(load4(x, i)));
}

export function fillSinTurns(out: usize, x: usize, count: i32): void {
  for (let i = 0; i < count; i += LANES) store4(out, i, Lanes.sinTurns(load4(x, i)));
}
