import type { Command } from "commander";
import type { TableSummary } from "../completion/table.ts";
import { attended, numberIn, printJson, repeated } from "./shared.ts";

interface Options {
  out: string;
  missing?: string[];
  columns?: string[];
  real?: number[];
  seed?: number;
  json?: boolean;
}

function describe(summary: TableSummary, out: string): string {
  const { rows, columns, measuredCells, filledCells, heldOutCells, rmseDb, rank, weights } = summary;
  const line = (label: string, db: number, detail = ""): string =>
    `  ${label.padEnd(13)}${db.toFixed(2).padStart(6)} dB${detail}`;
  return [
    `Filled ${filledCells} gaps from ${measuredCells} measured cells (${rows} rows, ${columns.length} columns) into ${out}`,
    `Held-out RMSE, on ${heldOutCells} measured cells:`,
    line("blend (used)", rmseDb.blend),
    line("nearest rows", rmseDb.nearestRows, `  weight ${weights.nearestRows.toFixed(2)}`),
    line("ALS", rmseDb.als, `  weight ${weights.als.toFixed(2)}, rank ${rank}`),
    line("column mean", rmseDb.columnMean),
    'This holds for gaps that are like the measured cells. Where a gap means "too weak to hear", its estimate is too high.',
  ].join("\n");
}

async function complete(path: string, { out, json, ...options }: Options): Promise<void> {
  const [{ checkDistinct, readText }, { writeWhole }, { completeTableInPieces }] = await Promise.all([
    import("../node/files.ts"),
    import("../node/write.ts"),
    import("../completion/table.ts"),
  ]);
  await checkDistinct([path, out]);
  let summary: TableSummary | undefined;
  await attended(({ signal, onProgress }) => {
    // The work runs as the file's contents, so a place that cannot be written is refused before it starts.
    async function* contents(): AsyncGenerator<string> {
      const completed = await completeTableInPieces(await readText(path), {
        ...options,
        name: path,
        signal,
        onProgress: (share) => onProgress({ share, remainingS: null }),
      });
      summary = completed.summary;
      for await (const piece of completed.pieces) {
        signal.throwIfAborted();
        yield piece;
      }
    }
    return writeWhole(out, contents());
  });
  for (const note of summary!.notes) console.error(note);
  if (json) printJson(summary);
  else console.log(describe(summary!, out));
}

export function addComplete(parent: Command): void {
  const anyNumber = numberIn(-Infinity, Infinity);
  parent
    .command("complete")
    .description("fill the gaps in a table of received power, and say how far to trust the result")
    .argument(
      "<matrix>",
      "CSV, plain or .gz: a row for each device or sample, a column for each receiver, in dB",
    )
    .requiredOption("--out <file>", "where to write the same table with its gaps filled")
    .option("--missing <value>", "a number or word that marks a gap, such as -101; may be repeated", repeated)
    .option(
      "--columns <pattern...>",
      "the columns of power, such as 'gw*' '!gw9' (default: those that look like it)",
    )
    .option(
      "--real <value>",
      "a value that looks like a marker but was measured; may be repeated",
      (text, earlier?: number[]) => [...(earlier ?? []), anyNumber(text)],
    )
    .option(
      "--seed <number>",
      "picks the held-out cells (default: 1)",
      numberIn(0, Number.MAX_SAFE_INTEGER, "whole"),
    )
    .option("--json", "print the summary as JSON")
    .action(complete);
}
