import type { Estimate } from "../stats/moments.ts";
import { type RachScenario, type Scheme, scenarioSchema } from "./scenario.ts";
import { notesOnTraffic } from "./traffic.ts";

let defaults: RachScenario | undefined;

function setsRadioKeys(scenario: RachScenario, scheme: Scheme): boolean {
  defaults ??= scenarioSchema.parse({ model: "rach" });
  const radioKeys = ({ cell, receiver, traffic }: RachScenario): string =>
    JSON.stringify([cell, receiver, traffic.sectorShares]);
  return scheme.receiver !== undefined || radioKeys(scenario) !== radioKeys(defaults);
}

/** What the reader of a scheme's row must know. */
export function notesOn(
  scenario: RachScenario,
  scheme: Scheme,
  estimates: Record<string, Estimate>,
): string[] {
  const { traffic, cutoffS } = scenario;
  const notes = [
    "The procedure is that of LTE, as in 3GPP TR 37.868, without the repetitions of NB-IoT or LTE-M.",
  ];
  if (scheme.beams === undefined && setsRadioKeys(scenario, scheme)) {
    notes.push(
      "A scheme without beams has no radio, so the cell, receiver and sector keys do not affect it. Give it beams: 1 for one omnidirectional antenna.",
    );
  }
  notes.push(...notesOnTraffic(traffic, "traffic"));
  if (estimates.waitingShare.mean) {
    notes.push(
      `Some devices were still waiting ${cutoffS} s after the last activation (cutoffS). They count as not connected; waitingShare gives their share.`,
    );
  }
  return notes;
}
