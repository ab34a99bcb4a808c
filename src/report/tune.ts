import type { TuneResult, TuneRow } from "../capacity/tune/tune.ts";
import { metricsNamed } from "../model/metrics.ts";
import { modelNamed } from "../study/models.ts";
import { withRequired } from "../study/verdicts.ts";
import { displayOf, formatEstimate, formatPoint, formatValue } from "./format.ts";
import { verdictOf } from "./summary.ts";
import { formatColumns } from "./terminal.ts";

/** A word that a POSIX shell passes on unchanged. */
const shellWord = (word: string): string =>
  /^[\w.,:/@+-][\w.,:/@+=-]*$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;

/** The command that runs a row's setting, given the scenario's `source` and the user's own `settings`. */
export function commandOf(
  { require }: TuneResult,
  { set }: TuneRow,
  source: string,
  settings: readonly string[] = [],
): string {
  const options = [
    ...[...settings, ...set].flatMap((setting) => ["--set", setting]),
    ...require.flatMap((text) => ["--require", text]),
  ];
  return ["rachlab", "run", source.startsWith("-") ? `./${source}` : source, ...options]
    .map(shellWord)
    .join(" ");
}

function formatRow(result: TuneResult, row: TuneRow & { command?: string }): string {
  const { point, scheme, status, present, names, settings, replications, command } = row;
  const where = [scheme, formatPoint(point)].filter(Boolean).join(", ");
  const notes = row.notes.map((note) => `Note: ${note}`);
  if (status === "unused") return [`${where}: not tuned`, ...notes].join("\n");

  const keys = Object.entries(row.values ?? row.nearest!).map(([path, value]) => [
    names[path] ? `${names[path]} (${path})` : path,
    present.values[path] === null ? "not set" : formatValue(present.values[path]),
    formatValue(value),
  ]);
  const metrics = withRequired(metricsNamed(modelNamed(result.model), Object.keys(row.metrics)), result);
  const shown = Object.keys(metrics).filter((name) => metrics[name].headline || name === result.metric);
  const figures = shown.map((name) => {
    const { title, scale } = displayOf(name, metrics[name]);
    return [title, formatEstimate(present.metrics[name], scale), formatEstimate(row.metrics[name], scale)];
  });
  const verdicts =
    result.require.length > 0
      ? [["Meets the requirements", verdictOf(present), row.values ? "yes" : "not shown"]]
      : [];
  const table = formatColumns(
    ["Setting", "Present", row.values ? "Best" : "Nearest"],
    [...keys, ["", "", ""], ...figures, ...verdicts],
  );
  const fewer =
    present.replications < replications ? ` (${present.replications} for the present setting)` : "";
  const heading = `${where}: ${row.values ? "the best" : "none"} of ${settings.all} settings${row.values ? "" : " found to qualify"}, after trying ${settings.tried}. Figures are from ${replications} fresh replications${fewer}, with 95% intervals.`;
  return [heading, table, command && `To run it:\n  ${command}`, notes.join("\n")]
    .filter(Boolean)
    .join("\n\n");
}

/** A result as `rachlab tune` prints it. */
export function formatTune(result: TuneResult): string {
  const { metric, maximise, require, rows } = result;
  const title = `${maximise ? "Greatest" : "Least"} ${metric}${require.length > 0 ? ` with ${require.join(" and ")}` : ""}`;
  return `${[title, ...rows.map((row) => formatRow(result, row))].join("\n\n")}\n`;
}
