import type { Estimate } from "../stats/moments.ts";
import { isGated } from "./barring.ts";
import { controlOf } from "./control/index.ts";
import { stationOf } from "./control/station.ts";
import { cutoffSOf, groupsOf } from "./groups.ts";
import { changedKeys } from "./key-facts.ts";
import { type Plan, planOf } from "./plan.ts";
import type { RachScenario } from "./scenario.ts";
import { notesOnTraffic } from "./traffic.ts";

const OVERLOADED_SHARE = 0.5;
const MANY_REPLICATIONS = 200;

function notesOnCell({ network, standard }: Plan): string[] {
  if (!network)
    return ["This is the study cell of 3GPP TR 37.868. For a real LTE or NB-IoT cell, give network."];
  const { missing } = network;
  return [
    standard === "nbiot"
      ? "What each message takes of the carrier is assumed, and the data that follows access is not counted, so capacities are upper bounds."
      : "Grants, step timings and HARQ are those of TR 37.868, and the data that follows access is not counted, so capacities are upper bounds.",
    ...(missing.length > 0
      ? [`The SIB does not give ${missing.join(", ")}, so the defaults were used.`]
      : []),
  ];
}

function notesOnRadio(scenario: RachScenario, label: string, { network }: Plan): string[] {
  const { beams, receiver } = scenario.schemes[label];
  if (beams !== undefined) return [];
  const groups = groupsOf(scenario);
  const setsReceiver =
    receiver !== undefined ||
    changedKeys(scenario, "receiver").length > 0 ||
    groups.some(({ traffic }) => new Set(traffic.sectorShares).size > 1);
  const cellKeys = changedKeys(scenario, "cell");
  if (network) {
    const setsBeamKeys = cellKeys.some((name) =>
      ["shadowingDb", "maxElements", "elementSpacing", "arrayGain", "frontToBackDb"].includes(name),
    );
    return setsReceiver || setsBeamKeys
      ? ["The receiver, sector and array keys, and cell.shadowingDb, affect only schemes with beams."]
      : [];
  }
  if (!setsReceiver && cellKeys.length === 0 && !groups.some(({ coverage }) => Array.isArray(coverage)))
    return [];
  return [
    "In the TR's cell a scheme without beams has no radio, so the coverage, cell, receiver and sector keys do not affect it. Give it beams: 1 for one omnidirectional antenna.",
  ];
}

function notesOnControl(scenario: RachScenario, label: string, plan: Plan): string[] {
  const control = controlOf(scenario.schemes[label]);
  if (!control) return [];
  const { signal, updateMs } = stationOf(plan, control);
  const barring = signal === "factor" ? "the barring factor" : "the barred classes";
  return [
    `The controller can change ${barring} every ${updateMs} ms. If your cell is slower, set control.updateMs.`,
  ];
}

/** What the reader of a scheme's row must know. */
export function notesOn(
  scenario: RachScenario,
  label: string,
  estimates: Record<string, Estimate>,
): string[] {
  const plan = planOf(scenario, label);
  const notes = [
    ...notesOnCell(plan),
    ...notesOnRadio(scenario, label, plan),
    ...notesOnControl(scenario, label, plan),
    ...groupsOf(scenario).flatMap(({ traffic, path, startS }) => [
      ...notesOnTraffic(traffic, `${path}traffic`),
      ...(startS > 0
        ? [`${path}traffic.file starts ${Number(startS.toPrecision(6))} s after the earliest file.`]
        : []),
    ]),
  ];
  if (isGated(plan.barring)) {
    notes.push("This barring changes at every occasion, which needs signalling that no standard has.");
  }
  if (plan.barring.type === "ideal") {
    notes.push(
      "Ideal barring is told how many devices are ready, which no base station knows. It is a yardstick, not a bound.",
    );
  }
  const { retry } = plan;
  if (
    retry?.jitterS === 0 &&
    (estimates.waitingShare.mean || estimates.meanDelayMs.mean! > 1000 * retry.afterS)
  ) {
    notes.push(
      "Devices that fail together try again together, as the standard's timers have it. If your modems add a random wait, set retry.jitterS: the cell may then recover far sooner.",
    );
  }
  if (
    retry &&
    estimates.collidedShare.mean! > OVERLOADED_SHARE &&
    scenario.replications < MANY_REPLICATIONS
  ) {
    notes.push(
      `In overload, a rare replication leaves devices to wait ${retry.longAfterS} s. Check mean times with ${MANY_REPLICATIONS} replications or more.`,
    );
  }
  for (const { prefix, path, background, periodS } of groupsOf(scenario)) {
    if (background)
      notes.push(
        `The group ${prefix.slice(0, -1)} is counted over the first ${periodS} s (${path}traffic.periodS).`,
      );
  }
  if (estimates.waitingShare.mean) {
    notes.push(
      `Some devices were still waiting ${cutoffSOf(scenario)} s after the last activation (cutoffS). They count as not connected; waitingShare gives their share.`,
    );
  } else if (retry && estimates.coverageLossShare.mean) {
    notes.push(
      `Devices out of coverage try again until cutoffS, ${cutoffSOf(scenario)} s after the last activation.`,
    );
  }
  return notes;
}
