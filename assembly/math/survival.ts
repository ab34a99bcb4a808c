import { get, set } from "./lanes";

/**
 * Adds one replication to `sums`: f64[rows][s, s², s·n], from its histogram `counts`: i32[rows] of n = `served` delays.
 * In row k, s is the number of delays of k or more. The squares give the variance of the pooled distribution.
 */
export function addSurvival(sums: usize, counts: usize, served: f64): void {
  for (let k = 0, slower = served; slower > 0; slower -= get<i32>(counts, k++)) {
    set<f64>(sums, 3 * k, get<f64>(sums, 3 * k) + slower);
    set<f64>(sums, 3 * k + 1, get<f64>(sums, 3 * k + 1) + slower * slower);
    set<f64>(sums, 3 * k + 2, get<f64>(sums, 3 * k + 2) + slower * served);
  }
}
