// A rough cost of one replication, for progress, the worker count and the reach of a search.
import { groupsOf } from "./groups.ts";
import { planOf } from "./plan.ts";
import type { RachScenario } from "./scenario.ts";

const START_MS = 0.005;
const DEVICE_MS = 8e-5;
/** Of a transmission in a cell that has collapsed, and of an occasion under a custom rule. */
const COLLAPSED_MS = 1e-5;
const RULE_CALL_MS = 1e-4;
/** A cell is taken to have at least this long for a burst. */
const LEAST_PERIOD_S = 10;

/** The part that all schemes have. Blocks are cut by it, so that adding a scheme does not move the last digits of others. */
export function devicesMs(scenario: RachScenario): number {
  return START_MS + DEVICE_MS * groupsOf(scenario).reduce((sum, { devices }) => sum + devices, 0);
}

export function replicationMs(scenario: RachScenario, label: string): number {
  const { pools, retry, barring, maxTransmissions } = planOf(scenario, label);
  const groups = groupsOf(scenario);
  const devices = groups.reduce((sum, group) => sum + group.devices, 0);
  const periodS = Math.max(LEAST_PERIOD_S, ...groups.map((group) => group.periodS));
  const [{ preambles, grants, periodMs, occasionsPerPeriod }] = pools;
  const occasions = (1000 * periodS * occasionsPerPeriod) / periodMs;
  // In overload each device spends all its preambles, in one attempt after another while the backlog lasts.
  const overload = devices / (occasions * Math.min(grants, preambles / Math.E));
  const mostAttempts = retry
    ? 1 + (scenario.cutoffS * retry.longEvery) / (retry.longAfterS + retry.longEvery * (retry.afterS + 1))
    : 1;
  const attempts = overload < 1 ? 0 : Math.min(mostAttempts, overload * overload);
  const ruleMs = barring.type === "custom" ? RULE_CALL_MS * occasions : 0;
  return (
    devicesMs(scenario) +
    COLLAPSED_MS * devices * attempts * Math.min(maxTransmissions, retry ? 5 : Infinity) +
    ruleMs
  );
}
