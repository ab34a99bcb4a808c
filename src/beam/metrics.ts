import type { Metric, Row, Totals } from "../model/model.ts";
import { NOBODY_SERVED, delayDistribution, delayPercentile } from "../stats/delays.ts";
import type { BeamScenario } from "./scenario.ts";

const PERCENTILES = [10, 50, 90, 99];
const NOBODY_ARRIVED = "no device arrived";

const percentileMetric = (percent: number): Metric => ({
  label: `Delay p${percent}`,
  unit: "slots",
  definition: `The delay that ${percent}% of all served devices stay within; a first-try success counts 0`,
  range: [0, Infinity],
  whyUndefined: NOBODY_SERVED,
  headline: percent === 50 || percent === 90,
  conditionalOn: "unservedShare",
});

export const metrics: Record<string, Metric> = {
  meanDelaySlots: {
    label: "Mean delay",
    unit: "slots",
    definition:
      "The backlog left after each slot, summed, over the number served (eq. 11), averaged over episodes",
    range: [0, Infinity],
    headline: true,
  },
  ...Object.fromEntries(PERCENTILES.map((percent) => [`p${percent}DelaySlots`, percentileMetric(percent)])),
  unservedShare: {
    label: "Unserved",
    definition: "The share of an episode's devices that still wait at its end",
    range: [0, 1],
    whyUndefined: NOBODY_ARRIVED,
    headline: true,
  },
  truncatedShare: {
    label: "Truncated",
    definition: "The share of episodes cut off at maxSlots",
    range: [0, 1],
  },
};

/** The part of a row that every kind of scheme has. */
export function summariseDelays(
  { replications, maxSlots }: BeamScenario,
  { estimates, sums, prepared }: Totals<unknown>,
): Required<Pick<Row, "metrics" | "curves" | "notes">> {
  const distribution = delayDistribution(sums.delays, replications, Math.max(1, prepared.length));
  const metrics = Object.fromEntries(
    PERCENTILES.map((percent) => [`p${percent}DelaySlots`, delayPercentile(distribution, percent / 100)]),
  );
  const notes: string[] = [];
  const truncated = estimates.truncatedShare.mean ?? 0;
  if (truncated > 0) {
    const percent = Number((100 * truncated).toPrecision(3));
    notes.push(
      `${percent}% of episodes were cut off at maxSlots (${maxSlots}), so the delays are lower bounds.`,
    );
  }
  const { shares } = distribution;
  // By slots used, the first being 1.
  const delayCdf = { x: shares.map((_, k) => k + 1), y: shares };
  if (shares.length > 0) return { metrics, curves: { delayCdf }, notes };
  if (sums.arrived[0] === 0)
    metrics.meanDelaySlots = { mean: null, low: null, high: null, reason: NOBODY_ARRIVED };
  else notes.push("No device was served, so the mean delay is the summed backlog divided by 1.");
  return { metrics, curves: {}, notes };
}
