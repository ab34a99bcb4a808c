// Columns of times that are plain numbers. Their unit comes from a key, from the column's name, or from their size.
import { isDate } from "./calendar.ts";
import type { Answers } from "./keys.ts";
import {
  DAY_S,
  LONE_COLUMN,
  type Sheet,
  type TimeColumn,
  type Times,
  agree,
  highest,
  lowest,
} from "./sheet.ts";

export type Unit = NonNullable<Answers["timeUnit"]>;

/** What each unit is called, and the words for it that may end a column's name. */
export const UNITS: Record<Unit, { form: string; words: string[]; seconds: number }> = {
  s: { form: "seconds", words: ["s", "sec", "secs", "second", "seconds"], seconds: 1 },
  ms: { form: "milliseconds", words: ["ms", "msec", "millis", "milliseconds"], seconds: 1e-3 },
  us: { form: "microseconds", words: ["us", "µs", "μs", "usec", "microseconds"], seconds: 1e-6 },
  ns: { form: "nanoseconds", words: ["ns", "nanoseconds"], seconds: 1e-9 },
  min: { form: "minutes", words: ["min", "minute", "minutes"], seconds: 60 },
  h: { form: "hours", words: ["h", "hour", "hours"], seconds: 3600 },
  days: { form: "days", words: ["days"], seconds: DAY_S },
  hhmmss: { form: "the digits of a clock", words: ["hhmmss"], seconds: 1 },
  hhmm: { form: "the digits of a clock", words: ["hhmm"], seconds: 60 },
};

/** Unix time in seconds from 2001 to 2096, and the size that no time in seconds has. */
const UNIX_S = { first: 1e9, last: 4e9, tooLarge: 1e11 };
/** Spreadsheets count days from 1900. These are the years 2000 to 2064, and a log of at most a year. */
const SERIAL_DAYS = { first: 36_526, last: 60_000, span: 366 };

/** Seconds from midnight for clock digits such as 85958.5, or NaN if no clock shows them. */
function fromDigits(digits: number): number {
  const [hours, minutes, seconds] = [Math.floor(digits / 1e4), Math.floor(digits / 100) % 100, digits % 100];
  return digits >= 0 && hours < 24 && minutes < 60 && seconds < 60
    ? 3600 * hours + 60 * minutes + seconds
    : NaN;
}

function inSeconds(values: Float64Array, unit: Unit): Float64Array {
  if (unit === "hhmmss" || unit === "hhmm")
    return values.map((value) => fromDigits(unit === "hhmm" ? 100 * value : value));
  const seconds = values.map((value) => value * UNITS[unit].seconds);
  if (unit !== "days") return seconds;
  // A second is no round part of a day: six decimals miss it by up to 0.043 s.
  const perS = seconds.every((time) => Math.abs(time - Math.round(time)) < 0.05) ? 1 : 1000;
  return seconds.map((time) => Math.round(perS * time) / perS);
}

/**
 * Whether numbers with no sure name look like a rate or a count for each interval. Times are in order, or else
 * shuffled from about 0 on; a rate goes up and down, and does so smoothly, far from 0 or in repeated whole numbers.
 */
function looksLikeRates(values: Float64Array): boolean {
  const [low, high] = [lowest(values), highest(values)];
  const mean = values.reduce((sum, value) => sum + value) / values.length;
  const travel = values.reduce((sum, value, i) => (i > 0 ? sum + Math.abs(value - values[i - 1]) : 0), 0);
  if (high >= UNIX_S.first || travel <= 1.2 * (high - low)) return false;
  // In a shuffled list, a step is about 1.4 times the distance from the mean.
  const smooth = travel < 0.7 * values.reduce((sum, value) => sum + Math.abs(value - mean), 0);
  const repeated = values.every(Number.isInteger) && new Set(values).size < values.length;
  return smooth || repeated || low > high - low;
}

