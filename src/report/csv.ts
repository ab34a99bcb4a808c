import type { Result } from "../study/run.ts";
import { type Cell, formatCsv } from "../tables/write.ts";

function cellOf(value: unknown): Cell {
  return typeof value === "object" || typeof value === "function" ? JSON.stringify(value) : (value as Cell);
}

/** One line for each point, scheme and metric. A value that cannot be given is an empty cell. */
export function resultCsv({ rows }: Result): string {
  const swept = Object.keys(rows[0].point);
  const header = [
    ...swept,
    "scheme",
    "metric",
    "mean",
    "low",
    "high",
    "versus",
    "difference",
    "difference_low",
    "difference_high",
    "reason",
  ];
  const lines = rows.flatMap(({ point, scheme, metrics, difference }) =>
    Object.entries(metrics).map(([name, { mean, low, high, reason }]) => {
      const paired = difference?.metrics[name];
      const place = swept.map((path) => cellOf(point[path]));
      return [
        ...place,
        scheme,
        name,
        mean,
        low,
        high,
        paired && difference.from,
        paired?.mean,
        paired?.low,
        paired?.high,
        reason,
      ];
    }),
  );
  return formatCsv([header, ...lines]);
}
