// Columns of timestamps, times of day and dates.
import type { TableRow } from "../../tables/read.ts";
import {
  DATE_ORDERS,
  type Stamp,
  isDate,
  readDate,
  readMinute,
  remembering,
  splitStamp,
} from "./calendar.ts";
import { DAY_S, type Sheet, type Times, agree } from "./sheet.ts";

/** The Unix time at which each row's date begins. The order of day and month is asked only if it matters. */
export function readDates({ table, rows, answers }: Sheet, column: number, dates: string[]): Float64Array {
  const distinct = [...new Set(dates)];
  const rowWith = (date: string): TableRow => rows[dates.indexOf(date)];
  const orders = answers.dateOrder ? [answers.dateOrder] : DATE_ORDERS;
  const readings = orders.map((order) => {
    const starts = new Float64Array(distinct.length);
    const fault = distinct.findIndex((date, i) => Number.isNaN((starts[i] = readDate(date, order))));
    return { order, starts, fault };
  });
  const sound = readings.filter(({ fault }) => fault < 0);
  if (sound.length === 0) {
    const date = distinct[Math.max(...readings.map(({ fault }) => fault))];
    const problem = isDate(date)
      ? `its day and month are not in the order of ${answers.dateOrder ? answers.keyPath("dateOrder") : "the dates above"}`
      : "there is no such date, or a part of it is missing; write it like 2025-01-31";
    table.reject(rowWith(date), column, problem);
  }
  if (!sound.every(({ starts }) => agree(starts, sound[0].starts))) {
    const choices = sound.map(({ order }) => order).join(" or ");
    const question = `the order of day, month and year changes the result; set ${answers.keyPath("dateOrder")} to ${choices}`;
    table.reject(rowWith(distinct[1]), column, question);
  }
  const startOf = new Map(distinct.map((date, i) => [date, sound[0].starts[i]]));
  return Float64Array.from(dates, (date) => startOf.get(date)!);
}

/** Times of day with no date. Those that all lie within three hours of midnight are taken to cross it. */
export function acrossMidnight({ table, rows }: Sheet, column: number, seconds: Float64Array): Float64Array {
  const nearMidnight = seconds.every((time) => time < DAY_S / 8 || time > DAY_S - DAY_S / 8);
  if (nearMidnight) return seconds.map((time) => (time < DAY_S / 2 ? time + DAY_S : time));
  const back = seconds.findIndex((time, i) => time < seconds[i - 1] - DAY_S / 2);
  if (back < 0) return seconds;
  const problem =
    "could be on the day after the row above; add a column of dates or, if all are on one day, sort the rows";
  return table.reject(rows[back], column, problem);
}

function formOf({ date, zone }: Stamp): string {
  const zoned = zone === "UTC" ? "with a zone" : zone ? `in ${zone}` : "without a zone";
  return `${date ? "a timestamp" : "a time of day"} ${zoned}`;
}

/** Reads a column whose first cell is `first`. Times of day count from midnight. */
export function readStamps(sheet: Sheet, column: number, first: Stamp): Times {
  const { table, rows } = sheet;
  const minuteOf = remembering(readMinute);
  const dates: string[] = [];
  let stepS = 60;
  const clock = Float64Array.from(rows, (row) => {
    const stamp = splitStamp(table.text(row, column));
    if (!stamp || !stamp.date !== !first.date || stamp.zone !== first.zone)
      return table.reject(row, column, `line ${rows[0].line} has ${formOf(first)}; write all times alike`);
    // Rows of one day share one string.
    dates.push(stamp.date === dates.at(-1) ? dates.at(-1)! : stamp.date);
    if (stamp.seconds !== undefined) stepS = 1;
    const minute = minuteOf(stamp.minute);
    if (Number.isNaN(minute)) table.reject(row, column, "there is no such time of day");
    return minute + (stamp.seconds ?? 0);
  });
  if (!first.date) return { seconds: clock, origin: "midnight", form: "times of day", stepS };
  const seconds = readDates(sheet, column, dates).map((start, i) => start + clock[i]);
  return { seconds, origin: "1970", form: "timestamps", stepS };
}
