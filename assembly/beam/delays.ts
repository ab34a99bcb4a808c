import { get, set } from "../math/lanes";
import { allocateArray, mark, rewind } from "../memory";
import { Episode } from "./episode";

/**
 * Adds an episode to `sums`: f64[slots][s, s², s·n]. Of its n served devices, s took more than
 * k slots, k being the row; so row 0 has s = n. The squares give the variance of the pooled distribution.
 */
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
  const served = <f64>(episode.arrived - episode.waiting);
  for (let k = 0, slower = served; slower > 0; slower -= get<i32>(counts, k++)) {
    set<f64>(sums, 3 * k, get<f64>(sums, 3 * k) + slower);
    set<f64>(sums, 3 * k + 1, get<f64>(sums, 3 * k + 1) + slower * slower);
    set<f64>(sums, 3 * k + 2, get<f64>(sums, 3 * k + 2) + slower * served);
  }
  rewind(scratch);
}
