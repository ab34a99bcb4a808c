// The values that follow from a scenario's keys.
import { fromDb, pow } from "../wasm/math.ts";
import type { ScaledScenario } from "./scenario.ts";

type Access = ScaledScenario["access"];

export function siteCount({ network: { sites } }: ScaledScenario): number {
  return typeof sites === "number" ? sites : sites.length;
}

/** T, which is θ·λ_in where the overhead is given. A fixed number of active devices stands for λ_in/ρ. */
export function pilotSlots({
  overhead,
  pilotSlots: slots,
  activeDevices,
  arrivalRate,
  detectionTarget,
}: Access): number {
  if (overhead === undefined) return slots;
  return Math.round(overhead * (activeDevices === undefined ? arrivalRate : detectionTarget * activeDevices));
}

/** p, by default p* = 1 − (1 − ρ)^(1/T). */
export function accessProbability(access: Access): number {
  if (access.probability !== "auto") return access.probability;
  return 1 - pow(1 - access.detectionTarget, 1 / pilotSlots(access));
}

/** Eq. 10 with q = p, as a share of the active devices: the chance of sending at all, and so an upper bound. */
export function predictedDetectionRate(access: Access): number {
  return 1 - pow(1 - accessProbability(access), pilotSlots(access));
}

/** The distance at which `gain`·g(d) of eq. 17 has fallen to `floorDb`. */
export function fallsTo(
  { breakpointM, exponent }: ScaledScenario["channel"],
  gain: number,
  floorDb: number,
): number {
  return breakpointM * Math.max(0, pow(gain / fromDb(floorDb), 1 / exponent) - 1);
}

/** The longest direct path that is a link of `floorDb` by itself, before shadowing. */
export function directReachM({ network, channel }: ScaledScenario, floorDb: number): number {
  return fallsTo(channel, network.antennas, floorDb);
}

/** The longest scattered path that is kept: g(a)·g(b) ≤ g(a + b), so the limit is met with one leg of no length. */
export function scatteredReachM({ channel }: ScaledScenario): number {
  return channel.scatterersPerM2 > 0 ? fallsTo(channel, channel.scattering, channel.pathFloorDb) : 0;
}

/** No link of `floorDb` or more is longer than this. */
export function reachM(scenario: ScaledScenario, floorDb: number): number {
  const { shadowingDb, shadowingCutoff } = scenario.channel;
  return Math.max(directReachM(scenario, floorDb - shadowingDb * shadowingCutoff), scatteredReachM(scenario));
}

/** With the default channel at any scale, almost no strong link is lost at this many breakpoints. */
const TIGHT_BREAKPOINTS = 17;

/** d_thr. The default is safe: two strong links of one device span at most twice the reach. */
export function farM(scenario: ScaledScenario): number {
  const { farM: given, thresholdDb } = scenario.network;
  if (given === "tight") return TIGHT_BREAKPOINTS * scenario.channel.breakpointM;
  return given === "auto" ? 2 * reachM(scenario, thresholdDb) : given;
}

/** The weakest gain that can change a report. */
export function relevantFloorDb({ network, receiver }: ScaledScenario): number {
  return network.thresholdDb - (receiver.sumWeakLinks ? receiver.weakRangeDb : 0);
}
