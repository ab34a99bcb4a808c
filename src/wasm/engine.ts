import { instantiateSync } from "@assemblyscript/loader";
import type { instantiate } from "#build/wasm/engine.js";
import hex from "#build/wasm/inline.js";

/** Everything that `assembly/index.ts` exports. */
export type Exports = Awaited<ReturnType<typeof instantiate>>;

export type NumberArray = Float32Array | Float64Array | Int32Array | Uint32Array | Uint16Array | Uint8Array;

interface ArrayType<T> {
  new (buffer: ArrayBuffer, byteOffset: number, length: number): T;
}

let compiled: WebAssembly.Module | undefined;

function compile(): WebAssembly.Module {
  const bytes = new TextEncoder().encode(hex);
  // A digit's low four bits are its value, less 9 for a letter, which has bit 6 set.
  for (let i = 0; i < bytes.length; i += 2) {
    const high = bytes[i];
    const low = bytes[i + 1];
    bytes[i >> 1] = (((high & 15) + 9 * (high >> 6)) << 4) | ((low & 15) + 9 * (low >> 6));
  }
  return new WebAssembly.Module(bytes.subarray(0, bytes.length / 2));
}

/** One instance of the module, with its own memory. JavaScript collects it like any object. */
export class Engine {
  readonly wasm: Exports;
  /** The arena's position when empty. */
  readonly start: number;
  private cached = { buffer: new ArrayBuffer(0), floats: new Float32Array(0), integers: new Int32Array(0) };

  constructor() {
    const abort = (message: number): never => {
      throw new Error(exports.__getString(message));
    };
    const { instance, exports } = instantiateSync((compiled ??= compile()), { env: { abort } });
    this.wasm = instance.exports as unknown as Exports;
    this.start = this.wasm.mark();
  }

  /** A window on the module's memory. Any later allocation may detach it: take it again, or `slice` it. */
  view<T extends NumberArray>(type: ArrayType<T>, address: number, length: number): T {
    return new type(this.heap().buffer, address, length);
  }

  /** Copies an array into a new, zero-padded block and returns its address. */
  upload(array: NumberArray): number {
    const address = this.wasm.reserve(array.byteLength);
    if (array instanceof Float32Array) this.heap().floats.set(array, address >> 2);
    else if (array instanceof Int32Array) this.heap().integers.set(array, address >> 2);
    else this.view(array.constructor as ArrayType<NumberArray>, address, array.length).set(array);
    return address;
  }

  /** Fills an array from the module's memory. */
  download(address: number, array: NumberArray): void {
    array.set(this.view(array.constructor as ArrayType<NumberArray>, address, array.length));
  }

  /** Making a view costs as much as a small kernel, so the usual ones are kept until growth empties them. */
  private heap(): Engine["cached"] {
    if (this.cached.floats.length === 0) {
      const { buffer } = this.wasm.memory;
      this.cached = { buffer, floats: new Float32Array(buffer), integers: new Int32Array(buffer) };
    }
    return this.cached;
  }
}

/** Memory never shrinks, so an instance that has grown large is left to the collector. */
export const isWorthKeeping = ({ wasm }: Engine): boolean => wasm.memory.buffer.byteLength <= 256 * 2 ** 20;

const KEPT_ENGINES = 16;
const idle: Engine[] = [];

/**
 * Lends an engine with an empty arena; reusing one saves 0.5 ms and its page faults.
 * The module's globals keep their last values. An engine whose work threw is not reused.
 */
export async function withEngine<T>(work: (engine: Engine) => T | Promise<T>): Promise<T> {
  const engine = idle.pop() ?? new Engine();
  const result = await work(engine);
  engine.wasm.rewind(engine.start);
  if (idle.length < KEPT_ENGINES && isWorthKeeping(engine)) idle.push(engine);
  return result;
}
