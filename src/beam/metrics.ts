import type { Metric, Row, Totals } from "../model/model.ts";
import { NOBODY_SERVED, delayDistribution, delayPercentile } from "../stats/delays.ts";
import type { BeamScenario } from "./scenario.ts";

const PERCENTILES = [10, 50, 90, 99];
const NOBODY_ARRIVED = "no device arrived";
const TRUNCATED =
  "Percentiles leave out the devices that still waited, so they are lower bounds. The mean divides everyone's wait so far by the number served, so it can be too low or too high.";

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
    definition: "The share of episodes cut off at maxSlots, or because the cell was jammed",
    range: [0, 1],
  },
};

/** The part of a row that every kind of scheme has. */
export function summariseDelays(
  { replications, maxSlots, jam }: BeamScenario,
  { estimates, sums, prepared }: Totals<unknown>,
): Required<Pick<Row, "metrics" | "curves" | "notes">> {
  const runs = Math.max(1, prepared.length);
  const distribution = delayDistribution(sums.delays, replications, runs);
  const metrics = Object.fromEntries(
    PERCENTILES.map((percent) => [`p${percent}DelaySlots`, delayPercentile(distribution, percent / 100)]),
  );
  const episodes = replications * runs;
  const truncated = Math.round((estimates.truncatedShare.mean ?? 0) * episodes);
  const [jammed] = sums.jammed;
  const percent = (count: number): string => `${Number(((100 * count) / episodes).toPrecision(3))}%`;
  const notes: string[] = [];
  if (jammed > 0) {
    notes.push(
      `The cell was jammed in ${percent(jammed)} of episodes: under ${jam.successShare} of ${jam.attempts} attempts in a row succeeded, so they were cut off. Lower the load or improve the link, or set jam.successShare to 0 to play on.`,
    );
  }
  if (truncated > jammed) {
    notes.push(`${percent(truncated - jammed)} of episodes were cut off at maxSlots (${maxSlots}).`);
  }
  if (truncated > 0) notes.push(TRUNCATED);
  const { shares } = distribution;
  // By slots used, the first being 1.
  const delayCdf = { x: shares.map((_, k) => k + 1), y: shares };
  if (shares.length > 0) return { metrics, curves: { delayCdf }, notes };
  if (sums.arrived[0] === 0)
    metrics.meanDelaySlots = { mean: null, low: null, high: null, reason: NOBODY_ARRIVED };
  else notes.push("No device was served, so the mean delay is the summed backlog divided by 1.");
  return { metrics, curves: {}, notes };
}
