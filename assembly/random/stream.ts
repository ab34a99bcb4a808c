import { Span } from "../core";
import { LANES, mulAdd4 } from "../math/lanes";

const UNIT = changetype<Span<f32>>(memory.data<f32>([1.1920929e-7, 5.9604645e-8])); // 2⁻²³ and 2⁻²⁴

function rotateLeft4(x: v128, bits: i32): v128 {
  return v128.or(i32x4.shl(x, bits), i32x4.shr_u(x, 32 - bits));
}

/** Random bits as the midpoints of 2²³ equal parts of (0, 1), so never 0 or 1. */
export function unitInterval4(bits: v128): v128 {
  return mulAdd4(f32x4.convert_i32x4_s(i32x4.shr_u(bits, 9)), UNIT.splat4(0), UNIT.splat4(1));
}

/** ⌊u · bound⌋ for the fraction u = bits / 2³², cut to 22 bits so that a bound of 1024 fits. */
export function wholePart(bits: v128, bounds: v128): v128 {
  return i32x4.shr_u(i32x4.mul(i32x4.shr_u(bits, 10), bounds), 22);
}

/** The SplitMix64 finaliser: a bijection in which every input bit moves every output bit. */
function scramble(x: u64): u64 {
  x = (x ^ (x >> 30)) * 0xbf58476d1ce4e5b9;
  x = (x ^ (x >> 27)) * 0x94d049bb133111eb;
  return x ^ (x >> 31);
}

/** Four xoshiro128++ generators, one a lane. Scalar draws take the lanes of one step in turn. */
@unmanaged
export class Stream {
  s0: v128;
  s1: v128;
  s2: v128;
  s3: v128;
  spare: v128;
  spareCount: i32;

  /** The fields above, as 32-bit words. */
  @inline private words(): Span<u32> {
    return changetype<Span<u32>>(this);
  }

  /** 32 random bits a lane. */
  @inline bits4(): v128 {
    return this.advance(false, this.words(), 0);
  }

  /** Fills whole vectors, at least one, with `count` values. The state stays in registers, which is twice as fast. */
  fillBits(out: Span<u32>, count: i32): void {
    this.advance(true, out, count);
  }

  /** `filling` is a constant at each call, so a single step compiles without the loop. */
  @inline private advance(filling: bool, out: Span<u32>, count: i32): v128 {
    const end = out.from(count);
    let s0 = this.s0;
    let s1 = this.s1;
    let s2 = this.s2;
    let s3 = this.s3;
    let bits: v128;
    do {
      bits = i32x4.add(rotateLeft4(i32x4.add(s0, s3), 7), s0);
      const shifted = i32x4.shl(s1, 9);
      s2 = v128.xor(s2, s0);
      s3 = v128.xor(s3, s1);
      s1 = v128.xor(s1, s2);
      s0 = v128.xor(s0, s3);
      s2 = v128.xor(s2, shifted);
      s3 = rotateLeft4(s3, 11);
      if (filling) out.store4(0, bits);
      out = out.from(LANES);
    } while (filling && out < end);
    this.s0 = s0;
    this.s1 = s1;
    this.s2 = s2;
    this.s3 = s3;
    return bits;
  }

  /** Values in (0, 1). */
  @inline uniform4(): v128 {
    return unitInterval4(this.bits4());
  }

  /** Whole numbers in [0, bound), each within bound/2³² of its fair chance. `bounds` is one value in every lane. */
  @inline below4(bounds: v128): v128 {
    const bits = this.bits4();
    const low = i64x2.extmul_low_i32x4_u(bits, bounds);
    return i32x4.shuffle(low, i64x2.extmul_high_i32x4_u(bits, bounds), 1, 3, 5, 7);
  }

  /** 32 random bits. */
  @inline bits(): u32 {
    if (this.spareCount == 0) this.refill();
    return this.words().from(--this.spareCount)[<i32>offsetof<Stream>("spare") / 4];
  }

  private refill(): void {
    this.spare = this.bits4();
    this.spareCount = 4;
  }

  /** The midpoints of 2³² equal parts of (0, 1). */
  @inline uniform(): f64 {
    return (<f64>this.bits() + 0.5) / 4294967296.0;
  }

  /** A whole number in [0, bound). */
  @inline below(bound: i32): i32 {
    return <i32>((<u64>this.bits() * <u64>bound) >> 32);
  }
}

export function createStream(): Stream {
  return new Stream();
}

/** Moves a stream to the start of the sequence addressed by (seed, replication, purpose). */
export function seedStream(stream: Stream, seed: f64, replication: u32, purpose: u32): void {
  const golden: u64 = 0x9e3779b97f4a7c15;
  let x = scramble(scramble(<u64>seed + golden) ^ (((<u64>purpose) << 32) | replication));
  const state = changetype<Span<u64>>(stream);
  for (let word = 0; word < 8; word++) state[word] = scramble((x += golden));
  stream.spareCount = 0;
}
