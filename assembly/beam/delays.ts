import { get, set } from "../math/lanes";
import { allocateArray, mark, rewind } from "../memory";
import { Episode } from "./episode";

/**
 * Adds an episode of `slots` slots to `sums`: f64[slots][s, s², s·n]. Of its n served devices, s took more than
 * k slots, k being the row; so row 0 has s = n. The squares give the variance of the pooled distribution.
 */
export function tallyDelays(sums: usize, address: usize, slots: i32): void {
  const episode = changetype<Episode>(address);
  const scratch = mark();
  const counts = allocateArray<i32>(slots);
  for (let i = 0; i < episode.arrived; i++) {
    const delay = get<i32>(episode.servedSlot, i) - get<i32>(episode.arrivalSlot, i);
    if (delay >= 0) set<i32>(counts, delay, get<i32>(counts, delay) + 1);
  }
  const served = <f64>(episode.arrived - episode.waiting);
  for (let k = 0, slower = served; slower > 0; slower -= get<i32>(counts, k++)) {
    set<f64>(sums, 3 * k, get<f64>(sums, 3 * k) + slower);
    set<f64>(sums, 3 * k + 1, get<f64>(sums, 3 * k + 1) + slower * slower);
    set<f64>(sums, 3 * k + 2, get<f64>(sums, 3 * k + 2) + slower * served);
  }
  rewind(scratch);
}
