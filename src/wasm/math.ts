// `Math.exp` and its kin differ between JavaScript runtimes. These give the same bits everywhere,
// so anything on the way to a result uses them.
import { sharedEngine } from "./call.ts";

export const exp = (x: number): number => sharedEngine().wasm.exp(x);
export const log = (x: number): number => sharedEngine().wasm.log(x);
export const log10 = (x: number): number => sharedEngine().wasm.log10(x);
export const pow = (base: number, exponent: number): number => sharedEngine().wasm.pow(base, exponent);
export const sin = (x: number): number => sharedEngine().wasm.sin(x);
export const cos = (x: number): number => sharedEngine().wasm.cos(x);
export const atan2 = (y: number, x: number): number => sharedEngine().wasm.atan2(y, x);

/** The library's own would add 2 kB of tables to the module. */
export const log2 = (x: number): number => log(x) / Math.LN2;
export const fromDb = (db: number): number => pow(10, db / 10);
export const toDb = (ratio: number): number => 10 * log10(ratio);
