import type { Command } from "commander";
import { loadScenario } from "../node/scenario.ts";
import { withWorkers } from "../node/workers.ts";
import { formatResult } from "../report/terminal.ts";
import { run } from "../study/run.ts";
import { attended, printJson, takingScenario } from "./shared.ts";
import { workersOption } from "./workers.ts";

export function addRun(parent: Command): void {
  takingScenario(parent.command("run").description("run a scenario and print its result"))
    .addOption(workersOption())
    .option("--json", "print the whole result as JSON")
    .action(async (source: string, options: { set?: string[]; workers?: number; json?: boolean }) => {
      const scenario = await loadScenario(source, options.set);
      const result = await attended((watch) =>
        withWorkers(options.workers, (executor) => run(scenario, { ...watch, executor })),
      );
      if (options.json) printJson(result);
      else process.stdout.write(formatResult(result));
    });
}
