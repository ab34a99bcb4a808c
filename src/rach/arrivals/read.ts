// Activation times from a table with one row a device, or one row an interval with its number of devices.
// Where a file can be read in two ways, the reader asks for the key that settles it.
import { InputError } from "../../base/errors.ts";
import { LIMITS } from "../../base/limits.ts";
import type { Place } from "../../model/keys.ts";
import { parseKeys } from "../../model/parse.ts";
import { readTable } from "../../tables/read.ts";
import { isTotal } from "../../tables/table.ts";
import { splitStamp } from "./calendar.ts";
import { TIME_NAMES, countColumn, listColumns, timeColumns, unitOf } from "./columns.ts";
import { type Answers, type ArrivalLog, ORIGINS, READING_KEYS, answersSchema } from "./keys.ts";
import { readNumbers } from "./numbers.ts";
import { LONE_COLUMN, type Sheet, type TimeColumn, type Times, agree, lowest } from "./sheet.ts";
import { acrossMidnight, readDates, readStamps } from "./stamps.ts";
import { intervalS, isRegular, tickS } from "./tick.ts";

function answersAt({ path, siblings }: Place): Answers {
  const keyPath = (name: string): string => path.replace(/[^.]*$/, name);
  try {
    return { ...parseKeys(answersSchema, siblings), keyPath };
  } catch (error) {
    const { key, message } = error as InputError;
    throw new InputError(message.slice(`${key}: `.length), keyPath(key!));
  }
}

function openSheet(text: string, name: string, answers: Answers): Sheet {
  const { table, rows } = readTable(text, {
    name,
    columns: [...(answers.timeColumn?.split("+") ?? []), ...TIME_NAMES],
    headerFor: (cells) => (cells.length === 1 ? [LONE_COLUMN] : undefined),
    mostRows: LIMITS.devices,
  });
  if (rows.length === 0 || rows.length > LIMITS.devices)
    throw new InputError(
      `${name}: has ${rows.length} activation times, but must have from 1 to ${LIMITS.devices}`,
    );
  const total = rows.find(({ cells }) => cells.some(isTotal));
  if (total) table.fail(total, "is a total, not a device; remove it");
  return { table, rows, answers };
}

/** The times in a column, with its dates added where they belong to it, and the name for both. One `day` is left out. */
function readColumn(sheet: Sheet, column: TimeColumn): Times & { name: string; day?: string } {
  const { table, rows, answers } = sheet;
  const { time, date, dateFrom } = column;
  const name = table.header[time].trim();
  const stamp = splitStamp(table.text(rows[0], time));
  const times = stamp ? readStamps(sheet, time, stamp) : readNumbers(sheet, column, unitOf(name));
  const { seconds, origin } = times;
  const mayBeDated = origin === "midnight" || (origin === "unknown" && dateFrom !== "cells");
  if (date !== undefined && mayBeDated) {
    const both = `${table.header[date].trim()} + ${name}`;
    const dates = rows.map((row) => table.text(row, date));
    const oneDay = dates.every((other) => other === dates[0]);
    if (dateFrom === "key" || (dateFrom === "name" && origin === "midnight")) {
      if (oneDay) return { ...times, name: both, day: dates[0] };
      const starts = readDates(sheet, date, dates);
      return { ...times, name: both, origin: "1970", seconds: seconds.map((since, i) => since + starts[i]) };
    }
    if (!oneDay && !answers.timeColumn) {
      throw new InputError(
        `${table.name}: ${listColumns(sheet, [time])} could count from the midnight of ${listColumns(sheet, [date])}; ` +
          `set ${answers.keyPath("timeColumn")} to "${both}" if it does, or else to "${name}"`,
      );
    }
  }
  return { ...times, name, seconds: origin === "midnight" ? acrossMidnight(sheet, time, seconds) : seconds };
}

/** Reads the column of times. Of several, it must not matter which. */
function chooseColumn(sheet: Sheet): [TimeColumn, ReturnType<typeof readColumn>] {
  const [column, ...rivals] = timeColumns(sheet);
  if (rivals.length === 0) return [column, readColumn(sheet, column)];
  try {
    const times = readColumn(sheet, column);
    if (rivals.every((rival) => agree(readColumn(sheet, rival).seconds, times.seconds)))
      return [column, times];
  } catch (error) {
    // The column at fault may be one that the user does not mean.
    if (!(error instanceof InputError)) throw error;
  }
  const choices = listColumns(
    sheet,
    [column, ...rivals].map(({ time }) => time),
  );
  throw new InputError(
    `${sheet.table.name}: more than one column could hold the times; set ${sheet.answers.keyPath("timeColumn")} to ${choices}`,
  );
}

/** Times count from the earliest, to the microsecond, and are in order. */
export function readArrivals(text: string, name: string, place: Place): ArrivalLog {
  const answers = answersAt(place);
  const sheet = openSheet(text, name, answers);
  const { table, rows } = sheet;
  const [column, times] = chooseColumn(sheet);
  const earliest = lowest(times.seconds);
  const offsets = times.seconds.map((time) => Math.round(1e6 * (time - earliest)) / 1e6);
  const timesS = Array.from(offsets.toSorted());
  const given = READING_KEYS.filter((key) => answers[key] !== undefined);
  const source = {
    column: times.name,
    form: times.form,
    start: { origin: times.day ? `midnight on ${times.day}` : ORIGINS[times.origin], timeS: earliest },
    readWith: Object.fromEntries(given.map((key) => [key, answers[key]])),
  };

  const counted = countColumn(sheet, column, isRegular(timesS));
  if (counted === undefined)
    return { ...source, tickS: answers.tickS ?? tickS(sheet, times, timesS), timesS };
  const counts = rows.map((row) =>
    /^[1-9]\d{0,2}\.\d{3}$/.test(table.text(row, counted))
      ? table.reject(row, counted, "seems to have a thousands separator; write the number without one")
      : table.whole(row, counted, 0, LIMITS.devices),
  );
  return {
    ...source,
    countColumn: table.header[counted].trim(),
    tickS: answers.tickS ?? intervalS(sheet, timesS),
    timesS,
    counts: [...rows.keys()].sort((a, b) => offsets[a] - offsets[b]).map((row) => counts[row]),
  };
}
