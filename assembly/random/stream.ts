import { create } from "../core/arena";
import { mulAdd4, splat4 } from "../math/lanes";

const UNIT = memory.data<f32>([1.1920929e-7, 5.9604645e-8]); // 2⁻²³ and 2⁻²⁴

function rotateLeft4(x: v128, bits: i32): v128 {
  return v128.or(i32x4.shl(x, bits), i32x4.shr_u(x, 32 - bits));
}

/** Random bits as the midpoints of 2²³ equal parts of (0, 1), so never 0 or 1. */
export function unitInterval4(bits: v128): v128 {
  return mulAdd4(f32x4.convert_i32x4_s(i32x4.shr_u(bits, 9)), splat4(UNIT, 0), splat4(UNIT, 1));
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

  /** 32 random bits a lane. */
  @inline bits4(): v128 {
    return this.advance(false, 0, 0);
  }

  /** Fills whole vectors, at least one, from `out` to `end`. The state stays in registers, which is twice as fast. */
  fillBits(out: usize, end: usize): void {
    this.advance(true, out, end);
  }

  /** `filling` is a constant at each call, so a single step compiles without the loop. */
  @inline private advance(filling: bool, out: usize, end: usize): v128 {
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
      if (filling) v128.store(out, bits);
      out += 16;
    } while (filling && out < end);
    this.s0 = s0;
    this.s1 = s1;
    this.s2 = s2;
    this.s3 = s3;
    return bits;
  }


  @inline uniform4(): v128 {
    return unitInterval4(this.bits4());
  }

  /** Whole numbers in [0, bound), each within bound/2³² of its fair chance. `bounds` is one value in every lane. */
  @inline below4(bounds: v128): v128 {
    const bits = this.bits4();
    const low = i64x2.extmul_low_i32x4_u(bits, bounds);
    return i32x4.shuffle(low, i64x2.extmul_high_i32x4_u(bits, bounds), 1, 3, 5, 7);
  }


  @inline bits(): u32 {
    if (this.spareCount == 0) this.refill();
    const lane = --this.spareCount;
    return load<u32>(changetype<usize>(this) + ((<usize>lane) << 2), offsetof<Stream>("spare"));
  }

  refill(): void {
    this.spare = this.bits4();
    this.spareCount = 4;
  }

  /** The midpoints of 2³² equal parts of (0, 1). */
  @inline uniform(): f64 {
    return (<f64>this.bits() + 0.5) / 4294967296.0;
  }


  @inline below(bound: i32): i32 {
    return <i32>((<u64>this.bits() * <u64>bound) >> 32);
  }
}

export const STREAM_BYTES: i32 = <i32>offsetof<Stream>();

export function createStream(): usize {
  return changetype<usize>(create<Stream>());
}

/** Moves a stream to the start of the sequence addressed by (seed, replication, purpose). */
export function seedStream(stream: usize, seed: f64, replication: u32, purpose: u32): void {
  const golden: u64 = 0x9e3779b97f4a7c15;
  let x = scramble(scramble(<u64>seed + golden) ^ (((<u64>purpose) << 32) | replication));
  for (let word: usize = 0; word < 8; word++) {
    x += golden;
    store<u64>(stream + (word << 3), scramble(x));
  }
  changetype<Stream>(stream).spareCount = 0;
}
