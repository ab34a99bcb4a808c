import { type Command, Option } from "commander";
import type { TuneOptions } from "../capacity/tune/tune.ts";
import { loadScenario } from "../node/scenario.ts";
import { withWorkers } from "../node/workers.ts";
import { attended, numberIn, printJson, repeated, takingScenario } from "./shared.ts";
import { workersOption } from "./workers.ts";

type Options = TuneOptions & { set?: string[]; workers?: number; json?: boolean };

async function run(source: string, { set, workers, json, ...question }: Options): Promise<void> {
  const [{ tune }, { commandOf, formatTune }] = await Promise.all([
    import("../capacity/tune/tune.ts"),
    import("../report/tune.ts"),
  ]);
  const scenario = await loadScenario(source, set);
  const result = await attended((watch) =>
    withWorkers(workers, (executor) => tune(scenario, { ...question, ...watch, executor })),
  );
  const rows = result.rows.map((row) =>
    row.values ? { ...row, command: commandOf(result, row, source, set) } : row,
  );
  if (json) printJson({ ...result, rows });
  else process.stdout.write(formatTune({ ...result, rows }));
}

export function addTune(parent: Command): void {
  takingScenario(
    parent.command("tune").description("find the best values of several keys under your requirements"),
  )
    .requiredOption(
      "--vary <path[=list]>",
      "a key to search, such as rach.backoffMs=20,240,960; without a list, the standard's values; may be repeated",
      repeated,
    )
    .option("--require <test>", "such as 'successProbability>=0.99', in quotes; may be repeated", repeated)
    .option("--minimise <metric>", "the metric to make least, such as meanDelayMs")
    .option("--maximise [metric]", "the metric to make greatest; alone, it turns --minimise round")
    .addOption(new Option("--minimize <metric>").hideHelp())
    .addOption(new Option("--maximize [metric]").hideHelp())
    .option(
      "--max-replications <count>",
      "the most at one setting (default: 8 times the scenario's, or what a rare share needs)",
      numberIn(-Infinity, Infinity),
    )
    .addOption(workersOption())
    .option("--json", "print the result as JSON")
    .action(run);
}
