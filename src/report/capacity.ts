import type { CapacityResult, CapacityRow } from "../capacity/capacity.ts";
import { metricsNamed } from "../model/metrics.ts";
import { modelNamed } from "../study/models.ts";
import { formatValue } from "./format.ts";
import { summarise } from "./summary.ts";
import { formatColumns } from "./terminal.ts";

function formatAnswer({ status, at, range: [min, max] }: CapacityRow, smallest: boolean): string {
  if (status === "none") return `none (nearest: ${formatValue(at)})`;
  if (at !== (smallest ? min : max)) return formatValue(at);
  return `${formatValue(at)} (${status === "all" ? "all qualify" : "end of range"})`;
}

/** A result as `rachlab capacity` prints it. */
export function formatCapacity({ model, vary, require, smallest, rows }: CapacityResult): string {
  const names = [...new Set(rows.flatMap(({ metrics }) => Object.keys(metrics)))];
  const { header, body, firstLines, notes } = summarise(rows, metricsNamed(modelNamed(model), names), names);
  const rowOn = new Map(firstLines.map((line, i) => [line, rows[i]]));
  const column = Object.keys(rows[0].point).length + 1;
  const table = formatColumns(
    [...header.toSpliced(column, 0, vary), "Replications"],
    body.map((cells, line) => {
      const row = rowOn.get(line);
      return [
        ...cells.toSpliced(column, 0, row ? formatAnswer(row, smallest) : ""),
        String(row?.replications ?? ""),
      ];
    }),
  );
  const [min, max] = [Math.min, Math.max].map((end) =>
    formatValue(end(...new Set(rows.flatMap(({ range }) => range)))),
  );
  const standard = rows.find((row) => row.standard)?.standard;
  const title = [
    `${smallest ? "Smallest" : "Largest"} ${vary} with ${require.join(" and ")}`,
    `Searched ${standard ? `the standard's values of ${standard} ` : ""}from ${min} to ${max}, and judged by the safe end of each 95% interval`,
  ];
  return `${[title.join("\n"), table, notes.map((note) => `Note: ${note}`).join("\n")].filter(Boolean).join("\n\n")}\n`;
}
