// The checks that every kernel makes on its arguments. Scans of whole arrays are in `wasm/call.ts`.
import type { NumberArray } from "../wasm/engine.ts";

type ArrayType<T> = { new (length: number): T; name: string };

export function checkFinite(name: string, value: number, min = -Infinity, max = Infinity): void {
  if (Number.isFinite(value) && value >= min && value <= max) return;
  const range = min === -Infinity && max === Infinity ? "" : ` from ${min} to ${max}`;
  throw new RangeError(`${name} is ${value}, but must be a finite number${range}`);
}

export function checkWhole(name: string, value: number, min = 0, max = 2 ** 31 - 1): void {
  if (Number.isInteger(value) && value >= min && value <= max) return;
  throw new RangeError(`${name} is ${value}, but must be a whole number from ${min} to ${max}`);
}

export function checkFlag(name: string, value: boolean): void {
  if (typeof value !== "boolean")
    throw new TypeError(`${name} is ${String(value)}, but must be true or false`);
}

/**
 * Gives a check that an object has no keys but those of T, since a misspelt one would be silently ignored.
 * `keys` is an object so that the compiler demands every one.
 */
export function keysCheck<T>(name: string, keys: Record<keyof T, true>): (object: T) => void {
  const known = Object.keys(keys);
  return (object) => {
    if (typeof object !== "object" || !object)
      throw new TypeError(`${name} must be an object, with keys among ${known.join(", ")}`);
    for (const key in object) {
      let i = 0;
      // On a small kernel, `includes` would cost a tenth of the call.
      while (i < known.length && known[i] !== key) i++;
      if (i === known.length)
        throw new TypeError(`${name} has no key "${key}": its keys are ${known.join(", ")}`);
    }
  };
}

/** Requires the right type of array and, where `length` is given, that many entries. */
export function checkArray<T extends NumberArray>(
  name: string,
  array: T,
  type: ArrayType<T>,
  length?: number,
): void {
  // The tag is slower to read, but also holds for arrays made in another realm.
  if (array?.constructor !== type && array?.[Symbol.toStringTag] !== type.name)
    throw new TypeError(`${name} must be a ${type.name}`);
  if (length !== undefined && array.length !== length) {
    throw new RangeError(`${name} has ${array.length} entries, but must have ${length}`);
  }
}

/** The caller's output array once checked, or a new one. */
export function outputArray<T extends NumberArray>(
  out: T | undefined,
  type: ArrayType<T>,
  length: number,
): T {
  if (out === undefined) return new type(length);
  checkArray("out", out, type, length);
  return out;
}

/** The most entries in one matrix, and the highest rank. */
export const MOST_ENTRIES = 2 ** 26;
export const MOST_RANK = 4096;
