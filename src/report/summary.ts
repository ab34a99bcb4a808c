// A result as a table of text, before it is laid out for a terminal or a page.
import { type Metrics, splitMetric } from "../model/metrics.ts";
import type { Row } from "../model/model.ts";
import type { Result } from "../study/run.ts";
import { displayOf, formatEstimate, formatPoint, formatValue, hasIntervals } from "./format.ts";

export interface Summary {
  header: string[];
  body: string[][];
  /** Each once, with the rows that it concerns unless it concerns them all. */
  notes: string[];
}

const MOST_NOTES = 12;

export const verdictOf = ({ meets }: Pick<Row, "meets">): string =>
  meets === null ? "too close" : meets ? "yes" : "NO";

function notesOf(rows: Row[], metrics: Metrics, names: string[]): string[] {
  const concerned = new Map<string, Row[]>();
  for (const row of rows) {
    const reasons = names.flatMap((name) => {
      const reason = row.metrics[name]?.reason;
      return reason ? [`${metrics[name].label} has no value: ${reason.replace(/\.$/, "")}.`] : [];
    });
    for (const note of new Set([...(row.notes ?? []), ...reasons])) {
      if (!concerned.has(note)) concerned.set(note, []);
      concerned.get(note)!.push(row);
    }
  }
  const notes = [...concerned].slice(0, MOST_NOTES).map(([note, some]) => {
    if (some.length === rows.length) return note;
    const distinct = (of: Row[], name: (row: Row) => string): string[] => [...new Set(of.map(name))];
    const [schemes, points] = [(row: Row) => row.scheme, (row: Row) => formatPoint(row.point)].map((name) => {
      const names = distinct(some, name);
      return names.length === distinct(rows, name).length ? [] : names;
    });
    const where =
      points.length > 2 ? `at ${points.length} points` : points.map((point) => `at ${point}`).join(" and ");
    return `${[schemes.join(", "), where].filter(Boolean).join(" ") || "Some rows"}: ${note}`;
  });
  const more = concerned.size - notes.length;
  return more > 0 ? [...notes, `${more} more notes are in the rows of the JSON result.`] : notes;
}

/**
 * The chosen metrics, by default the headline ones, with the paired difference in the first of them. Where a metric is
 * chosen both for the whole cell and for a part of its devices, that part gets a line under each row.
 * `firstLines` gives the line of `body` on which each row begins.
 */
export function summarise(
  rows: Row[],
  metrics: Metrics,
  chosen?: string[],
): Summary & { firstLines: number[] } {
  const wanted = (chosen ?? Object.keys(metrics).filter((name) => metrics[name].headline)).filter((name) =>
    rows.some((row) => name in row.metrics),
  );
  const isUnder = (name: string): boolean => name.includes(".") && wanted.includes(splitMetric(name)[1]);
  const parts = [...new Set(wanted.filter(isUnder).map((name) => splitMetric(name)[0]))];
  const names = wanted.filter((name) => !isUnder(name));
  const displays = names.map((name) => displayOf(name, metrics[name]));
  const swept = Object.keys(rows[0].point);
  const differs = (name: string): boolean => rows.some((row) => row.difference?.metrics[name]?.mean);
  const compared = names.findIndex(differs);
  const reference = rows.find((row) => row.difference)?.difference?.from;

  function cellsOf({ metrics: own, difference }: Row, prefix: string): string[] {
    const cells = names.map((name, i) =>
      prefix && !(prefix + name in own) ? "" : formatEstimate(own[prefix + name], displays[i].scale),
    );
    if (compared < 0) return cells;
    const paired = difference?.metrics[prefix + names[compared]];
    return cells.toSpliced(
      compared + 1,
      0,
      paired ? formatEstimate(paired, displays[compared].scale, true) : "",
    );
  }

  const verdict = (text: string): string[] => (rows[0].meets === undefined ? [] : [text]);
  const titles = displays.map(({ title }) => title);
  if (compared >= 0) titles.splice(compared + 1, 0, `vs ${reference}`);
  const body: string[][] = [];
  const firstLines = rows.map((row) => {
    const point = swept.map((path) => formatValue(row.point[path]));
    const line = body.push([...point, row.scheme, ...verdict(verdictOf(row)), ...cellsOf(row, "")]) - 1;
    for (const part of parts.filter((part) => names.some((name) => `${part}.${name}` in row.metrics)))
      body.push([...swept.map(() => ""), `· ${part}`, ...verdict(""), ...cellsOf(row, `${part}.`)]);
    return line;
  });
  const header = [...swept, "scheme", ...verdict("meets"), ...titles];
  return { header, body, firstLines, notes: notesOf(rows, metrics, wanted) };
}

/** How many rows meet a result's requirements, as a sentence; empty if it has none. */
export function formatVerdicts({ require, rows }: Result): string {
  if (!require) return "";
  const [failing, close, meeting] = [false, null, true].map(
    (verdict) => rows.filter(({ meets }) => meets === verdict).length,
  );
  const advice = hasIntervals(rows)
    ? "; more replications may settle them"
    : ", as one replication gives no interval";
  const counts = `${meeting} met, ${failing} failed, ${close} too close to call${close > 0 ? advice : ""}`;
  return `Required: ${require.join(" and ")}. Rows, worst first: ${counts}.`;
}
