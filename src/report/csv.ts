import type { Estimate } from "../stats/moments.ts";
import type { Result } from "../study/run.ts";
import { type CsvValue, formatCsv } from "../tables/write.ts";
import { formatValue } from "./format.ts";

const COLUMNS = "scheme,metric,mean,low,high,versus,difference,difference_low,difference_high,reason".split(
  ",",
);

/** A longer value, such as the contents of a swept file, is shown as in the report. */
const MOST_CHARACTERS = 1000;

const LINES_A_PIECE = 2000;

function cellOf(value: unknown): CsvValue {
  if (typeof value !== "object" && typeof value !== "function") return value as CsvValue;
  const json = JSON.stringify(value);
  return json?.length <= MOST_CHARACTERS ? json : formatValue(value);
}

const numbersOf = (estimate?: Estimate): string =>
  `${estimate?.mean ?? ""},${estimate?.low ?? ""},${estimate?.high ?? ""}`;

/** One line for each point, scheme and metric. A value that cannot be given is an empty cell, as is `meets` where it is too close. */
export function* resultCsvPieces({ require, rows }: Result): Generator<string> {
  // Escaping takes most of the time, so each label or swept value goes through it once, and results never.
  const escaped = new Map<unknown, string>([[undefined, ""]]);
  function text(value: unknown): string {
    if (!escaped.has(value)) escaped.set(value, formatCsv([[cellOf(value)]]).slice(0, -1));
    return escaped.get(value)!;
  }

  const swept = Object.keys(rows[0].point);
  const lines = [[...swept, ...COLUMNS, ...(require ? ["meets"] : [])].map(text).join()];
  for (const { point, scheme, meets, metrics, difference } of rows) {
    const verdict = require ? `,${meets ?? ""}` : "";
    if (lines.length >= LINES_A_PIECE) yield `${lines.splice(0).join("\n")}\n`;
    const place = [...swept.map((path) => point[path]), scheme].map(text).join();
    for (const name in metrics) {
      const [own, paired] = [metrics[name], difference?.metrics[name]];
      const versus = text(paired && difference?.from);
      lines.push(
        [place, text(name), numbersOf(own), versus, numbersOf(paired), text(own.reason)].join() + verdict,
      );
    }
  }
  yield `${lines.join("\n")}\n`;
}

export const resultCsv = (result: Result): string => [...resultCsvPieces(result)].join("");
