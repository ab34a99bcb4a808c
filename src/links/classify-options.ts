import * as z from "zod";
import { InputError, quote } from "../base/errors.ts";
import { LIMITS } from "../base/limits.ts";
import type { Surroundings } from "../model/context.ts";
import { seedKey } from "../model/keys.ts";
import { parseKeys } from "../model/parse.ts";
import type { TextSource } from "./files/columns.ts";
import { type MethodOptions, methodOptions, methods } from "./classifiers/methods.ts";
import { GAIN_LIMIT_DB, SECTORS_LIMIT } from "./files/report-rows.ts";
import type { Site } from "./sites.ts";

export interface ClassifyOptions {
  /** CSV with the columns frame, slot, site, sector, outcome, device, gain_db, sorted by frame. */
  reports: TextSource;
  /** As `readSites` gives them. */
  sites: readonly Site[];
  /** Γ: a link is strong from this gain up. */
  thresholdDb: number;
  /** A name, or a scheme as in a scenario. The default is "belief". */
  method?: MethodOptions["type"] | z.input<typeof methodOptions>;
  /** The share of weak links that may be called strong. Left out, each method has a threshold of its own. */
  falseAlarm?: number;
  /** These four are taken from the reports where left out. */
  farM?: number;
  slots?: number;
  sectors?: number;
  accessProbability?: number;
  /** What `saveMemory` gave after earlier frames of the same network. */
  memory?: { name: string; bytes: Uint8Array };
  /** CSV with the columns frame, device, site, sector: the links that are truly strong. */
  truth?: TextSource;
  /** For methods that draw random numbers. */
  seed?: number;
  signal?: AbortSignal;
  /** Turns the `module` of a custom method into its function, where it is given by name. */
  loadModule?: Surroundings["loadModule"];
}

const coordinate = z.number().min(-1e8).max(1e8);

/** The options that are plain data. */
const schema = z.strictObject({
  thresholdDb: z.number().min(-GAIN_LIMIT_DB).max(GAIN_LIMIT_DB),
  falseAlarm: z.number().min(0).max(1).optional(),
  farM: z.number().min(0).max(1e9).optional(),
  slots: z.number().int().min(1).max(LIMITS.pilotSlots).optional(),
  sectors: z.number().int().min(1).max(SECTORS_LIMIT).optional(),
  accessProbability: z.number().positive().max(1).optional(),
  seed: seedKey,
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
    method: given = "belief",
    ...plain
  } = options;
  const { method, sites } = parseKeys(schema, {
    ...plain,
    method: typeof given === "string" ? { type: given } : given,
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
