// The knobs of the timed view. They follow the cell, the first group in the event, and the scheme that is drawn.
import { isTree } from "../../model/tree.ts";
import { entriesAt } from "../draft/named.ts";
import { faultsWithin } from "../form/field.ts";
import type { Knob } from "../form/knobs.ts";
import type { Session } from "../session.ts";

const DEVICES = [100, 200, 500, ...[1, 2, 5, 10, 15, 20, 25, 30, 40, 50, 75, 100].map((k) => 1000 * k)];
const TIMES_S = [1, 2, 5, 10, 30, 60, 120, 180, 300, 600, 900, 1800, 3600, 7200, 14_400];

function trafficKnobs(session: Session): Knob[] {
  const groups = entriesAt(session.scenario, "groups");
  const names = Object.keys(groups).filter((name) => isTree(groups[name]));
  const group =
    names.find((name) => session.at(`groups.${name}.traffic.shape`).value !== "poisson") ?? names[0];
  const traffic = group ? `groups.${group}.traffic` : "traffic";
  const isBurst = session.at(`${traffic}.shape`).value === "burst";
  return [
    { path: `${traffic}.devices`, label: group ? `Devices in “${group}”` : "Devices", steps: DEVICES },
    {
      path: `${traffic}.shape`,
      label: "How they wake",
      choices: { "in a peak": "beta", evenly: "uniform", "at once": "burst" },
    },
    ...(isBurst ? [] : [{ path: `${traffic}.periodS`, label: "Spread over", steps: TIMES_S }]),
  ];
}

function schemeKnobs(session: Session): Knob[] {
  const { shown } = session;
  const scheme = `schemes.${shown}`;
  // NB-IoT bars by classes alone, and has no beams.
  const isNbiot = session.at(`${scheme}.network.standard`).facts?.value === "nbiot";
  const barring = { none: "none", ...(!isNbiot && { "by a factor": "fixed" }), "by classes": "rotating" };
  const control = {
    path: `${scheme}.control.type`,
    label: `Control in “${shown}”`,
    choices: { none: "none", feedback: "feedback" },
  };
  const byHand: Knob[] = [
    { path: `${scheme}.rach.backoffMs`, label: `Backoff in “${shown}”`, steps: "standard" },
    { path: `${scheme}.barring.type`, label: `Barring in “${shown}”`, choices: barring },
  ];
  // A controller sets the backoff and the barring itself. A value that is at fault beside it stays in reach.
  const isControlled = (session.at(control.path).value ?? "none") !== "none";
  return [
    control,
    ...byHand.filter(({ path }) => !isControlled || faultsWithin(session, path).length > 0),
    ...(isNbiot
      ? []
      : [
          {
            path: `${scheme}.beams`,
            label: `Beams in “${shown}”`,
            steps: [null, 1, 2, 3, 4, 6, 8, 12, 16, 24],
          },
        ]),
  ];
}

export const rachKnobs = (session: Session): Knob[] => [
  { path: "network.standard", label: "Cell", choices: { "TR 37.868": null, LTE: "lte", "NB-IoT": "nbiot" } },
  { path: "network.sib", label: "Your SIB2" },
  ...trafficKnobs(session),
  { path: "connectedByS", label: "Count the connected at", steps: TIMES_S },
  ...schemeKnobs(session),
];
