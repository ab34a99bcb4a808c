// The tick of a log: the step to which its times were rounded. Devices that share a time were not simultaneous.
import { InputError } from "../../base/errors.ts";
import type { Sheet, Times } from "./sheet.ts";

const MICRO = 1e6;
/** Times this fine are used as they are: the procedure itself runs in subframes of 1 ms. */
const EXACT_US = 1000;
/** This many devices at one time make a burst, so that a doubtful tick matters. */
const BURST = 10;

function commonDivisor(a: number, b: number): number {
  while (b > 0) [a, b] = [b, a % b];
  return a;
}

/** The steps between times that are in order, in whole microseconds. */
function stepsUs(timesS: number[]): number[] {
  return timesS.slice(1).map((time, i) => Math.round(MICRO * (time - timesS[i])));
}

export function isRegular(timesS: number[]): boolean {
  const steps = stepsUs(timesS);
  return steps.length > 1 && steps.every((step) => step > 0 && step === steps[0]);
}

function askTick({ table, answers }: Sheet, doubt: string): never {
  throw new InputError(
    `${table.name}: ${doubt}; set ${answers.keyPath("tickS")} to the seconds over which to spread each time's devices, or to 0 to keep them as bursts`,
  );
}

/** For counts of devices: each is for an interval as long as the shortest step. */
export function intervalS(sheet: Sheet, timesS: number[]): number {
  const shortest = stepsUs(timesS).reduce(
    (least, step) => (step > 0 ? Math.min(least, step) : least),
    Infinity,
  );
  return shortest < Infinity
    ? shortest / MICRO
    : askTick(sheet, "has one time only, so the length of its interval is unknown");
}

/** For one row a device. It is 0 where no two devices share a time, since rounding has then made no bursts. */
export function tickS(sheet: Sheet, { seconds, stepS }: Times, timesS: number[]): number {
  let [distinct, together, mostTogether, gridUs] = [1, 1, 1, 0];
  for (const step of stepsUs(timesS)) {
    together = step === 0 ? together + 1 : 1;
    mostTogether = Math.max(mostTogether, together);
    distinct += Number(step > 0);
    gridUs = commonDivisor(gridUs, step);
  }
  if (mostTogether === 1) return 0;

  // The place of the last digit that any time needs.
  const commonUs = commonDivisor(gridUs, Math.round(MICRO * (Math.abs(seconds[0]) % stepS)));
  const digitUs = [MICRO * stepS, MICRO, 1e5, 1e4].find((us) => commonUs % us === 0) ?? 1;
  // A log may be coarser than its digits, as where every time ends in :00. Or its devices may wake on a schedule.
  const usualGrid = distinct > 2 && (gridUs <= MICRO || gridUs === 60 * MICRO);
  if (!usualGrid && gridUs > Math.max(MICRO, digitUs) && mostTogether >= BURST)
    askTick(
      sheet,
      `all times lie on steps of ${gridUs / MICRO} s, which could be the log's rounding or true bursts`,
    );
  const tickUs = usualGrid ? gridUs : digitUs;
  return tickUs > EXACT_US ? tickUs / MICRO : 0;
}
