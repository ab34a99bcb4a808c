import type { Result } from "../study/run.ts";
import { resultCsvPieces } from "./csv.ts";
import { figureFile } from "./draw.ts";
import { figuresOf } from "./figures.ts";
import { reportHtml } from "./html.ts";

/** The table, figures and report of a result, by file name. No name holds user text. The table comes in pieces. */
export async function reportFiles(
  result: Result,
  document: Document,
): Promise<Record<string, string | Iterable<string>>> {
  const figures = await figuresOf(result);
  return {
    "results.csv": resultCsvPieces(result),
    ...Object.fromEntries(
      figures.map((figure) => [`figures/${figure.id}.svg`, figureFile(figure, document)]),
    ),
    "report.html": reportHtml(result, figures, document),
  };
}
