// Activation times from a table: one row a device.
import { InputError } from "../base/errors.ts";
import { LIMITS } from "../base/limits.ts";
import { type Table, type TableRow, readTable } from "../tables/read.ts";

const STEMS = ["arrival", "arrival_time", "activation", "activation_time", "timestamp", "time", "t"];
const IN_MILLISECONDS = STEMS.map((stem) => `${stem}_ms`);
const WITHOUT_UNIT = [...STEMS, ...STEMS.map((stem) => `${stem}_utc`), "datetime"];
const IN_SECONDS = [
  ...["_s", "_sec", "_seconds"].flatMap((unit) => STEMS.map((stem) => stem + unit)),
  "seconds",
  ...WITHOUT_UNIT,
];

const TOTAL = /^\s*((grand |sub)?totals?|sum):?\s*$/i;
/** Spreadsheets count days from 1900. These are the years 2000 to 2064, and a log of at most a year. */
const SERIAL_DAYS = { first: 36_526, last: 60_000, span: 366 };

/** Unix time stays below this until the year 5138; in milliseconds it has been above since 1973. */
const LARGEST_S = 1e11;

const TIMESTAMP =
  /^(\d{4})[-/](\d\d)[-/](\d\d)[T ]+(\d\d?):([0-5]\d)(?::([0-5]\d|60)(?:[.,](\d+))?)? ?(Z|UTC|GMT|([+-])([01]\d)(?::?([0-5]\d))?)?$/i;

const FORMS = { number: "a number", local: "a timestamp without a zone", zoned: "a timestamp with a zone" };

/** The time in a cell, in seconds, and the form in which it is written. */
function readTime(table: Table, row: TableRow, column: number, unitS: number): [number, keyof typeof FORMS] {
  const stamp = TIMESTAMP.exec(table.text(row, column));
  if (!stamp) {
    const seconds = table.maybeNumber(row, column) * unitS;
    if (Math.abs(seconds) <= LARGEST_S) return [seconds, "number"];
    const problem = Number.isNaN(seconds)
      ? "must be a number of seconds or an ISO timestamp such as 2025-01-31T08:00:00.250Z"
      : "is too large for seconds; if these are milliseconds, name the column time_ms";
    return table.reject(row, column, problem);
  }
  const [year, month, day, hour, minute] = stamp.slice(1, 6).map(Number);
  const [second = 0, fraction = 0, zone, sign, zoneHours = 0, zoneMinutes = 0] = stamp.slice(6);
  const date = new Date(Date.UTC(year, month - 1, day, hour, minute));
  if (date.getUTCMonth() !== month - 1 || date.getUTCDate() !== day) {
    table.reject(row, column, "there is no such date or hour");
  }
  const offsetS = (sign === "-" ? -60 : 60) * (60 * Number(zoneHours) + Number(zoneMinutes));
  return [date.getTime() / 1000 - offsetS + Number(`${second}.${fraction}`), zone ? "zoned" : "local"];
}

/** Seconds from the earliest activation, in order, to the microsecond. */
export function readArrivals(text: string, name: string): number[] {
  const columns = [...IN_SECONDS, ...IN_MILLISECONDS];
  const { table, rows } = readTable(text, {
    name,
    columns: [...new Set(["time_s", "timestamp", "time_ms", ...columns])],
    loneColumn: "time",
    mostRows: LIMITS.devices,
  });
  if (rows.length === 0 || rows.length > LIMITS.devices) {
    throw new InputError(
      `${name}: has ${rows.length} activation times, but must have from 1 to ${LIMITS.devices}`,
    );
  }
  const column = table.need(...columns);
  const unitS = table.find(...IN_SECONDS) === column ? 1 : 0.001;
  const [, firstForm] = readTime(table, rows[0], column, unitS);
  const times = Float64Array.from(rows, (row) => {
    if (row.cells.some((cell) => TOTAL.test(cell))) table.fail(row, "is a total, not a device; remove it");
    const [seconds, form] = readTime(table, row, column, unitS);
    if (form === firstForm) return seconds;
    return table.reject(row, column, `line ${rows[0].line} has ${FORMS[firstForm]}; write all times alike`);
  }).sort();
  const couldBeDays =
    times[0] > SERIAL_DAYS.first && times.at(-1)! < Math.min(SERIAL_DAYS.last, times[0] + SERIAL_DAYS.span);
  if (couldBeDays && table.find(...WITHOUT_UNIT) === column) {
    const problem =
      "could be a spreadsheet's count of days: save it as ISO timestamps or, if it is seconds, name the column time_s";
    table.reject(rows[0], column, problem);
  }
  return Array.from(times, (seconds) => Math.round(1e6 * (seconds - times[0])) / 1e6);
}
