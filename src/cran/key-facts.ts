// The values in force of the keys that are derived from others.
import type { KeyFacts } from "../model/model.ts";
import { accessProbability, farM, pilotSlots } from "./derived.ts";
import { scaled } from "./scale.ts";
import type { CranScenario } from "./scenario.ts";

/** By key path. */
function valuesInForce(given: CranScenario): Record<string, number> {
  const scenario = scaled(given);
  const { channel, access } = scenario;
  return {
    "channel.breakpointM": channel.breakpointM,
    "channel.scatterersPerM2": channel.scatterersPerM2,
    "channel.blockersPerM2": channel.blockersPerM2,
    "channel.blockerRadiusM": channel.blockerRadiusM,
    ...(access.activeDevices === undefined && { "access.arrivalRate": access.arrivalRate }),
    "network.farM": farM(scenario),
    "access.pilotSlots": pilotSlots(access),
    "access.probability": accessProbability(access),
  };
}

/** The values that a row gives. Of the channel and the load, those are the ones scaled to the user's sites. */
export function usedValues(scenario: CranScenario): Record<string, number> {
  const { network, channel, access } = scenario;
  const given: Record<string, unknown> = { ...channel, arrivalRate: access.arrivalRate };
  const isShown = (name: string): boolean =>
    !(name in given) || (given[name] === "auto" && typeof network.sites !== "number");
  return Object.fromEntries(
    Object.entries(valuesInForce(scenario)).filter(([path]) => isShown(path.split(".")[1])),
  );
}

export function keyFacts(scenario: CranScenario, path: readonly string[]): KeyFacts | undefined {
  const name = path.join(".");
  if (name === "network.sideM") return { unused: typeof scenario.network.sites !== "number" };
  const values = path.length === 2 ? valuesInForce(scenario) : {};
  return Object.hasOwn(values, name) ? { value: values[name] } : undefined;
}
