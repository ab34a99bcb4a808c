// A result as a table of text, before it is laid out for a terminal or a page.
import { type Metrics, splitMetric } from "../model/metrics.ts";
import type { Row } from "../model/model.ts";
import type { Estimate } from "../stats/moments.ts";
import type { Result } from "../study/run.ts";
import { displayOf, formatEstimate, formatValue, hasIntervals } from "./format.ts";
import { notesOf } from "./notes.ts";

export interface Summary {
  header: string[];
  body: string[][];
  /** Each once, with the rows that it concerns unless it concerns them all. */
  notes: string[];
}

export type Better = "lower" | "higher";

export const verdictOf = ({ meets }: Pick<Row, "meets">): string =>
  meets === null ? "too close" : meets ? "yes" : "NO";

/** The scheme with the best mean, and those whose intervals overlap its own. */
export function leadersOf(estimates: Map<string, Estimate | undefined>, better: Better): string[] {
  const sign = better === "higher" ? 1 : -1;
  const known = [...estimates].filter(
    (entry): entry is [string, Estimate] => typeof entry[1]?.mean === "number",
  );
  if (known.length < 2) return [];
  const [[, best]] = known.toSorted((a, b) => sign * (b[1].mean! - a[1].mean!));
  const ends = ({ mean, low, high }: Estimate): number[] => [sign * (low ?? mean!), sign * (high ?? mean!)];
  return known
    .filter(([, each]) => Math.max(...ends(each)) >= Math.min(...ends(best)))
    .map(([label]) => label);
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

/** "3 met, 1 failed, 0 too close to call" */
export function countVerdicts(rows: Row[]): string {
  const [failing, close, meeting] = [false, null, true].map(
    (verdict) => rows.filter(({ meets }) => meets === verdict).length,
  );
  const advice = hasIntervals(rows)
    ? "; more replications may settle them"
    : ", as one replication gives no interval";
  return `${meeting} met, ${failing} failed, ${close} too close to call${close > 0 ? advice : ""}`;
}

/** How many rows meet a result's requirements, as a sentence; empty if it has none. */
export const formatVerdicts = ({ require, rows }: Result): string =>
  require ? `Required: ${require.join(" and ")}. Rows, worst first: ${countVerdicts(rows)}.` : "";
