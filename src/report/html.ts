// The self-contained report. It is built as elements, never as markup, so that users' text stays text.
import type { Figure } from "../model/figure.ts";
import { metricsOfResult } from "../model/metrics.ts";
import { modelNamed } from "../study/models.ts";
import type { Result } from "../study/run.ts";
import { formatScenario } from "../study/scenario/template.ts";
import { withRequired } from "../study/verdicts.ts";
import { drawFigure } from "./draw.ts";
import { displayOf, formatPoint, formatValue, hasIntervals } from "./format.ts";
import { formatVerdicts, summarise } from "./summary.ts";

const STYLE = `
body { font: 15px/1.5 system-ui, sans-serif; color: #1a1a1a; background: white; max-width: 70rem; margin: 2rem auto; padding: 0 1rem; }
h1 { margin-bottom: 0; } h2 { margin-top: 2.5rem; border-bottom: 1px solid #ccc; }
.wide { overflow-x: auto; } table { border-collapse: collapse; font-size: 14px; font-variant-numeric: tabular-nums; }
th, td { text-align: left; vertical-align: top; padding: 0.25rem 1.2rem 0.25rem 0; border-bottom: 1px solid #e4e4e4; }
.numbers td { white-space: nowrap; }
.figures { display: grid; grid-template-columns: repeat(auto-fill, minmax(min(30rem, 100%), 1fr)); gap: 2rem; }
figure { margin: 0; break-inside: avoid; } figcaption { font-size: 14px; }
pre { background: #f5f5f5; padding: 1rem; font-size: 13px; white-space: pre-wrap; }`;

/** A browser slows to a halt on much longer tables. */
const MOST_ROWS = 500;
const MOST_LISTED = 200;

/** A scenario without the bulk of the files that it holds. */
function abridged(value: unknown): unknown {
  if (typeof value === "function") return "(a function)";
  if (typeof value === "string" && value.length > 10 * MOST_LISTED) return "(in result.json)";
  if (typeof value !== "object" || value === null) return value;
  if (Array.isArray(value))
    return value.length > MOST_LISTED ? `(${value.length} entries, in result.json)` : value.map(abridged);
  return Object.fromEntries(Object.entries(value).map(([name, child]) => [name, abridged(child)]));
}

function makersOf(document: Document) {
  function element(tagAndClass: string, ...children: (Node | string)[]): HTMLElement {
    const [tag, className] = tagAndClass.split(".");
    const made = document.createElement(tag);
    if (className) made.className = className;
    made.append(...children);
    return made;
  }
  function table(tag: string, header: string[], body: string[][]): HTMLElement {
    const line = (cell: string, texts: string[]): HTMLElement =>
      element("tr", ...texts.map((text) => element(cell, text)));
    return element(
      "div.wide",
      element(
        tag,
        element("thead", line("th", header)),
        element("tbody", ...body.map((texts) => line("td", texts))),
      ),
    );
  }

  return { element, table };
}

/** The table of a result with its notes, as a part of someone else's page. */
export function headlineTable(result: Result, document: Document): string {
  const { element, table } = makersOf(document);
  const rows = result.rows.slice(0, MOST_ROWS);
  const metrics = withRequired(metricsOfResult(modelNamed(result.scenario.model), result), result);
  const { header, body, notes } = summarise(rows, metrics);
  const lines = [
    ...(result.require ? [formatVerdicts(result)] : []),
    ...(rows.length < result.rows.length
      ? [`These are the first ${rows.length} of ${result.rows.length} rows.`]
      : []),
    ...notes,
  ];
  return element("div", table("table", header, body), ...lines.map((line) => element("p", line))).outerHTML;
}

export function reportHtml(result: Result, figures: Figure[], document: Document): string {
  const model = modelNamed(result.scenario.model);
  const { element, table } = makersOf(document);
  const rows = result.rows.slice(0, MOST_ROWS);
  const metrics = withRequired(metricsOfResult(model, result), result);
  const [headline, whole] = [summarise(rows, metrics), summarise(rows, metrics, Object.keys(metrics))];
  const used = [...new Set(rows.flatMap((row) => Object.keys(row.used ?? {})))];
  const usedLines = rows.map((row) => [
    [row.scheme, formatPoint(row.point)].filter(Boolean).join(", "),
    ...used.map((name) => formatValue(row.used?.[name] ?? "")),
  ]);
  const definitions = Object.entries(metrics)
    .filter(([name]) => !name.includes("."))
    .map(([name, metric]) => [name, displayOf(name, metric).title, metric.definition]);
  const cut =
    rows.length < result.rows.length
      ? ` The tables show the first ${rows.length} of ${result.rows.length} rows; results.csv has them all.`
      : "";

  const body = element(
    "body",
    element("h1", model.title),
    element(
      "p",
      `Made by rachlab ${result.version}. ${hasIntervals(result.rows) ? "Intervals are 95% intervals over replications" : "One replication gives no intervals"}. A difference is paired: both schemes met the same devices.${cut}`,
    ),
    element("h2", "Results"),
    ...(result.require ? [element("p", formatVerdicts(result))] : []),
    table("table.numbers", headline.header, headline.body),
    element("ul", ...whole.notes.map((note) => element("li", note))),
    element("h2", "Figures"),
    element(
      "div.figures",
      ...figures.map((figure) =>
        element(
          "figure",
          element("figcaption", element("b", `${figure.title}. `), figure.caption ?? ""),
          drawFigure(figure, { document, width: 560 }),
        ),
      ),
    ),
    element("h2", "All metrics"),
    table("table.numbers", whole.header, whole.body),
    ...(used.length > 0
      ? [element("h2", "Derived values"), table("table.numbers", ["row", ...used], usedLines)]
      : []),
    element("h2", "Definitions"),
    table("table", ["metric", "shown as", "definition"], definitions),
    element("h2", "Scenario"),
    element("pre", formatScenario(abridged(result.scenario) as Result["scenario"])),
  );
  const head = `<meta charset="utf-8"><meta name="viewport" content="width=device-width"><title>rachlab report</title><style>${STYLE}</style>`;
  return `<!doctype html>\n<html lang="en"><head>${head}</head>${body.outerHTML}</html>\n`;
}
