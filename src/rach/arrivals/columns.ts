// Which columns may hold the times, and which holds the number of devices.
import { InputError, quote } from "../../base/errors.ts";
import { columnKey } from "../../tables/table.ts";
import { isDate, splitStamp } from "./calendar.ts";
import { UNITS, type Unit } from "./numbers.ts";
import { LONE_COLUMN, type Sheet, type TimeColumn } from "./sheet.ts";

const STEMS =
  "timestamp time datetime arrival arrival_time activation activation_time t epoch unix_time".split(" ");
const UNIT_OF_WORD = new Map(
  Object.entries(UNITS).flatMap(([unit, { words }]) => words.map((word) => [word, unit as Unit])),
);

/** The usual names of a column of times, with those first that a message gives as examples. */
export const TIME_NAMES = [
  ...new Set([
    ..."timestamp time time_s time_ms seconds".split(" "),
    ...STEMS.flatMap((stem) => [stem, ...["utc", ...UNIT_OF_WORD.keys()].map((word) => `${stem}_${word}`)]),
  ]),
];
const TIME_KEYS = new Set(TIME_NAMES.map(columnKey));

const DATE_NAMES = ["date", "day", "datum"];
const DEVICES =
  /^(n|num|number|numberof|new)?(devices|meters|ues|arrivals|activations)$|^(device|meter|ue|arrival)count$/;
/** These may count devices, or something else that a log holds for each device. */
const AMOUNT = /^(n|num|number|total|load|rate|requests|attempts)$|count|pers(ec|econd)?$|^arrivalrate/;
const IDENTITY = /id$|^(device|meter|ue|node|imsi|imei|index|no|nr)?$/;

/** The unit that ends a column's name, as in time_ms, timeMs and "Elapsed (ms)". */
export function unitOf(name: string): Unit | undefined {
  const word =
    /(?:^|[^\p{L}])(\p{L}+)[^\p{L}]*$/u.exec(name.replace(/(?<=\p{Ll})(?=\p{Lu})/gu, " "))?.[1] ?? "";
  // With nothing between them, an s is more likely a plural.
  const joined = STEMS.map((stem) => word.toLowerCase().replace(columnKey(stem), "")).find(
    (rest) => rest !== "s" && UNIT_OF_WORD.has(rest),
  );
  return UNIT_OF_WORD.get(word.toLowerCase()) ?? UNIT_OF_WORD.get(joined ?? "");
}

export function listColumns({ table }: Sheet, columns: number[], between = " or "): string {
  return columns
    .slice(0, 20)
    .map((column) => quote(table.header[column].trim()))
    .join(between);
}

function withDate({ table, rows }: Sheet, time: number): TimeColumn {
  const named = table.find(...DATE_NAMES);
  if (named !== undefined && named !== time) return { time, date: named, dateFrom: "name" };
  const date = rows[0].cells.findIndex((cell, i) => i !== time && /\D/.test(cell.trim()) && isDate(cell));
  return date < 0 ? { time } : { time, date, dateFrom: "cells" };
}

/** The columns that may hold the times, the likeliest first. There is at least one. */
export function timeColumns(sheet: Sheet): TimeColumn[] {
  const { table, rows, answers } = sheet;
  if (answers.timeColumn) {
    const names =
      table.find(answers.timeColumn) === undefined ? answers.timeColumn.split("+", 2) : [answers.timeColumn];
    const [first, second] = names.map((name) => table.need(name.trim()));
    return [second === undefined ? withDate(sheet, first) : { time: second, date: first, dateFrom: "key" }];
  }
  const all = [...table.header.keys()];
  const isStamped = (column: number): boolean => splitStamp(rows[0].cells[column].trim()) !== undefined;
  const named = all.filter((column) => {
    const name = columnKey(table.header[column]);
    if (all.length === 1) return TIME_KEYS.has(name) || table.header[0] === LONE_COLUMN;
    return TIME_KEYS.has(name) && !DEVICES.test(name);
  });
  // Numbers under a name such as "timestamp" may be a counter in any unit, so give way to a plainer column.
  const plain = named.filter((column) => isStamped(column) || unitOf(table.header[column]));
  const found =
    plain.length > 0 ? plain : all.filter((column) => named.includes(column) || isStamped(column));
  if (found.length > 0) return found.map((column) => withDate(sheet, column));
  throw new InputError(
    `${table.name}: no column holds timestamps or has a name such as time_s; ` +
      `set ${answers.keyPath("timeColumn")} to ${listColumns(sheet, all)}`,
  );
}

/** The column with the number of devices in each row, if there is one. `regular` says that the rows are at even steps. */
export function countColumn(sheet: Sheet, { time, date }: TimeColumn, regular: boolean): number | undefined {
  const { table, rows, answers } = sheet;
  if (answers.countColumn)
    return answers.countColumn === "none" ? undefined : table.need(answers.countColumn);
  const others = [...table.header.keys()].filter(
    (column) => column !== time && column !== date && rows.some((row) => row.cells[column].trim()),
  );
  const alone = others.length === 1;
  const nameOf = (column: number): string => columnKey(table.header[column]);
  const numeric = others.filter((column) => /^\s*\d/.test(rows[0].cells[column]));
  const sure = numeric.filter(
    (column) => DEVICES.test(nameOf(column)) || (alone && /^counts?$/.test(nameOf(column))),
  );
  if (sure.length === 1) return sure[0];
  const doubtful = numeric.filter(
    (column) =>
      sure.includes(column) ||
      (AMOUNT.test(nameOf(column)) && (alone || regular)) ||
      (alone && regular && !IDENTITY.test(nameOf(column))),
  );
  if (doubtful.length === 0) return undefined;
  throw new InputError(
    `${table.name}: ${listColumns(sheet, doubtful)} could be the number of devices at each time; ` +
      `set ${answers.keyPath("countColumn")} to that name, or to none if each row is one device`,
  );
}
