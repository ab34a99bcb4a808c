// The course of a replication, averaged over all. Blocks of replications last for different times, so each
// gives its totals under the width of its own bins, and they are brought to the widest here.
import type { Curve } from "../model/model.ts";
import type { RachScenario } from "./scenario.ts";

const BINS = 256;
/** In each bin: devices activated, preambles sent, devices connected, devices that gave up. */
const SERIES = 4;
export const TIMELINE_VALUES = BINS * SERIES;

const MAX_DOUBLINGS = 30;

/** The name in `Outcome.sums` of totals whose bins hold 2^doublings occasions. */
export const timelineName = (doublings: number): string => `timeline${doublings}`;

/** Against seconds: rates at the middle of each bin, and the backlog at its end. */
export function timelineCurves(
  { rach, replications }: RachScenario,
  sums: Record<string, number[]>,
): Record<string, Curve> {
  const levels = Array.from({ length: MAX_DOUBLINGS + 1 }, (_, level) => level).filter(
    (level) => timelineName(level) in sums,
  );
  const widest = Math.max(...levels);
  const bins = Array.from({ length: BINS }, () => [0, 0, 0, 0]);
  for (const level of levels) {
    sums[timelineName(level)].forEach((total, i) => {
      bins[Math.floor(i / SERIES) >> (widest - level)][i % SERIES] += total;
    });
  }
  bins.length = 1 + bins.findLastIndex((bin) => bin.some((total) => total > 0));
  if (bins.length === 0) return {};

  const binMs = rach.occasionMs * (1 << widest);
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
