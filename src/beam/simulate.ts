import type { Outcome } from "../model/model.ts";
import type { Episode } from "./episode.ts";
import type { Controller } from "./scheme.ts";

/** Work between ticks, in attempts: some tens of milliseconds. A slot costs a few more than its senders. */
const ATTEMPTS_PER_TICK = 4e6;
const SLOT_ATTEMPTS = 50;

/** Plays replications `first` to `first + count - 1` under a controller. */
export async function playEpisodes(
  episode: Episode,
  controller: Controller,
  { first, count }: { first: number; count: number },
  tick: (share: number) => Promise<void>,
): Promise<Outcome> {
  const { engine } = episode;
  // Rows are cleared as episodes reach them, which few do.
  const delaySums = engine.reserve(Float64Array, 3 * episode.setting.maxSlots);
  const meanDelaySlots = new Float64Array(count);
  const unservedShare = new Float64Array(count);
  const truncatedShare = new Float64Array(count);
  const cutOffShare = new Float64Array(count);
  const arrived = new Float64Array(count);
  let played = 0;
  let longest = 0;
  let jammed = 0;

  function playAWhile(): void {
    for (let work = 0; work < ATTEMPTS_PER_TICK;) {
      work += episode.waiting + SLOT_ATTEMPTS;
      episode.step(controller());
      if (!episode.done) continue;
      arrived[played] = episode.arrived;
      meanDelaySlots[played] = episode.arrived > 0 ? episode.meanDelaySlots : NaN;
      unservedShare[played] = episode.waiting / episode.arrived;
      truncatedShare[played] = Number(episode.truncated);
      cutOffShare[played] = episode.cutOff / (episode.arrived - episode.waiting + episode.cutOff);
      if (episode.slot > longest) {
        engine.view(Float64Array, delaySums, 3 * episode.slot).fill(0, 3 * longest);
        longest = episode.slot;
      }
      engine.wasm.tallyDelays(delaySums, episode.handle);
      jammed += Number(episode.jammed);
      if (++played === count) return;
      episode.reset(first + played);
    }
  }

  episode.reset(first);
  while (played < count) {
    playAWhile();
    await tick(played / count);
  }
  return {
    values: {
      meanDelaySlots,
      unservedShare,
      truncatedShare,
      cutOffShare,
      arrived,
      episodes: new Float64Array(count).fill(1),
    },
    sums: {
      delays: engine.copy(Float64Array, delaySums, 3 * longest),
      jammed: [jammed],
    },
  };
}
