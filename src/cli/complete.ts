import type { Command } from "commander";
import { type TableCompletionOptions, tableOptions } from "../completion/options.ts";
import { type TableSummary, describeCompletion } from "../completion/summary.ts";
import type { CompletedTable } from "../completion/table.ts";
import { inFlags } from "../model/flags.ts";
import { addKeyOptions, formatLines } from "./options.ts";
import { attended, printJson } from "./shared.ts";

interface Flags extends Omit<TableCompletionOptions, "chances"> {
  out: string;
  chances?: string;
  json?: boolean;
}

async function complete(
  path: string,
  { out, chances, json: _json, ...options }: Flags,
): Promise<TableSummary> {
  const [{ checkDistinct, readText }, { writeWhole }, { completeTableInPieces }] = await Promise.all([
    import("../node/files.ts"),
    import("../node/write.ts"),
    import("../completion/table.ts"),
  ]);
  await checkDistinct([path, out, chances].filter((name) => name !== undefined));
  return attended(async ({ signal, onProgress }) => {
    let completed: CompletedTable | undefined;
    // The work runs as the files' contents, so a place that cannot be written is refused before it starts.
    async function* contents(which: "pieces" | "chancePieces"): AsyncGenerator<string> {
      if (which === "pieces" && chances !== undefined) await writeWhole(chances, contents("chancePieces"));
      completed ??= await completeTableInPieces(await readText(path), {
        ...options,
        chances: chances !== undefined,
        name: path,
        signal,
        onProgress: (share) => onProgress({ share, remainingS: null }),
      });
      for await (const piece of completed[which]!) {
        signal.throwIfAborted();
        yield piece;
      }
    }
    await writeWhole(out, contents("pieces"));
    return completed!.summary;
  });
}

export function addComplete(parent: Command): void {
  const command = parent
    .command("complete")
    .description("fill the gaps in a table of received power, and say how far to trust the result")
    .argument(
      "<table>",
      "CSV, plain or .gz, in dB: a column for each receiver, or a log with a row for each reception",
    )
    .requiredOption("--out <file>", "where to write the table with its gaps filled")
    .option("--chances <file>", "where to write the chance that each receiver hears each row");
  addKeyOptions(command, tableOptions.omit({ chances: true }))
    .option("--json", "print the summary as JSON")
    .action(async (path: string, flags: Flags) => {
      const summary = await complete(path, flags).catch(inFlags);
      const { lines, notes } = describeCompletion(summary);
      const written = [flags.out, flags.chances].filter((name) => name !== undefined).join(" and ");
      if (flags.json) printJson(summary);
      else console.log(formatLines([...lines, ["written to", written]]));
      for (const note of notes) console.error(note);
    });
  // One --columns takes several patterns.
  command.options.find(({ long }) => long === "--columns")!.variadic = true;
}
