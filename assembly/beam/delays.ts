import { Span, allocate, mark, rewind } from "../core";
import { addSurvival } from "../math/survival";
import { Episode } from "./episode";

/** Adds the delays of an episode's served devices to `sums`, which has a row of `addSurvival` for each slot. */
export function tallyDelays(sums: Span<f64>, episode: Episode): void {
  const scratch = mark();
  const counts = allocate<i32>(episode.slot);
  const oneBatch = episode.arrived == 0 || episode.arrivalSlot[episode.arrived - 1] == 0;
  for (let slot = 0; slot < episode.slot; slot++) {
    const first = episode.servedBefore[slot];
    const end = episode.servedBefore[slot + 1];
    if (oneBatch) {
      counts[slot] = end - first;
      continue;
    }
    for (let k = first; k < end; k++) {
      const delay = slot - episode.arrivalSlot[episode.served[k]];
      counts[delay]++;
    }
  }
  addSurvival(sums, counts, episode.arrived - episode.waiting);
  rewind(scratch);
}
