// The latest frames of a network as one matrix: a row for each device, oldest first, and a column for each sector.
import { InputError } from "../../../base/errors.ts";
import type { Positions, SparseMatrix } from "../../../kernels/factorisation.ts";
import type { Frame, Links } from "../../frame.ts";

export type Memory = Record<string, Float32Array | Int32Array>;

type Block = Pick<Frame, "measured" | "unknown">;

export const MOST_LINKS = 100_000_000;

function join<T extends Int32Array | Float32Array>(type: new (length: number) => T, parts: T[]): T {
  const whole = new type(parts.reduce((sum, part) => sum + part.length, 0));
  let used = 0;
  for (const part of parts) {
    whole.set(part, used);
    used += part.length;
  }
  return whole;
}

function stack(lists: Links[]): Positions {
  let offset = 0;
  const ends = lists.map(({ start, sector }) => {
    const shifted = start.subarray(1).map((end) => end + offset);
    offset += sector.length;
    return shifted;
  });
  const sectors = lists.map(({ sector }) => sector);
  return { start: join(Int32Array, [Int32Array.of(0), ...ends]), column: join(Int32Array, sectors) };
}

export function damaged(what: string): InputError {
  return new InputError(`the saved ${what} are damaged, or are for another network or other options`);
}

function savedLinks(memory: Memory, name: string, sectors: number): Links {
  const [start, sector] = [memory[`${name}Start`], memory[`${name}Sector`]];
  if (!(start instanceof Int32Array && sector instanceof Int32Array)) throw damaged("links");
  const rising = start.every((first, j) => (j === 0 ? first === 0 : first >= start[j - 1]));
  if (!rising || start.at(-1) !== sector.length) throw damaged("links");
  for (let j = 0; j + 1 < start.length; j++) {
    for (let k = start[j], least = 0; k < start[j + 1]; least = sector[k++] + 1) {
      if (sector[k] < least || sector[k] >= sectors) throw damaged("links");
    }
  }
  return { start, sector };
}

export class FrameWindow {
  private blocks: Block[] = [];

  constructor(
    private readonly frames: number,
    private readonly sectors: number,
  ) {}

  add({ measured, unknown }: Block): void {
    this.blocks = [...this.blocks, { measured, unknown }].slice(-this.frames);
    const links = this.blocks.reduce(
      (sum, block) => sum + block.measured.sector.length + block.unknown.sector.length,
      0,
    );
    if (links > MOST_LINKS) {
      throw new InputError(
        `window is ${this.frames}, but ${this.blocks.length} frames hold ${links} measured and unknown links, and at most ${MOST_LINKS} are allowed`,
      );
    }
  }

  /** The gains less `weakDb`, so that a link known to be weak is a zero and needs no entry. */
  matrix(weakDb: number): Required<SparseMatrix> {
    const measured = this.blocks.map((block) => block.measured);
    const gains = measured.map(({ gainDb }) => gainDb.map((gain) => gain - weakDb));
    const entries = { ...stack(measured), value: join(Float32Array, gains) };
    const gaps = stack(this.blocks.map((block) => block.unknown));
    return { rows: entries.start.length - 1, columns: this.sectors, entries, gaps };
  }

  /** The frames that will still be in the window with the next one. */
  save(): Memory {
    const kept = this.blocks.slice(this.blocks.length === this.frames ? 1 : 0);
    const memory: Memory = { windowSize: Int32Array.of(kept.length, this.sectors) };
    kept.forEach(({ measured, unknown }, i) => {
      memory[`measured${i}Start`] = measured.start;
      memory[`measured${i}Sector`] = measured.sector;
      memory[`measured${i}GainDb`] = measured.gainDb;
      memory[`unknown${i}Start`] = unknown.start;
      memory[`unknown${i}Sector`] = unknown.sector;
    });
    return memory;
  }

  restore(memory: Memory): void {
    const size = memory.windowSize;
    if (!(size instanceof Int32Array && size[0] >= 0 && size[1] === this.sectors)) throw damaged("frames");
    const blocks: Block[] = [];
    for (let i = 0; i < size[0]; i++) {
      const measured = savedLinks(memory, `measured${i}`, this.sectors);
      const unknown = savedLinks(memory, `unknown${i}`, this.sectors);
      const gainDb = memory[`measured${i}GainDb`];
      const fits = gainDb instanceof Float32Array && gainDb.length === measured.sector.length;
      if (!fits || !gainDb.every(Number.isFinite)) throw damaged("gains");
      if (unknown.start.length !== measured.start.length) throw damaged("links");
      blocks.push({ measured: { ...measured, gainDb }, unknown });
    }
    this.blocks = blocks.slice(-this.frames);
  }
}
