import * as z from "zod";
import { InputError, quote } from "../base/errors.ts";
import { LIMITS } from "../base/limits.ts";
import type { Surroundings } from "../model/context.ts";
import { auto, key, seedKey } from "../model/keys.ts";
import { parseKeys } from "../model/parse.ts";
import type { TextSource } from "./files/columns.ts";
import { type MethodOptions, methodOptions, methods } from "./classifiers/methods.ts";
import { GAIN_LIMIT_DB, SECTORS_LIMIT } from "./files/report-rows.ts";
import type { Site } from "./sites/read.ts";

/** The options that are single values. The command's options and the playground's form derive from these. */
export const classifyKeys = z.strictObject({
  thresholdDb: key(z.number().min(-GAIN_LIMIT_DB).max(GAIN_LIMIT_DB), "A link is strong from this gain up", {
    unit: "dB",
  }),
  falseAlarm: key(
    z.number().min(0).max(1).optional(),
    "The share of weak links that may be called strong; left out, the method decides",
  ),
  captureDb: key(
    z.union([z.number().min(0).max(100), z.literal(["none", "auto"])]).default("auto"),
    "A sender this far above the others is decoded in a collision",
    { unit: "dB" },
  ),
  farM: auto(z.number().min(0).max(1e9), "No device reaches two sites further apart", "m"),
  slots: auto(z.number().int().min(1).max(LIMITS.pilotSlots), "Pilot slots a frame"),
  sectors: auto(z.number().int().min(1).max(SECTORS_LIMIT), "Sectors a site"),
  accessProbability: auto(z.number().positive().max(1), "Chance that a device sends in a slot"),
  seed: key(seedKey, "For methods that draw random numbers"),
});

/** A setting that is "auto", as most are by default, is taken from the reports. */
export type ClassifySettings = z.input<typeof classifyKeys>;

export interface ClassifyOptions extends ClassifySettings {
  /** CSV with the columns frame, slot, site, sector, outcome, device, gain_db, sorted by frame. */
  reports: TextSource;
  /** As `readSites` gives them. */
  sites: readonly Site[];
  /** A name, or a scheme as in a scenario. The default is "belief". */
  method?: MethodOptions["type"] | z.input<typeof methodOptions>;
  /** What `saveMemory` gave after earlier frames of the same network. Without `bytes`, a memory that is yet to be saved. */
  memory?: { name: string; bytes?: Uint8Array };
  /** CSV with the columns frame, device, site, sector: the links that are truly strong. */
  truth?: TextSource;
  signal?: AbortSignal;
  /** Turns the `module` of a custom method into its function, where it is given by name. */
  loadModule?: Surroundings["loadModule"];
}

/** The value of a setting, unless it is to be taken from the reports. */
export function given<T>(setting: T | "auto" | undefined): T | undefined {
  return setting === "auto" ? undefined : setting;
}

const coordinate = z.number().min(-1e8).max(1e8);

/** The options that are plain data. */
const schema = classifyKeys.extend({
  sites: z
    .array(z.object({ id: z.string(), xM: coordinate, yM: coordinate }))
    .min(1)
    .max(LIMITS.sites),
  method: methodOptions,
});

/** Checks what can be checked before any file is read, and returns the method's options with their defaults. */
export function checkOptions(options: ClassifyOptions): MethodOptions {
  const {
    reports: _reports,
    truth,
    memory: _memory,
    signal: _signal,
    loadModule: _loadModule,
    method: chosen = "belief",
    ...plain
  } = options;
  const { method, sites } = parseKeys(schema, {
    ...plain,
    method: typeof chosen === "string" ? { type: chosen } : chosen,
  });
  const seen = new Set<string>();
  const repeated = sites.find(({ id }) => seen.size === seen.add(id).size);
  if (repeated) throw new InputError(`has two named ${quote(repeated.id)}; give each its own id`, "sites");
  if (options.falseAlarm !== undefined && !methods[method.type].calibrated && !truth) {
    const able = Object.entries(methods).flatMap(([name, { calibrated }]) => (calibrated ? [name] : []));
    throw new InputError(
      `the scores of ${method.type} are not probabilities, so it cannot aim at a rate. Use ${able.join(" or ")}, or leave this out.`,
      "falseAlarm",
    );
  }
  return method;
}
