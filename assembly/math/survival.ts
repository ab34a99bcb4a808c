import { Span } from "../core";

/**
 * Adds one replication to `sums`, [delay][s, s², s·n], from its histogram `counts` of n = `served` delays.
 * In row k, s is the number of delays of k or more. The squares give the variance of the pooled distribution.
 */
export function addSurvival(sums: Span<f64>, counts: Span<i32>, served: f64): void {
  for (let k = 0, slower = served; slower > 0; slower -= counts[k++]) {
    sums[3 * k] += slower;
    sums[3 * k + 1] += slower * slower;
    sums[3 * k + 2] += slower * served;
  }
}
