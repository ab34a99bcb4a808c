// Tabulating a cell, its layouts and its planner takes as long as ten episodes, and depends on neither seed nor
// traffic. So radios are kept for the next block or point of a sweep. They share one engine, since address space
// may be short.
import { Engine, isWorthKeeping } from "../wasm/engine.ts";
import type { Handle } from "../wasm/module.ts";
import { Radio, type RadioSettings } from "./radio.ts";

/** Past this, all are forgotten. */
const TABLE_BYTES = 64 * 2 ** 20;

/** The radios are listed by their settings, and their tables lie below `end`. It is undefined while lent. */
let kept: { engine: Engine; radios: Map<string, Radio>; end: Handle<"Mark"> } | undefined;

/** Lends a radio. Whatever else `work` allocates in its engine is good until it ends. If it throws, nothing is kept. */
export async function withRadio<T>(settings: RadioSettings, work: (radio: Radio) => Promise<T>): Promise<T> {
  const engine = kept?.engine ?? new Engine();
  const { radios, end } = kept ?? { radios: new Map<string, Radio>(), end: engine.start };
  kept = undefined;
  const name = JSON.stringify(settings);
  const radio = radios.get(name) ?? new Radio(engine, settings);
  radios.set(name, radio);
  const result = await work(radio);

  const tablesEnd = radio.tablesEnd > end ? radio.tablesEnd : end;
  const full = tablesEnd > TABLE_BYTES;
  if (full) radios.clear();
  const next = { engine, radios, end: full ? engine.start : tablesEnd };
  engine.wasm.rewind(next.end);
  if (isWorthKeeping(engine)) kept = next;
  return result;
}
