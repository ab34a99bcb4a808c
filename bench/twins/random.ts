// The plain-JS twin of the random streams: the same four xoshiro128++ lanes, so the same numbers.
import { checkWhole, outputArray } from "../../src/kernels/arguments.ts";
import { type Random, type StreamAddress, purposeOf } from "../../src/kernels/random.ts";

function scramble(value: bigint): bigint {
  let x = BigInt.asUintN(64, value);
  x = BigInt.asUintN(64, (x ^ (x >> 30n)) * 0xbf58476d1ce4e5b9n);
  x = BigInt.asUintN(64, (x ^ (x >> 27n)) * 0x94d049bb133111ebn);
  return x ^ (x >> 31n);
}

/** Fills `out` with uniform values, a lane at a time so that its state stays in registers. */
function fill(state: Int32Array, out: Float32Array): void {
  const end = 4 * Math.ceil(out.length / 4);
  for (let lane = 0; lane < 4; lane++) {
    let s0 = state[lane];
    let s1 = state[4 + lane];
    let s2 = state[8 + lane];
    let s3 = state[12 + lane];
    for (let i = lane; i < end; i += 4) {
      const sum = (s0 + s3) | 0;
      if (i < out.length) out[i] = (((((sum << 7) | (sum >>> 25)) + s0) >>> 9) + 0.5) / 8388608;
      const shifted = s1 << 9;
      s2 ^= s0;
      s3 ^= s1;
      s1 ^= s2;
      s0 ^= s3;
      s2 ^= shifted;
      s3 = (s3 << 11) | (s3 >>> 21);
    }
    state[lane] = s0;
    state[4 + lane] = s1;
    state[8 + lane] = s2;
    state[12 + lane] = s3;
  }
}

export function createRandom({
  seed,
  replication = 0,
  stream = "",
}: StreamAddress): Pick<Random, "uniforms" | "normals"> {
  const golden = 0x9e3779b97f4a7c15n;
  const start = scramble(
    scramble(BigInt(seed) + golden) ^ ((BigInt(purposeOf(stream)) << 32n) | BigInt(replication)),
  );
  const words = BigUint64Array.from({ length: 8 }, (_, i) => scramble(start + BigInt(i + 1) * golden));
  const state = new Int32Array(words.buffer);
  let pairs = new Float32Array(0);
  return {
    uniforms(count, out) {
      checkWhole("count", count);
      const values = outputArray(out, Float32Array, count);
      fill(state, values);
      return values;
    },
    normals(count, out) {
      checkWhole("count", count);
      const values = outputArray(out, Float32Array, count);
      const length = 8 * Math.ceil(count / 8);
      if (pairs.length !== length) pairs = new Float32Array(length);
      fill(state, pairs);
      for (let i = 0; i < count; i += i % 4 === 3 ? 5 : 1) {
        const radius = Math.sqrt(-2 * Math.log(pairs[i]));
        const angle = 2 * Math.PI * pairs[i + 4];
        values[i] = radius * Math.sin(angle);
        if (i + 4 < count) values[i + 4] = radius * Math.cos(angle);
      }
      return values;
    },
  };
}
