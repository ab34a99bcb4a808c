// The shape of a kind of `control`. A new one is its own file plus one entry in index.ts.
import * as z from "zod";
import type { Random } from "../../kernels/random.ts";
import { auto, key } from "../../model/keys.ts";
import type { Context } from "../../model/model.ts";
import type { Watch } from "../../wasm/module.ts";
import type { Settings } from "../../wasm/structs.ts";
import type { Agent, Station } from "./station.ts";

export const stationKeys = {
  signal: key(
    z.enum(["auto", "factor", "classes"]).default("auto"),
    "What it bars with: LTE's factor, or the bitmap of access classes; auto is the factor where there is one",
  ),
  updateMs: auto(
    z.number().int().min(80).max(327_680),
    "How often the barring can change; auto is as often as the cell allows",
    "ms",
  ),
};

type Schema<T extends string, S extends z.ZodRawShape> = z.ZodObject<
  { type: z.ZodLiteral<T> } & typeof stationKeys & S,
  z.core.$strict
>;

export function controlSchema<T extends string, S extends z.ZodRawShape>(
  type: T,
  description: string,
  shape: S,
): Schema<T, S> {
  return key(z.strictObject({ type: z.literal(type), ...stationKeys, ...shape }), description) as never;
}

export interface Brief<Keys> {
  keys: Keys;
  /** Where they stand in the scenario, for messages. */
  path: string;
  station: Station;
  context: Context;
}

/** A controller in TypeScript, which steps an `AccessEnvironment`. */
export interface AgentControl<S extends z.ZodType = z.ZodType> {
  schema: S;
  /** When it looks: at the boundaries alone, or also whenever somebody is heard. */
  watch: Watch;
  /** Does the set-up for many episodes. The function that it gives makes the agent of one, which may ask for a stream of its own. */
  agents(brief: Brief<z.output<S>>): Promise<(random: () => Random) => Agent>;
}

/** The controller in the module, which is shown the same observations there. */
export interface BuiltInControl<S extends z.ZodType = z.ZodType> {
  schema: S;
  settings(keys: z.output<S>, station: Station): Settings<"FeedbackSettings">;
}

export type ControlType = AgentControl | BuiltInControl;
