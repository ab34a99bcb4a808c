import { Engine, type Exports, type NumberArray } from "./engine.ts";

/** An array argument with more to do than be copied in. */
class Marked {
  constructor(
    readonly array: NumberArray,
    readonly copyIn: boolean,
    readonly copyOut: boolean,
    /** Runs on the copy inside the module, where a scan is far cheaper than in JavaScript. */
    readonly check?: (wasm: Exports, address: number) => void,
  ) {}
}

/** The kernel fills this array. */
export function output(array: NumberArray): Marked {
  return new Marked(array, false, true);
}

/** The kernel reads this array and changes it. */
export function updated(array: NumberArray): Marked {
  return new Marked(array, true, true);
}

/** An input that must hold no NaN or infinity. */
export function finite(array: Float32Array, name: string): Marked {
  return new Marked(array, true, false, (wasm, address) => {
    const i = wasm.firstNonFinite(address, array.length);
    if (i >= 0) throw new RangeError(`${name}[${i}] is ${array[i]}, but must be finite`);
  });
}

/** An input of indices that must lie in [0, bound). */
export function indices(array: Int32Array, bound: number, name: string): Marked {
  return new Marked(array, true, false, (wasm, address) => {
    const i = wasm.firstOutside(address, array.length, bound);
    if (i >= 0) throw new RangeError(`${name}[${i}] is ${array[i]}, but must be from 0 to ${bound - 1}`);
  });
}

type Kernel = (...args: never[]) => unknown;
type KernelName = { [K in keyof Exports]: Exports[K] extends Kernel ? K : never }[keyof Exports];
type Arguments<P extends unknown[]> = { [I in keyof P]: P[I] | NumberArray | Marked };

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
  try {
    for (let i = 0; i < args.length; i++) {
      const arg = values[i];
      if (typeof arg !== "object") continue;
      if (arg instanceof Marked) {
        const address = arg.copyIn ? engine.upload(arg.array) : wasm.allocate(arg.array.byteLength);
        arg.check?.(wasm, address);
        values[i] = address;
      } else {
        values[i] = engine.upload(arg as NumberArray);
      }
    }
    const result = (wasm[name] as (...values: unknown[]) => ReturnType<Exports[K]>)(...values);
    for (let i = 0; i < args.length; i++) {
      const arg: unknown = args[i];
      if (arg instanceof Marked && arg.copyOut) engine.download(values[i] as number, arg.array);
    }
    return result;
  } finally {
    wasm.rewind(engine.start);
  }
}
