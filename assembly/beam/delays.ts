import { get, set } from "../math/lanes";
import { addSurvival } from "../math/survival";
import { allocateArray, mark, rewind } from "../core/arena";
import { Episode } from "./episode";

/** Adds the delays of an episode's served devices to `sums`, which has a row of `addSurvival` for each slot. */
export function tallyDelays(sums: usize, address: usize): void {
  const episode = changetype<Episode>(address);
  const scratch = mark();
  const counts = allocateArray<i32>(episode.slot);
  const oneBatch = episode.arrived == 0 || get<i32>(episode.arrivalSlot, episode.arrived - 1) == 0;
  for (let slot = 0; slot < episode.slot; slot++) {
    const first = get<i32>(episode.servedBefore, slot);
    const end = get<i32>(episode.servedBefore, slot + 1);
    if (oneBatch) {
      set<i32>(counts, slot, end - first);
      continue;
    }
    for (let k = first; k < end; k++) {
      const delay = slot - get<i32>(episode.arrivalSlot, get<i32>(episode.served, k));
      set<i32>(counts, delay, get<i32>(counts, delay) + 1);
    }
  }
  addSurvival(sums, counts, episode.arrived - episode.waiting);
  rewind(scratch);
}
