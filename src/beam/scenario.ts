import * as z from "zod";
import { key, overridden, replicationsKey, schemesKey } from "../model/keys.ts";
import type { Receiver } from "../radio/keys.ts";
import type { SchemeType, Use } from "./scheme.ts";
import { schemeTypes } from "./schemes/index.ts";
import { settingSchema, type Setting } from "./setting.ts";

export type Scheme = { type: string; receiver?: Partial<Receiver> } & Record<string, unknown>;

export interface BeamScenario extends Setting {
  model: "beam";
  replications: number;
  schemes: Record<string, Scheme>;
}

const [first, ...others] = schemeTypes.map((type) => type.schema);
const schemeUnion = z.discriminatedUnion("type", [first, ...others]) as z.ZodType as z.ZodType<Scheme>;

const { seed, ...settingKeys } = settingSchema.shape;

export const scenarioSchema: z.ZodType<BeamScenario> = z.strictObject({
  model: key(z.literal("beam"), "Random access through the beams of one base station"),
  seed,
  replications: replicationsKey(2000, "Episodes"),
  ...settingKeys,
  schemes: schemesKey(schemeUnion, {
    static: { type: "static" },
    random: { type: "random" },
    adaptive: { type: "adaptive" },
  }),
});

export function typeNamed(name: string): SchemeType {
  return schemeTypes.find((type) => type.schema.shape.type.value === name)!;
}

/** A scheme of a scenario, with its kind. */
export type TypedUse = Use<Scheme> & { type: SchemeType };

export function useOf(scenario: BeamScenario, label: string): TypedUse {
  const { model: _model, replications: _replications, schemes, ...shared } = scenario;
  const scheme = schemes[label];
  const setting = { ...shared, receiver: overridden(shared.receiver, scheme.receiver) };
  return { label, scheme, setting, type: typeNamed(scheme.type) };
}

export function usesOf(scenario: BeamScenario): TypedUse[] {
  return Object.keys(scenario.schemes).map((label) => useOf(scenario, label));
}
