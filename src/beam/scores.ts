import type { Outcome } from "../model/model.ts";
import type { Engine } from "../wasm/engine.ts";
import type { Span } from "../wasm/module.ts";
import type { Episode } from "./episode.ts";

/** What ended episodes come to. */
export class Scores {
  /** Three sums for each delay. Rows are cleared as episodes reach them, which few do. */
  private readonly delaySums: Span<Float64Array>;
  private longest = 0;
  private jammed = 0;
  private readonly values = {
    meanDelaySlots: [] as number[],
    unservedShare: [] as number[],
    truncatedShare: [] as number[],
    cutOffShare: [] as number[],
    arrived: [] as number[],
  };

  constructor(
    private readonly engine: Engine,
    maxSlots: number,
  ) {
    this.delaySums = engine.reserve(Float64Array, 3 * maxSlots);
  }

  add(episode: Episode): void {
    const { engine, values, delaySums } = this;
    const { arrived, waiting, cutOff, slot } = episode;
    values.arrived.push(arrived);
    values.meanDelaySlots.push(arrived > 0 ? episode.meanDelaySlots : NaN);
    values.unservedShare.push(waiting / arrived);
    values.truncatedShare.push(Number(episode.truncated));
    values.cutOffShare.push(cutOff / (arrived - waiting + cutOff));
    this.jammed += Number(episode.jammed);
    if (slot > this.longest) {
      engine.view(Float64Array, delaySums, 3 * slot).fill(0, 3 * this.longest);
      this.longest = slot;
    }
    engine.wasm.tallyDelays(delaySums, episode.handle);
  }

  outcome(): Outcome {
    const lists = Object.entries(this.values).map(([name, list]) => [name, new Float64Array(list)] as const);
    return {
      values: {
        ...Object.fromEntries(lists),
        episodes: new Float64Array(this.values.arrived.length).fill(1),
      },
      sums: {
        delays: this.engine.copy(Float64Array, this.delaySums, 3 * this.longest),
        jammed: [this.jammed],
      },
    };
  }
}
