import { type Stored, call, output, updated } from "../wasm/call.ts";
import { layouts } from "../wasm/module.ts";
import { checkFinite, checkWhole, keysCheck, outputArray } from "./arguments.ts";

/** Names one sequence of random numbers. Different addresses give independent sequences. */
export interface StreamAddress {
  seed: number;
  replication?: number;
  /** What the numbers are for, such as "arrivals". */
  stream?: string;
}

const checkAddress = keysCheck<StreamAddress>("address", { seed: true, replication: true, stream: true });

export interface Random {
  /** One value in (low, high); by default (0, 1). */
  uniform(low?: number, high?: number): number;
  /** One whole number in [0, bound). */
  integer(bound: number): number;
  poisson(mean: number): number;
  /** Values in (0, 1). */
  uniforms(count: number, out?: Float32Array): Float32Array;
  /** Standard normal values. */
  normals(count: number, out?: Float32Array): Float32Array;
  /** Whole numbers in [0, bound). */
  integers(count: number, bound: number, out?: Int32Array): Int32Array;
}

/** The number by which the module knows a stream's name: its 32-bit FNV-1a hash. */
export function purposeOf(name: string): number {
  let hash = 0x811c9dc5;
  for (let i = 0; i < name.length; i++) hash = Math.imul(hash ^ name.charCodeAt(i), 0x01000193);
  return hash >>> 0;
}

/** Single draws come from a batch, since a call into the module costs as much as a hundred numbers. */
const BATCH = 256;

/** A xoshiro128++ stream: the same address gives the same numbers on every machine. */
export function createRandom(address: StreamAddress): Random {
  checkAddress(address);
  const { seed, replication = 0, stream = "" } = address;
  if (typeof stream !== "string") throw new TypeError(`stream is ${String(stream)}, but must be a string`);
  checkWhole("seed", seed, 0, Number.MAX_SAFE_INTEGER);
  checkWhole("replication", replication, 0, 2 ** 32 - 1);
  const state = new Uint8Array(layouts.Stream.bytes) as Stored<"Stream">;
  call("seedStream", output(state), seed, replication, purposeOf(stream));

  let batch: Int32Array | undefined;
  let used = BATCH;
  const bound31 = 2 ** 31 - 1;
  function unit(): number {
    if (used === BATCH) {
      batch = random.integers(BATCH, bound31, batch);
      used = 0;
    }
    return (batch![used++] + 0.5) / bound31;
  }

  const random: Random = {
    uniform(low = 0, high = 1) {
      checkFinite("low", low);
      checkFinite("high", high);
      return low + (high - low) * unit();
    },
    integer(bound) {
      checkWhole("bound", bound, 1);
      return Math.floor(bound * unit());
    },
    poisson(mean) {
      checkFinite("mean", mean, 0, 1e9);
      return call("drawPoisson", updated(state), mean);
    },
    uniforms(count, out) {
      checkWhole("count", count);
      const values = outputArray(out, Float32Array, count);
      call("fillUniform", output(values), count, updated(state));
      return values;
    },
    normals(count, out) {
      checkWhole("count", count);
      const values = outputArray(out, Float32Array, count);
      call("fillNormal", output(values), count, updated(state), 1);
      return values;
    },
    integers(count, bound, out) {
      checkWhole("count", count);
      checkWhole("bound", bound, 1);
      const values = outputArray(out, Int32Array, count);
      call("fillBelow", output(values), count, updated(state), bound);
      return values;
    },
  };
  return random;
}
