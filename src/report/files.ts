import type { Result } from "../study/run.ts";
import { resultCsvPieces } from "./csv.ts";
import { figureFile } from "./draw.ts";
import { figureSetsOf, listOf } from "./figures.ts";
import { reportHtml } from "./html.ts";

/** The table, figures and report of a result, by file name. No name holds user text. The table comes in pieces. */
export async function reportFiles(
  result: Result,
  document: Document,
): Promise<Record<string, string | Iterable<string>>> {
  const sets = await figureSetsOf(result);
  return {
    "results.csv": resultCsvPieces(result),
    ...Object.fromEntries(
      listOf(sets).map((figure) => [`figures/${figure.id}.svg`, figureFile(figure, document)]),
    ),
    "report.html": reportHtml(result, sets, document),
  };
}
