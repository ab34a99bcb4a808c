// The course of a replication, averaged over all. Blocks of replications last for different times, so each
// gives its totals under the width of its own bins, and they are brought to the widest here.
import type { Curve } from "../model/model.ts";
import { TIMELINE_SERIES as SERIES } from "../wasm/module.ts";
import type { RachScenario } from "./scenario.ts";
import { deviceCount } from "./traffic.ts";

/** Three years of 1 ms occasions take more doublings than a shift can. */
const binOccasions = (doublings: number): number => Number(1n << BigInt(doublings));

const PREFIX = "timeline";

/** The entry of `Outcome.sums` for totals whose bins hold 2^doublings occasions, up to the last bin in use. */
export function timelineSums(totals: Float64Array, doublings: number): Record<string, Float64Array> {
  const bins = Math.ceil((1 + totals.findLastIndex((total) => total > 0)) / SERIES);
  return { [PREFIX + doublings]: totals.slice(0, bins * SERIES) };
}

/** With fewer activations than this in a bin, over all replications, a curve shows only noise. */
const ACTIVATIONS_PER_BIN = 100;
const LEAST_BINS = 16;

/** Against seconds: rates at the middle of each bin, and the backlog at its end. */
export function timelineCurves(
  { traffic, rach, replications }: RachScenario,
  sums: Record<string, number[]>,
): Record<string, Curve> {
  const parts = Object.keys(sums)
    .filter((name) => name.startsWith(PREFIX))
    .map((name) => ({ doublings: Number(name.slice(PREFIX.length)), totals: sums[name] }));
  const occasions = Math.max(
    ...parts.map(({ doublings, totals }) => (totals.length / SERIES) * binOccasions(doublings)),
  );
  if (occasions === 0) return {};
  const wanted = Math.max(LEAST_BINS, (deviceCount(traffic) * replications) / ACTIVATIONS_PER_BIN);
  let widest = Math.max(...parts.map(({ doublings }) => doublings));
  while (occasions / binOccasions(widest) > wanted) widest++;

  const bins = Array.from({ length: Math.ceil(occasions / binOccasions(widest)) }, () => [0, 0, 0, 0]);
  for (const { doublings, totals } of parts) {
    totals.forEach(
      (total, i) => (bins[Math.floor(i / SERIES) >> Math.min(31, widest - doublings)][i % SERIES] += total),
    );
  }

  const binMs = rach.occasionMs * binOccasions(widest);
  const rate = (series: number): Curve => ({
    x: bins.map((_, i) => ((i + 0.5) * binMs) / 1000),
    y: bins.map((bin) => (1000 * bin[series]) / (replications * binMs)),
  });
  let backlog = 0;
  return {
    activationsPerS: rate(0),
    transmissionsPerS: rate(1),
    connectionsPerS: rate(2),
    lossesPerS: rate(3),
    backlog: {
      x: bins.map((_, i) => ((i + 1) * binMs) / 1000),
      y: bins.map(
        ([activated, , connected, gaveUp]) => (backlog += activated - connected - gaveUp) / replications,
      ),
    },
  };
}