/** The unit of numbers that come with none: seconds, unless they show another or leave room for doubt. */
function findUnit(
  { table, rows, answers }: Sheet,
  { time, dateFrom }: TimeColumn,
  values: Float64Array,
): Unit {
  const [low, high] = [lowest(values), highest(values)];
  const ask = (doubt: string, choices: string): never =>
    table.reject(rows[0], time, `${doubt}; set ${answers.keyPath("timeUnit")} to ${choices}`);
  const isUnixIn = (unit: Unit): boolean =>
    low * UNITS[unit].seconds >= UNIX_S.first && high * UNITS[unit].seconds <= UNIX_S.last;
  const unix = (["s", "ms", "us", "ns"] as const).find(isUnixIn);
  if (unix) return unix;
  if (Math.max(-low, high) > UNIX_S.tooLarge) ask("is too large for seconds", "ms, us or ns");
  const mayBeRates =
    table.header[time] === LONE_COLUMN || /^(arrivals|activations)$/i.test(table.header[time].trim());
  if (mayBeRates && looksLikeRates(values)) {
    ask(
      "the numbers go up and down like rates or counts, which need the two columns time_s and devices",
      "s if they are times in seconds",
    );
  }
  const serial = low > SERIAL_DAYS.first && high < Math.min(SERIAL_DAYS.last, low + SERIAL_DAYS.span);
  const clock = inSeconds(values, "hhmmss");
  if (!clock.some(Number.isNaN)) {
    const dated = dateFrom === "key" || dateFrom === "name";
    const padded = (digits: RegExp): boolean => rows.some((row) => digits.test(table.text(row, time)));
    if (padded(/^0\d{5}\b/) || (dated && high >= 1e4)) return "hhmmss";
    if (high < 2400 && (padded(/^0\d{3}$/) || (dated && low >= 100)))
      ask("could be the digits of a clock", "hhmm, hhmmss or s");
    if (low >= 1e4 && !agree(clock, values)) ask("could be the digits of a clock", "hhmmss or s");
  }
  if (serial) ask("could be a spreadsheet's count of days", "days or s");
  if (low >= 0 && high < 1 && low < high) ask("could be a spreadsheet's fraction of a day", "days or s");
  return "s";
}

function whyNoTime(text: string): string {
  if (/^\d\d?:\d\d[.,]\d+$/.test(text))
    return "a spreadsheet has cut it to minutes and seconds; save the column in the format hh:mm:ss.000";
  if (isDate(text)) return "has no time of day";
  return "must be a number or a time such as 2025-01-31 08:00:00.250, written as in the other rows";
}

/** `named` is the unit in the column's name, if it has one. */
export function readNumbers(sheet: Sheet, column: TimeColumn, named: Unit | undefined): Times {
  const { table, rows, answers } = sheet;
  const { time } = column;
  const values = Float64Array.from(rows, (row) => {
    const value = table.maybeNumber(row, time);
    return Number.isNaN(value) ? table.reject(row, time, whyNoTime(table.text(row, time))) : value;
  });
  const unit = answers.timeUnit ?? named ?? findUnit(sheet, column, values);
  const { form, seconds: unitS } = UNITS[unit];
  const seconds = inSeconds(values, unit);
  const fault = seconds.findIndex((value) => !(Math.abs(value) <= UNIX_S.tooLarge));
  if (fault >= 0)
    table.reject(rows[fault], time, `cannot be ${form}; give its unit in ${answers.keyPath("timeUnit")}`);
  // A spreadsheet shows a long number as 1.73831E+12, and saves what it shows.
  const isRounded = (value: number): boolean => value >= UNIX_S.first && Math.round(value) % 1000 === 0;
  if (answers.tickS === undefined && rows.length > 1 && seconds.every(isRounded)) {
    const problem =
      "its last digits are lost, as when a spreadsheet rounds a long number; export the times again, as text or as timestamps";
    table.reject(rows[0], time, `${problem}. If they are exact, set ${answers.keyPath("tickS")} to 0`);
  }
  const origin = unit.startsWith("hhmm") ? "midnight" : seconds[0] >= UNIX_S.first ? "1970" : "unknown";
  return { seconds, origin, form, stepS: unit === "days" ? 1 : Math.max(1, unitS) };
}
