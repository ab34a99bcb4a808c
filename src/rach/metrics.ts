import { NOBODY_SERVED, delayDistribution, delayPercentile } from "../stats/delays.ts";
import type { Curve, Metric, Outcome, Row, Totals } from "../model/model.ts";
import { sharedEngine } from "../wasm/call.ts";
import type { Counts } from "./cell.ts";
import type { RachScenario } from "./scenario.ts";
import { deviceCount } from "./traffic.ts";

const PERCENTILES = [10, 50, 90, 95, 99];
const NO_DEVICES = "there are no devices";
const CDF_POINTS = 400;

const share = (label: string, definition: string, headline = false): Metric => ({
  label,
  definition,
  range: [0, 1],
  trials: "devices",
  whyUndefined: NO_DEVICES,
  headline,
});

const ofConnected = (
  label: string,
  unit: string | undefined,
  definition: string,
  headline: boolean,
): Metric => ({
  label,
  unit,
  definition,
  range: [0, Infinity],
  whyUndefined: NOBODY_SERVED,
  headline,
  conditionalOn: "successProbability",
});

export const metrics: Record<string, Metric> = {
  successProbability: share("Success", "The share of all devices that connect", true),
  collisionProbability: {
    ...share(
      "Collision",
      "Preambles chosen by two or more devices, over all preambles of all occasions up to the last one used",
      true,
    ),
    trials: "preambles",
  },
  meanTransmissions: ofConnected(
    "Transmissions",
    undefined,
    "Mean preambles sent by a device that connects",
    true,
  ),
  meanDelayMs: ofConnected(
    "Mean delay",
    "ms",
    "From the first occasion after activation to the end of Msg4, barring included, over devices that connect",
    true,
  ),
  ...Object.fromEntries(
    PERCENTILES.map((percent) => [
      `p${percent}DelayMs`,
      ofConnected(
        `Delay p${percent}`,
        "ms",
        `The delay that ${percent}% of all connected devices stay within`,
        percent === 90,
      ),
    ]),
  ),
  onTimeShare: share("On time", "The share of all devices that connect within deadlineMs"),
  timeToConnectS: {
    label: "Time to connect",
    unit: "s",
    definition:
      "From the start of the period until connectedShare (by default 99%) of all devices have connected",
    range: [0, Infinity],
    whyUndefined: NO_DEVICES,
  },
  congestionLossShare: share(
    "Lost to congestion",
    "Devices in coverage that gave up after a collision or for want of a grant",
  ),
  coverageLossShare: share(
    "Lost to coverage",
    "Devices that gave up, and are too weak to be decoded even alone",
  ),
  errorLossShare: share(
    "Lost to errors",
    "Devices in coverage that gave up after a missed preamble, a fade or failed HARQ",
  ),
  waitingShare: share("Still waiting", "Devices that had neither connected nor given up at cutoffS"),
  transmissionsPerDevice: {
    label: "Preambles a device",
    definition: "Mean preambles sent, over all devices",
    range: [0, Infinity],
    whyUndefined: NO_DEVICES,
  },
};

/** Each metric in each replication; 0/0 marks one that is undefined. Percentiles come from the pooled delays. */
export function valuesOf({ traffic, rach }: RachScenario, replications: Counts[]): Outcome["values"] {
  const devices = deviceCount(traffic);
  const rows = replications.map((counts) => {
    const { lostToCongestion: congestion, lostToErrors: errors, lostToCoverage: coverage } = counts;
    const { waiting, connected, onTime, totalDelayMs: delayMs, timeToConnectMs } = counts;
    const { transmissions, transmissionsOfConnected, collidedPreambles: collided, occasions } = counts;
    return {
      devices,
      preambles: occasions * rach.preambles,
      collisionProbability: collided / (occasions * rach.preambles),
      successProbability: connected / devices,
      meanTransmissions: transmissionsOfConnected / connected,
      meanDelayMs: delayMs / connected,
      onTimeShare: onTime / devices,
      timeToConnectS: timeToConnectMs / 1000,
      fellShort: Number(devices > 0 && Number.isNaN(timeToConnectMs)),
      congestionLossShare: congestion / devices,
      coverageLossShare: coverage / devices,
      errorLossShare: errors / devices,
      waitingShare: waiting / devices,
      transmissionsPerDevice: transmissions / devices,
    };
  });
  const names = Object.keys(rows[0]) as (keyof (typeof rows)[0])[];
  return Object.fromEntries(names.map((name) => [name, rows.map((row) => row[name])]));
}

const delayOfBin = (bin: number): number => sharedEngine().wasm.delayOfBin(bin);

/** The points at which the CDF has risen by a visible step since the last one kept, and both of its ends. */
function delayCdf(shares: number[]): Curve {
  const curve: Curve = { x: [], y: [] };
  let kept = 0;
  shares.forEach((below, bin) => {
    const step = kept === 0 ? 0 : Math.min(1 / CDF_POINTS, (1 - kept) / 4);
    if (below - kept <= step) return;
    curve.x.push(delayOfBin(bin));
    curve.y.push((kept = below));
  });
  return curve;
}

/** The metrics that are not plain means over replications, and the delay CDF. */
export function pooledMetrics(
  { replications, connectedShare }: RachScenario,
  { estimates, sums }: Totals<unknown>,
): Required<Pick<Row, "metrics" | "curves">> {
  const distribution = delayDistribution(sums.delays, replications, 1);
  const inMs = (bin: number | null): number | null => (bin === null ? null : delayOfBin(bin));
  const pooled: Row["metrics"] = {};
  for (const percent of PERCENTILES) {
    const bins = delayPercentile(distribution, percent / 100);
    pooled[`p${percent}DelayMs`] = {
      ...bins,
      mean: inMs(bins.mean),
      low: inMs(bins.low),
      high: inMs(bins.high),
    };
  }
  // A mean over only the replications that got there would flatter.
  const short = Math.round(estimates.fellShort.mean! * replications);
  if (short > 0) {
    const reason = `in ${short} of ${replications} replications, the share connected never reached ${connectedShare}`;
    pooled.timeToConnectS = { mean: null, low: null, high: null, reason };
  }
  const { shares } = distribution;
  return { metrics: pooled, curves: shares.length > 0 ? { delayCdf: delayCdf(shares) } : {} };
}
