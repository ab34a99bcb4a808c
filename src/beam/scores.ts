import type { Outcome } from "../model/model.ts";
import type { Engine } from "../wasm/engine.ts";
import type { Span } from "../wasm/module.ts";
import type { Episode } from "./episode.ts";

const METRICS = ["meanDelaySlots", "unservedShare", "truncatedShare", "cutOffShare", "arrived"];

/** What ended episodes come to. */
export class Scores {
  /** Three sums for each delay. Rows are cleared as episodes reach them, which few do. */
  private readonly delaySums: Span<Float64Array>;
  private longest = 0;
  private jammed = 0;
  /** [episode][metric], with room for more episodes. */
  private table = new Float64Array(64 * METRICS.length);
  private count = 0;

  constructor(
    private readonly engine: Engine,
    maxSlots: number,
  ) {
    this.delaySums = engine.reserve(Float64Array, 3 * maxSlots);
  }

  add(episode: Episode): void {
    const { engine, delaySums } = this;
    const { arrived, waiting, cutOff, slot } = episode;
    const row = this.count++ * METRICS.length;
    if (row === this.table.length) {
      const larger = new Float64Array(4 * row);
      larger.set(this.table);
      this.table = larger;
    }
    const { table } = this;
    table[row] = arrived > 0 ? episode.meanDelaySlots : NaN;
    table[row + 1] = waiting / arrived;
    table[row + 2] = Number(episode.truncated);
    table[row + 3] = cutOff / (arrived - waiting + cutOff);
    table[row + 4] = arrived;
    this.jammed += Number(episode.jammed);
    if (slot > this.longest) {
      engine.view(Float64Array, delaySums, 3 * slot).fill(0, 3 * this.longest);
      this.longest = slot;
    }
    engine.wasm.tallyDelays(delaySums, episode.handle);
  }

  outcome(): Outcome {
    const { table, count } = this;
    const columns = METRICS.map((name, k) => {
      const column = new Float64Array(count);
      for (let i = 0; i < count; i++) column[i] = table[i * METRICS.length + k];
      return [name, column] as const;
    });
    return {
      values: { ...Object.fromEntries(columns), episodes: new Float64Array(count).fill(1) },
      sums: {
        delays: this.engine.copy(Float64Array, this.delaySums, 3 * this.longest),
        jammed: [this.jammed],
      },
    };
  }
}
