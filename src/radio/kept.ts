// Tabulating a cell, its layouts and its planner takes as long as ten episodes, and depends on neither seed nor
// traffic. So the latest radios are kept, each in an engine of its own, for the next block or point of a sweep.
import { Engine } from "../wasm/engine.ts";
import { Radio, type RadioSettings } from "./radio.ts";

const KEPT_RADIOS = 8;
const KEPT_BYTES = 32 * 2 ** 20;

/** By their settings, the least recently used first. A radio is absent while it is lent. */
const idle = new Map<string, Radio>();

function take(name: string): Radio | undefined {
  const radio = idle.get(name);
  idle.delete(name);
  return radio;
}

function emptyEngine(): Engine {
  if (idle.size < KEPT_RADIOS) return new Engine();
  const [oldest] = idle.keys();
  const { engine } = take(oldest)!;
  engine.wasm.rewind(engine.start);
  return engine;
}

/** Lends a radio. Whatever else `work` allocates in its engine is good until it ends. If it throws, the radio is dropped. */
export async function withRadio<T>(settings: RadioSettings, work: (radio: Radio) => Promise<T>): Promise<T> {
  const name = JSON.stringify(settings);
  const radio = take(name) ?? new Radio(emptyEngine(), settings);
  const result = await work(radio);
  const { wasm } = radio.engine;
  wasm.rewind(radio.tablesEnd);
  if (idle.size < KEPT_RADIOS && wasm.memory.buffer.byteLength <= KEPT_BYTES) idle.set(name, radio);
  return result;
}
