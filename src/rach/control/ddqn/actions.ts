// The few settings among which a learner picks at each boundary.
import * as z from "zod";
import { InputError } from "../../../base/errors.ts";
import { key } from "../../../model/keys.ts";
import { listValues } from "../../network/parameters.ts";
import type { Station } from "../station.ts";

const MOST_VALUES = 32;

const list = (description: string, unit?: string) =>
  key(
    z.union([z.array(z.number().min(0).max(1e6)).min(1).max(MOST_VALUES), z.literal("auto")]).default("auto"),
    description,
    { unit },
  );

/** There is an action for each backoff with each barring. */
export const actionKeys = {
  backoffsMs: list(
    "The backoffs to pick from; auto is 120 and 960, or in NB-IoT 1,024, 4,096 and 8,192",
    "ms",
  ),
  barringFactors: list(
    "The factors to pick from, each with the shortest barring time; auto is 1, 0.7, 0.4 and 0.15",
  ),
  rotationsMs: list(
    "With classes: the turns to pick from, where 0 bars nobody; auto is 0, 2,560, 5,120 and 10,240",
    "ms",
  ),
};

export type ActionKeys = z.output<z.ZodObject<typeof actionKeys>>;

/** As a policy stores it. With a turn above 0, one class is let in at a time, as under `rotating`. */
export type Action = [backoffMs: number, barringFactor: number, rotateMs: number];

/** Each station keeps those that it can signal. */
const USUAL_BACKOFFS_MS = [120, 960, 1024, 4096, 8192];
const USUAL_FACTORS = [1, 0.7, 0.4, 0.15];
const USUAL_ROTATIONS_MS = [0, 2560, 5120, 10_240];

/** The key whose value in this action the station cannot signal, if any, and why. */
export function misfitOf(
  [backoffMs, factor, rotateMs]: number[],
  station: Station,
): [key: string, problem: string] | undefined {
  const { backoffsMs, barringFactors, signal, updateMs } = station;
  const only = "but this cell can signal only";
  if (!backoffsMs.includes(backoffMs))
    return ["backoffsMs", `has a backoff of ${backoffMs} ms, ${only} ${listValues(backoffsMs)}`];
  if (signal === "classes" && factor !== 1)
    return ["barringFactors", `has a barring factor of ${factor}, but this cell bars by classes`];
  if (!barringFactors.includes(factor))
    return ["barringFactors", `has a barring factor of ${factor}, ${only} ${listValues(barringFactors)}`];
  if (signal === "factor" && rotateMs !== 0)
    return ["rotationsMs", `has a turn of ${rotateMs} ms, but this cell bars by a factor`];
  if (rotateMs % updateMs === 0) return undefined;
  return [
    "rotationsMs",
    `has a turn of ${rotateMs} ms, but the classes change only in steps of ${updateMs} ms`,
  ];
}

/** By backoff, and then by barring. `path` is where the keys stand. */
export function actionsOf(keys: ActionKeys, station: Station, path: string): Action[] {
  const { backoffsMs, barringFactors, signal, updateMs } = station;
  const turnsMs = new Set(USUAL_ROTATIONS_MS.map((rotateMs) => updateMs * Math.ceil(rotateMs / updateMs)));
  const usual = {
    backoffsMs: USUAL_BACKOFFS_MS.filter((backoffMs) => backoffsMs.includes(backoffMs)),
    barringFactors: USUAL_FACTORS.filter((factor) => barringFactors.includes(factor)),
    rotationsMs: signal === "classes" ? [...turnsMs] : [0],
  };
  const valuesOf = (name: keyof ActionKeys): number[] => (keys[name] === "auto" ? usual[name] : keys[name]);
  const actions = valuesOf("backoffsMs").flatMap((backoffMs) =>
    valuesOf("barringFactors").flatMap((factor) =>
      valuesOf("rotationsMs").map((rotateMs): Action => [backoffMs, factor, rotateMs]),
    ),
  );
  const misfit = actions.map((action) => misfitOf(action, station)).find(Boolean);
  if (misfit) throw new InputError(misfit[1], `${path}.${misfit[0]}`);
  return actions;
}
