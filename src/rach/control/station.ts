// What a base station knows of its own cell, and the layout of what it signals. The module's `Observed` is that of what
// it sees. A controller is given these and nothing else: no scenario, no traffic and no backlog.
import { ACCESS_CLASSES } from "../../wasm/module.ts";
import { carrierRoomOf, hearingOf } from "../load.ts";
import { BACKOFFS_MS, BARRING_FACTORS, BARRING_TIMES_S } from "../network/parameters.ts";
import type { Plan } from "../plan.ts";

/** How a cell bars: by LTE's factor and time, or by a bitmap of access classes. */
export type BarringSignal = "factor" | "classes";

/** One coverage level's settings. LTE and the TR's cell have one level. */
export interface Level {
  /** What each occasion offers. */
  preambles: number;
  grants: number;
  /** In NB-IoT: the connections at each occasion for which the carrier has room, if no other level uses it. Else infinite. */
  carrierRoom: number;
  /** The mean time between occasions. */
  occasionMs: number;
  /** From the start of an occasion to the end of its response window. */
  windowEndMs: number;
  contentionTimerMs: number;
}

export interface Station {
  levels: Level[];
  lateCollisions: boolean;
  /** The number of beams, or 0 without a beam receiver. */
  beams: number;
  /** The chance that a device in coverage is heard at its second transmission. */
  hearing: number;
  maxTransmissions: number;
  /** Infinite where attempts have no timer. */
  t300Ms: number;
  /** T3411, after which a failed attempt is made again. Infinite where devices give up. */
  retryAfterMs: number;
  signal: BarringSignal;
  /** The barring can change at each multiple of this. What is chosen at one such boundary holds from the next. */
  updateMs: number;
  /** The values that it can signal, rising. With classes, the only factor is 1, which bars nobody. */
  backoffsMs: readonly number[];
  barringFactors: readonly number[];
  barringTimesS: readonly number[];
}

/** The quickest that a cell can change this signal, or undefined if it has no such signal. */
export const leastUpdateMs = (plan: Plan, signal: BarringSignal): number | undefined =>
  signal === "factor" ? plan.factorPeriodMs : plan.bitmapPeriodMs;

export function stationOf(
  plan: Plan,
  keys: { signal: BarringSignal | "auto"; updateMs: number | "auto" },
): Station {
  const signal = keys.signal !== "auto" ? keys.signal : plan.factorPeriodMs ? "factor" : "classes";
  return {
    levels: plan.pools.map((pool) => ({
      preambles: pool.preambles,
      grants: pool.grants,
      carrierRoom: carrierRoomOf(plan, pool),
      occasionMs: pool.periodMs / pool.occasionsPerPeriod,
      windowEndMs: pool.windowOpensMs + pool.windowMs,
      contentionTimerMs: pool.contentionTimerMs,
    })),
    lateCollisions: plan.lateCollisions,
    beams: plan.beams,
    hearing: hearingOf(plan, [2]),
    maxTransmissions: plan.maxTransmissions,
    t300Ms: plan.t300Ms,
    retryAfterMs: 1000 * (plan.retry?.afterS ?? Infinity),
    signal,
    updateMs: keys.updateMs === "auto" ? leastUpdateMs(plan, signal)! : keys.updateMs,
    backoffsMs: BACKOFFS_MS[plan.standard],
    barringFactors: signal === "factor" ? BARRING_FACTORS : [1],
    barringTimesS: signal === "factor" ? BARRING_TIMES_S : BARRING_TIMES_S.slice(0, 1),
  };
}

/** Where each choice stands in an action. The first two index the station's lists, and so do the backoffs, one a level. */
export const ACTION = {
  barringFactor: 0,
  barringTime: 1,
  barredClasses: 2,
  /** 1 skips the boundaries until somebody is heard, once the barring chosen is in force. */
  rest: 3,
  backoffs: 4,
} as const;

export function choicesOf({ levels, signal, backoffsMs, barringFactors, barringTimesS }: Station): number[] {
  const bitmaps = signal === "classes" ? 1 << ACCESS_CLASSES : 1;
  return [barringFactors.length, barringTimesS.length, bitmaps, 2, ...levels.map(() => backoffsMs.length)];
}

/** The action that repeats a scheme's own barring and backoff. */
export function standingAction(station: Station, { barring, backoffMs }: Plan): Int32Array {
  const { factor, timeS } = barring.type === "fixed" ? barring : { factor: 1, timeS: BARRING_TIMES_S[0] };
  const action = new Int32Array(ACTION.backoffs + station.levels.length).fill(
    station.backoffsMs.indexOf(backoffMs),
  );
  action.set([station.barringFactors.indexOf(factor), station.barringTimesS.indexOf(timeS), 0, 0]);
  return action;
}

/** Steers one episode. It reads each observation, and changes the action, which it finds as it last left it. */
export type Agent = (observation: Readonly<Float64Array>, action: Int32Array) => void;
