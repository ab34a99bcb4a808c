// The keys that LTE signals, with their names and values in TS 36.331 and TS 36.321.
import type { KeyFacts } from "../model/model.ts";
import type { RachScenario } from "./scenario.ts";

const BACKOFF = {
  name: "Backoff indicator",
  values: [0, 10, 20, 30, 40, 60, 80, 120, 160, 240, 320, 480, 960],
};
const FACTOR = {
  name: "ac-BarringFactor",
  values: [0.05, 0.1, 0.15, 0.2, 0.25, 0.3, 0.4, 0.5, 0.6, 0.7, 0.75, 0.8, 0.85, 0.9, 0.95, 1],
  meanings: { 1: "no barring" },
};
const TIME = { name: "ac-BarringTime", values: [4, 8, 16, 32, 64, 128, 256, 512] };

export function keyFacts({ rach, schemes }: RachScenario, path: readonly string[]): KeyFacts | undefined {
  if (path.join(".") === "rach.backoffMs") return { value: rach.backoffMs, standard: BACKOFF };
  const [group, label, ...rest] = path;
  const barring = group === "schemes" && Object.hasOwn(schemes, label) ? schemes[label].barring : undefined;
  if (barring?.type !== "fixed") return undefined;
  if (rest.join(".") === "barring.factor") return { value: barring.factor, standard: FACTOR };
  if (rest.join(".") === "barring.timeS") return { value: barring.timeS, standard: TIME };
  return undefined;
}
