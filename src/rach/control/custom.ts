// `control: custom`: the user's function, with observations and signals as plain objects.
import * as z from "zod";
import { InputError, quote, suggest } from "../../base/errors.ts";
import type { Random } from "../../kernels/random.ts";
import { key, moduleKey } from "../../model/keys.ts";
import { isTree } from "../../model/tree.ts";
import { ACCESS_CLASSES, Observed, Seen } from "../../wasm/module.ts";
import { listValues } from "../network/parameters.ts";
import { ACTION, type Agent, type Level, type Station } from "./station.ts";
import { actionKeys } from "./ddqn/actions.ts";
import { controlSchema } from "./keys.ts";

/** One coverage level: its settings, and what was seen there since the last call. */
export interface LevelSeen extends Level {
  /** The backoff that its responses now give. */
  backoffMs: number;
  occasions: number;
  /** Preambles on which nobody was heard, those that were detected, and those that were given a grant. */
  idle: number;
  detected: number;
  granted: number;
  /** Of the Msg3s that have ended: those decoded, and the grants on which none was. */
  msg3Decoded: number;
  msg3Lost: number;
}

/** All that the base station knows. The object is reused from call to call. */
export interface CellSeen extends Omit<Station, "levels"> {
  timeMs: number;
  /** True at each multiple of `updateMs`. The barring then chosen is announced, and holds from the next. */
  atBoundary: boolean;
  levels: LevelSeen[];
  /** The barring in force. */
  barringFactor: number;
  barringTimeS: number;
  barredClasses: number[];
  /** Whatever the function wants to remember. It is empty at the start of each replication. */
  memory: Record<string, unknown>;
  /** The function's own stream, which starts afresh in each replication. */
  random: Random;
}

/** What is left out stays as it was last chosen. */
export interface Signals {
  /** One value for all levels, or one for each. */
  backoffMs?: number | readonly number[];
  barringFactor?: number;
  barringTimeS?: number;
  /** The access classes to bar, from 0 to 9. */
  barredClasses?: readonly number[];
  /** True asks for no calls at the boundaries until somebody is heard, which makes quiet hours cheap. */
  rest?: boolean;
}

export type AccessController = (seen: Readonly<CellSeen>) => Signals | void;

/** With `actions`: from the features that a DDQN sees to the index of an action. `step` counts from 0 in each replication. */
export type AccessPicker = (features: number[], info: { step: number; random: Random }) => number;

const SIGNALS = ["backoffMs", "barringFactor", "barringTimeS", "barredClasses", "rest"];
const CLASSES = [...Array(ACCESS_CLASSES).keys()];

function look(seen: CellSeen, observation: Readonly<Float64Array>, action: Int32Array): void {
  seen.timeMs = observation[Observed.timeMs];
  seen.atBoundary = observation[Observed.atBoundary] === 1;
  seen.barringFactor = observation[Observed.barringFactor];
  seen.barringTimeS = observation[Observed.barringTimeS];
  if (seen.atBoundary)
    seen.barredClasses = CLASSES.filter((c) => observation[Observed.barredClasses] & (1 << c));
  for (let i = 0, at: number = Observed.levels; i < seen.levels.length; i++, at += Seen.count) {
    const level = seen.levels[i];
    level.backoffMs = seen.backoffsMs[action[ACTION.backoffs + i]];
    level.occasions = observation[at + Seen.occasions];
    level.idle = observation[at + Seen.idle];
    level.detected = observation[at + Seen.detected];
    level.granted = observation[at + Seen.granted];
    level.msg3Decoded = observation[at + Seen.msg3Decoded];
    level.msg3Lost = observation[at + Seen.msg3Lost];
  }
}

/** Writes the signals into the action. `refuse` is told what is wrong with them. */
function obey(
  signals: unknown,
  station: Station,
  action: Int32Array,
  refuse: (problem: string) => never,
): void {
  if (signals instanceof Promise) return refuse("a promise, but a controller cannot be async");
  if (!isTree(signals))
    return refuse(`${quote(signals)}, but must return an object such as { backoffMs: 0 }, or nothing`);
  for (const name in signals)
    if (!SIGNALS.includes(name)) refuse(`the unknown signal ${quote(name)}. ${suggest(name, SIGNALS)}`);
  const { backoffMs, barringFactor, barringTimeS, barredClasses, rest } = signals as Signals;
  function indexOf(name: string, value: unknown, values: readonly number[]): number {
    const index = values.indexOf(value as number);
    return index >= 0
      ? index
      : refuse(`${name} ${quote(value)}, but this cell can signal only ${listValues(values)}`);
  }

  const levels = station.levels.length;
  if (Array.isArray(backoffMs)) {
    if (backoffMs.length !== levels)
      refuse(`${backoffMs.length} backoffs, but the cell has ${levels} levels`);
    for (let i = 0; i < levels; i++)
      action[ACTION.backoffs + i] = indexOf("backoffMs", backoffMs[i], station.backoffsMs);
  } else if (backoffMs !== undefined) {
    action.fill(indexOf("backoffMs", backoffMs, station.backoffsMs), ACTION.backoffs);
  }
  if (barringFactor !== undefined)
    action[ACTION.barringFactor] = indexOf("barringFactor", barringFactor, station.barringFactors);
  if (barringTimeS !== undefined)
    action[ACTION.barringTime] = indexOf("barringTimeS", barringTimeS, station.barringTimesS);
  if (barredClasses !== undefined) {
    if (!Array.isArray(barredClasses))
      refuse(`barredClasses ${quote(barredClasses)}, but that must be a list of classes`);
    if (barredClasses.length > 0 && station.signal !== "classes")
      refuse("barredClasses, but bars by a factor; set control.signal to classes");
    action[ACTION.barredClasses] = barredClasses.reduce(
      (bits, c) => bits | (1 << indexOf("the class", c, CLASSES)),
      0,
    );
  }
  action[ACTION.rest] = Number(rest === true);
}

/** The agent of one episode. `path` is where the control's keys stand. */
export function customAgent(
  controller: AccessController,
  station: Station,
  random: Random,
  path: string,
): Agent {
  const unseen = {
    backoffMs: 0,
    occasions: 0,
    idle: 0,
    detected: 0,
    granted: 0,
    msg3Decoded: 0,
    msg3Lost: 0,
  };
  // The function gets copies, so that nothing it does to them can change what is legal.
  const seen: CellSeen = {
    ...structuredClone(station),
    levels: station.levels.map((level) => ({ ...level, ...unseen })),
    timeMs: 0,
    atBoundary: false,
    barringFactor: 1,
    barringTimeS: 0,
    barredClasses: [],
    memory: {},
    random,
  };
  const refuse = (problem: string): never => {
    throw new InputError(`at ${seen.timeMs} ms it returned ${problem}`, `${path}.module`);
  };
  return (observation, action) => {
    look(seen, observation, action);
    obey(controller(seen) ?? {}, station, action, refuse);
  };
}

export const customSchema = controlSchema(
  "custom",
  "Your own function from what the base station sees to what it signals",
  {
    module: moduleKey<AccessController | AccessPicker>(
      "A JavaScript file whose default export is the function",
    ),
    actions: key(
      z.strictObject(actionKeys).optional(),
      "With these, the function takes a DDQN's place: at each boundary it maps the features to an action's index",
    ),
  },
);
