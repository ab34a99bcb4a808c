// A rough cost of one replication, for progress, the worker count and the reach of a search.
import { type Control, controlOf } from "./control/index.ts";
import { stationOf } from "./control/station.ts";
import { cutoffSOf, groupsOf } from "./groups.ts";
import { planOf } from "./plan.ts";
import type { RachScenario } from "./scenario.ts";

const START_MS = 0.005;
const DEVICE_MS = 8e-5;
/** Of a transmission in a cell that has collapsed, and of an occasion under a custom rule. */
const COLLAPSED_MS = 1e-5;
const RULE_CALL_MS = 1e-4;
/** A cell under control is taken not to collapse, and to cost this many times what its devices do. */
const STEERED = 2;
/** Of one call of a policy, and of a user's controller. */
const POLICY_CALL_MS = 3e-3;
const CONTROL_CALL_MS = 5e-4;
/** A cell is taken to have at least this long for a burst. */
const LEAST_PERIOD_S = 10;

const devicesIn = (scenario: RachScenario): number =>
  groupsOf(scenario).reduce((sum, { devices }) => sum + devices, 0);

/** The part that all schemes have. Blocks are cut by it, so that adding a scheme does not move the last digits of others. */
export function devicesMs(scenario: RachScenario): number {
  return START_MS + DEVICE_MS * devicesIn(scenario);
}

/** The time over which devices activate, the least time in which the cell could serve them all, and the cost of that under control. */
export function episodeOf(
  scenario: RachScenario,
  label: string,
): { periodS: number; servingS: number; steeredMs: number } {
  const [{ preambles, grants, periodMs, occasionsPerPeriod }] = planOf(scenario, label).pools;
  const servedPerS = ((1000 * occasionsPerPeriod) / periodMs) * Math.min(grants, preambles / Math.E);
  return {
    periodS: Math.max(...groupsOf(scenario).map((group) => group.periodS)),
    servingS: devicesIn(scenario) / servedPerS,
    steeredMs: STEERED * devicesMs(scenario),
  };
}

function controlledMs(scenario: RachScenario, label: string, control: Control): number {
  const { periodS, servingS, steeredMs } = episodeOf(scenario, label);
  const { updateMs, levels } = stationOf(planOf(scenario, label), control);
  const boundaries = (1000 * Math.max(periodS, servingS)) / updateMs;
  const busyOccasions = (1000 * servingS) / levels[0].occasionMs;
  const asking = {
    feedback: 0,
    ddqn: POLICY_CALL_MS * boundaries,
    custom: CONTROL_CALL_MS * (boundaries + busyOccasions),
  };
  return steeredMs + asking[control.type];
}

export function replicationMs(scenario: RachScenario, label: string): number {
  const control = controlOf(scenario.schemes[label]);
  if (control) return controlledMs(scenario, label, control);
  const { pools, retry, barring, maxTransmissions } = planOf(scenario, label);
  const devices = devicesIn(scenario);
  const episode = episodeOf(scenario, label);
  const periodS = Math.max(LEAST_PERIOD_S, episode.periodS);
  const occasions = (1000 * periodS * pools[0].occasionsPerPeriod) / pools[0].periodMs;
  // In overload each device spends all its preambles, in one attempt after another while the backlog lasts.
  const overload = episode.servingS / periodS;
  const mostAttempts = retry
    ? 1 + (cutoffSOf(scenario) * retry.longEvery) / (retry.longAfterS + retry.longEvery * (retry.afterS + 1))
    : 1;
  const attempts = overload < 1 ? 0 : Math.min(mostAttempts, overload * overload);
  const ruleMs = barring.type === "custom" ? RULE_CALL_MS * occasions : 0;
  return (
    devicesMs(scenario) +
    COLLAPSED_MS * devices * attempts * Math.min(maxTransmissions, retry ? 5 : Infinity) +
    ruleMs
  );
}
