// Dates and times of day as people write them. Luxon does the parsing, once for each different date and minute.
import { DateTime } from "luxon";
import type { Answers } from "./keys.ts";

const IN_UTC = { zone: "utc", locale: "en-US" };

function parsersOf(...formats: string[]): (text: string) => number {
  const parsers = formats.map((format) => DateTime.buildFormatParser(format, IN_UTC));
  return (text) => {
    for (const parser of parsers) {
      const time = DateTime.fromFormatParser(text, parser, IN_UTC);
      if (time.isValid) return time.toSeconds();
    }
    return NaN;
  };
}

/** A reader that keeps its answers, since a log repeats few dates and minutes many times. */
export function remembering(read: (text: string) => number): (text: string) => number {
  const known = new Map<string, number>();
  return (text) => known.get(text) ?? known.set(text, read(text)).get(text)!;
}

const PLAIN_DATES = ["yyyy M d", "yyyyMMdd", "d MMM yy", "d MMMM yy", "MMM d yy", "MMMM d yy", "yyyy MMM d"];

type DateOrder = NonNullable<Answers["dateOrder"]>;

/** In parsing, yy takes two digits or four. */
const DATES = {
  dayFirst: parsersOf(...PLAIN_DATES, "d M yy"),
  monthFirst: parsersOf(...PLAIN_DATES, "M d yy"),
  yearFirst: parsersOf(...PLAIN_DATES, "yy M d"),
};

export const DATE_ORDERS = Object.keys(DATES) as DateOrder[];

/** The Unix time at which a date begins, or NaN. A weekday before it is passed over. */
export function readDate(text: string, order: DateOrder): number {
  const fields = text.replace(/^(mon|tue|wed|thu|fri|sat|sun)[a-z]*/i, "").split(/[-/.,\s]+/);
  return DATES[order](fields.filter(Boolean).join(" "));
}

export const isDate = (text: string): boolean =>
  DATE_ORDERS.some((order) => !Number.isNaN(readDate(text, order)));

const onFirstDay = parsersOf(
  ...["H:mm", "h:mma"].flatMap((clock) => ["", "ZZ", "ZZZ"].map((zone) => `yyyy ${clock}${zone}`)),
);

/** Seconds from midnight in UTC to a minute such as 20:15, 8:15PM or 20:15+01:00, or NaN. */
export const readMinute = (text: string): number => onFirstDay(`1970 ${text}`);

/** A timestamp in pieces. The seconds are apart from the minute, as Luxon would cut them to milliseconds. */
export interface Stamp {
  /** Empty for a time of day. */
  date: string;
  minute: string;
  seconds: number | undefined;
  /** "UTC" for any offset from it, else the zone's name, or empty. */
  zone: string;
}

const STAMP =
  /^(?:(.{6,40}?)[T\s,_:]+)??(\d\d?:\d\d)(?::((?:[0-5]\d|60)(?:[.,]\d+)?))?\s*([AP]M\b)?\s*([A-Z]{1,5})?\s*([+-]\d\d?(?::?\d\d)?)?( \d{4})?$/i;
const COMPACT = /^((?:19|20)\d\d-?\d\d-?\d\d)[T _-]?(\d\d)(\d\d)(\d\d)?(?!\d)/;

/** The pieces of a timestamp or a time of day; undefined for any other text. */
export function splitStamp(text: string): Stamp | undefined {
  const spelt = text.includes(":")
    ? text
    : text.replace(
        COMPACT,
        (_, date, hour, minute, second) => `${date} ${hour}:${minute}${second ? `:${second}` : ""}`,
      );
  const match = STAMP.exec(spelt);
  if (!match) return undefined;
  const [, date = "", clock, seconds, half = "", name = "", offset = "", year = ""] = match;
  return {
    date: date + year,
    minute: clock + half + offset,
    seconds: seconds === undefined ? undefined : Number(seconds.replace(",", ".")),
    zone: offset || /^(Z|UTC|GMT)$/i.test(name) ? "UTC" : name,
  };
}
