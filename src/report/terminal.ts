import { metricsOfResult } from "../model/metrics.ts";
import { modelNamed } from "../study/models.ts";
import type { Result } from "../study/run.ts";
import { withRequired } from "../study/verdicts.ts";
import { formatValue, hasIntervals } from "./format.ts";
import { formatVerdicts, summarise } from "./summary.ts";

/** Columns aligned on the left, under a rule. */
export function formatColumns(header: string[], body: string[][]): string {
  const widths = header.map((title, i) =>
    body.reduce((width, cells) => Math.max(width, cells[i].length), title.length),
  );
  const line = (cells: string[]): string =>
    cells
      .map((cell, i) => cell.padEnd(widths[i]))
      .join("  ")
      .trimEnd();
  return [header, widths.map((width) => "-".repeat(width)), ...body].map(line).join("\n");
}

/** The derived values that all rows agree on. */
function sharedUsed({ rows }: Result): string[] {
  const shared = Object.entries(rows[0].used ?? {}).filter(([name, value]) =>
    rows.every((row) => row.used?.[name] === value),
  );
  return shared.map(([name, value]) => `${name} = ${formatValue(value)}`);
}

/** Of rows that are sorted worst first, more than this would only push the worst off the screen. */
const MOST_JUDGED_ROWS = 100;

/** A result as `rachlab run` prints it. */
export function formatResult(result: Result): string {
  const { scenario, rows } = result;
  const model = modelNamed(scenario.model);
  const shown = result.require ? rows.slice(0, MOST_JUDGED_ROWS) : rows;
  const { header, body, notes } = summarise(shown, withRequired(metricsOfResult(model, result), result));
  const varying = [rows[0].point, ...((scenario.cases as object[] | undefined) ?? [])];
  const fixed = ["replications", "seed"].filter((name) => !varying.some((values) => name in values));
  const title = [
    model.title,
    ...fixed.map((name) => `${name} ${formatValue(scenario[name])}`),
    hasIntervals(rows) ? "95% intervals" : "no intervals",
  ].join(", ");
  const used = sharedUsed(result);
  const cut = `These are the first ${shown.length} of ${rows.length} rows; --json and --out give them all.`;
  const footer = [
    ...(result.require ? [formatVerdicts(result)] : []),
    ...(shown.length < rows.length ? [cut] : []),
    ...(used.length > 0 ? [`Used: ${used.join(", ")}`] : []),
    ...notes.map((note) => `Note: ${note}`),
  ];
  return `${[title, formatColumns(header, body), footer.join("\n")].filter(Boolean).join("\n\n")}\n`;
}
