// An NB-IoT FDD cell: a pool for each coverage level, on one carrier.
import { InputError } from "../../base/errors.ts";
import { log2, toDb } from "../../wasm/math.ts";
import type { CellLayout, Pool } from "../pools.ts";
import { MOST_LEVELS, THRESHOLDS } from "./parameters.ts";
import type { NbiotSettings, Network } from "./settings.ts";

/** Neither the response window nor the contention timer lasts for longer. */
const LONGEST_TIMER_MS = 10_240;
/** A preamble pauses for this long after 64 repetitions. From 64 on, its window opens this late too. */
const GAP_MS = 40;
const WINDOW_DELAY_MS = 3;
const LEAST_SEARCH_PERIOD_MS = 4;
const TONES = 12;
/** A tone of 15 kHz is as wide as this many subcarriers of a preamble. */
const SUBCARRIERS_IN_TONE = 4;
/** The shortest period of SIB14-NB. */
const BITMAP_PERIOD_MS = 640;

type Refuse = (name: string, problem: string) => never;

/** Where some preambles are kept for single-tone devices, the others use only the rest. */
function contendedPreambles(settings: NbiotSettings, level: number, refuse: Refuse): number {
  const subcarriers = settings["nprach-NumSubcarriers"][level];
  const open = settings["nprach-NumCBRA-StartSubcarriers"][level] ?? subcarriers;
  if (open > subcarriers) {
    refuse(
      "nprach-NumCBRA-StartSubcarriers",
      `is ${open}, but must be at most nprach-NumSubcarriers, ${subcarriers}`,
    );
  }
  const singleTone = Math.floor(settings["nprach-SubcarrierMSG3-RangeStart"][level] * open + 1e-9);
  if (singleTone === 0 || singleTone === open) return open;
  return settings.multiTone ? open - singleTone : singleTone;
}

function poolAt(settings: NbiotSettings, level: number, refuse: Refuse): Pool {
  const thresholdDbm = settings[THRESHOLDS].at(level);
  const periodMs = settings["nprach-Periodicity"][level];
  const firstMs = settings["nprach-StartTime"][level];
  const repetitions = settings.numRepetitionsPerPreambleAttempt[level];
  const repetitionUs = settings["nprach-CP-Length"] < 100 ? 5600 : 6400;
  const preambleMs = Math.ceil((repetitions * repetitionUs) / 1000) + (repetitions > 64 ? GAP_MS : 0);
  const searchSubframes = settings["npdcch-NumRepetitions-RA"][level];
  const searchPeriodMs = searchSubframes * settings["npdcch-StartSF-CSS-RA"][level];
  if (firstMs >= periodMs) {
    refuse("nprach-StartTime", `is ${firstMs} ms, but must be less than nprach-Periodicity, ${periodMs} ms`);
  }
  if (preambleMs > periodMs) {
    refuse(
      "numRepetitionsPerPreambleAttempt",
      `makes a preamble of ${preambleMs} ms, which is longer than nprach-Periodicity, ${periodMs} ms`,
    );
  }
  if (searchPeriodMs < LEAST_SEARCH_PERIOD_MS) {
    refuse(
      "npdcch-StartSF-CSS-RA",
      `times npdcch-NumRepetitions-RA is ${searchPeriodMs} ms, but must be at least ${LEAST_SEARCH_PERIOD_MS}`,
    );
  }

  const inMs = (periods: number[]): number => Math.min(LONGEST_TIMER_MS, periods[level] * searchPeriodMs);
  const preambles = contendedPreambles(settings, level, refuse);
  return {
    firstMs,
    periodMs,
    occasionsPerPeriod: 1,
    preambles,
    preambleMs,
    windowOpensMs: preambleMs + (repetitions >= 64 ? GAP_MS : WINDOW_DELAY_MS),
    windowMs: inMs(settings["ra-ResponseWindowSize"]),
    contentionTimerMs: inMs(settings["mac-ContentionResolutionTimer"]),
    missesToMoveUp: thresholdDbm === undefined ? 0 : settings.maxNumPreambleAttemptCE[level],
    grants: preambles,
    mostLossDb: settings["nrs-Power"] - (thresholdDbm ?? -Infinity),
    sensitivityDbm: settings.sensitivityDbm - settings.repetitionGainDb * log2(repetitions),
    // Above level 0, a device always sends at full power.
    firstTargetDbm: level > 0 ? Infinity : settings.preambleInitialReceivedTargetPower - toDb(repetitions),
    link: {
      searchPeriodMs,
      searchOffsetMs: Math.floor(settings["npdcch-Offset-RA"][level] * searchPeriodMs),
      searchSubframes,
      controlSubframes: Math.ceil(settings.controlShare * searchSubframes),
      grantSubframes: settings.grantSubframes[level],
      msg4Subframes: settings.msg4Subframes[level],
      msg3Ms: settings.msg3Ms[level],
    },
  };
}

export function nbiotCell(settings: NbiotSettings, pathOf: Network["pathOf"]): CellLayout {
  const thresholds = settings[THRESHOLDS];
  if (thresholds.length >= MOST_LEVELS || thresholds[1] >= thresholds[0]) {
    throw new InputError(
      `is ${thresholds.join(", ")} dBm, but must have at most two entries, the second below the first`,
      pathOf(THRESHOLDS),
    );
  }
  const pools = Array.from({ length: thresholds.length + 1 }, (_, level) =>
    poolAt(settings, level, (name, problem) => {
      throw new InputError(`at level ${level} ${problem}`, pathOf(name));
    }),
  );
  const preambleTones = pools.reduce(
    (sum, { preambleMs, periodMs }, level) =>
      sum + ((settings["nprach-NumSubcarriers"][level] / SUBCARRIERS_IN_TONE) * preambleMs) / periodMs,
    0,
  );
  const msg3Tones = settings.msg3Tones ?? Math.floor(TONES - preambleTones + 1e-9);
  if (msg3Tones < 1) {
    const problem = `leaves no room for Msg3: the preambles take ${Math.round((100 * preambleTones) / TONES)}% of the uplink`;
    throw new InputError(problem, pathOf("nprach-Periodicity"));
  }
  return {
    pools,
    maxTransmissions: settings["preambleTransMax-CE"],
    t300Ms: settings.t300,
    fading: { rampingStepDb: settings.powerRampingStep, coverageChance: settings.coverageChance },
    carrier: { grantsPerResponse: settings.responseGrants, msg3Tones },
    bitmapPeriodMs: BITMAP_PERIOD_MS,
  };
}
