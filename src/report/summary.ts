// A result as a table of text, before it is laid out for a terminal or a page.
import type { Model, Row } from "../model/model.ts";
import { displayOf, formatEstimate, formatPoint, formatValue } from "./format.ts";

export interface Summary {
  header: string[];
  body: string[][];
  /** Each once, with the rows that it concerns unless it concerns them all. */
  notes: string[];
}

const MOST_NOTES = 12;

function notesOf(rows: Row[], model: Model, metrics: string[]): string[] {
  const concerned = new Map<string, Row[]>();
  for (const row of rows) {
    const reasons = metrics.flatMap((name) => {
      const reason = row.metrics[name]?.reason;
      return reason ? [`${model.metrics[name].label} has no value: ${reason.replace(/\.$/, "")}.`] : [];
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

/** The given metrics, by default the headline ones, with the paired difference in the first of them. */
export function summarise(rows: Row[], model: Model, chosen?: string[]): Summary {
  const headline = Object.keys(model.metrics).filter((name) => model.metrics[name].headline);
  const metrics = (chosen ?? headline).filter((name) => rows.some((row) => name in row.metrics));
  const displays = metrics.map((name) => displayOf(name, model.metrics[name]));
  const swept = Object.keys(rows[0].point);
  const differs = (name: string): boolean => rows.some((row) => row.difference?.metrics[name]?.mean);
  const compared = metrics.findIndex(differs);
  const reference = rows.find((row) => row.difference)?.difference?.from;

  const header = [...swept, "scheme", ...displays.map(({ title }) => title)];
  if (compared >= 0) header.splice(swept.length + compared + 2, 0, `vs ${reference}`);
  const body = rows.map((row) => {
    const cells = metrics.map((name, i) => formatEstimate(row.metrics[name], displays[i].scale));
    if (compared >= 0) {
      const difference = row.difference?.metrics[metrics[compared]];
      cells.splice(
        compared + 1,
        0,
        difference ? formatEstimate(difference, displays[compared].scale, true) : "",
      );
    }
    return [...swept.map((path) => formatValue(row.point[path])), row.scheme, ...cells];
  });
  return { header, body, notes: notesOf(rows, model, metrics) };
}
