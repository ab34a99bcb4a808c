import { Engine, type NumberArray } from "./engine.ts";
import type { Exports, Handle, Span } from "./module.ts";

/** An array argument with more to do than be copied in. */
class Marked<T extends NumberArray = NumberArray> {
  constructor(
    readonly array: T,
    readonly copyIn: boolean,
    readonly copyOut: boolean,
    /** Runs on the copy inside the module, where a scan is far cheaper than in JavaScript. */
    readonly check?: (wasm: Exports, span: never) => void,
  ) {}
}

/** The kernel fills this array. */
export function output<T extends NumberArray>(array: T): Marked<T> {
  return new Marked(array, false, true);
}

/** The kernel reads this array and changes it. */
export function updated<T extends NumberArray>(array: T): Marked<T> {
  return new Marked(array, true, true);
}

/** An input that must hold no NaN or infinity. */
export function finite(array: Float32Array, name: string): Marked<Float32Array> {
  return new Marked(array, true, false, (wasm, span) => {
    const i = wasm.firstNonFinite(span, array.length);
    if (i >= 0) throw new RangeError(`${name}[${i}] is ${array[i]}, but must be finite`);
  });
}

/** An input of indices that must lie in [0, bound). */
export function indices(array: Int32Array, bound: number, name: string): Marked<Int32Array> {
  return new Marked(array, true, false, (wasm, span) => {
    const i = wasm.firstOutside(span, array.length, bound);
    if (i >= 0) throw new RangeError(`${name}[${i}] is ${array[i]}, but must be from 0 to ${bound - 1}`);
  });
}

type Kernel = (...args: never[]) => unknown;
type KernelName = { [K in keyof Exports]: Exports[K] extends Kernel ? K : never }[keyof Exports];
/** The bytes of a struct that holds no address, kept in JavaScript between calls. */
export type Stored<Name extends string> = Uint8Array & { readonly bytesOf: Name };
type Copied<P> =
  P extends Span<infer T extends NumberArray> ? T : P extends Handle<infer Name> ? Stored<Name> : never;
type Arguments<P extends unknown[]> = { [I in keyof P]: P[I] | Copied<P[I]> | Marked<Copied<P[I]>> };

let shared: Engine | undefined;

/** The instance on which stateless functions run. */
export function sharedEngine(): Engine {
  return (shared ??= new Engine());
}

/** Runs a stateless kernel: copies arrays in, passes their addresses, copies outputs back and frees all. */
export function call<K extends KernelName>(
  name: K,
  ...args: Arguments<Parameters<Exports[K]>>
): ReturnType<Exports[K]> {
  const engine = sharedEngine();
  const { wasm } = engine;
  const values: unknown[] = args.slice();
  // As `engine.scoped`, without the closure that a small kernel would notice.
  const mark = wasm.mark();
  try {
    for (let i = 0; i < args.length; i++) {
      const arg = values[i];
      if (typeof arg !== "object") continue;
      if (arg instanceof Marked) {
        const address = arg.copyIn ? engine.upload(arg.array) : wasm.allocate(arg.array.byteLength);
        arg.check?.(wasm, address as never);
        values[i] = address;
      } else {
        values[i] = engine.upload(arg as NumberArray);
      }
    }
    const result = (wasm[name] as (...values: unknown[]) => ReturnType<Exports[K]>)(...values);
    for (let i = 0; i < args.length; i++) {
      const arg: unknown = args[i];
      if (arg instanceof Marked && arg.copyOut) engine.download(values[i] as Span<NumberArray>, arg.array);
    }
    return result;
  } finally {
    wasm.rewind(mark);
  }
}
