import type { Command } from "commander";
import { loadModule, loadScenario } from "../node/scenario.ts";
import { formatResult } from "../report/terminal.ts";
import { run } from "../study/run.ts";
import { thisThread } from "../study/work/scheduler.ts";
import { attended, printJson, takingScenario } from "./shared.ts";

export function addRun(parent: Command): void {
  takingScenario(parent.command("run").description("run a scenario and print its result"))
    .option("--json", "print the whole result as JSON")
    .action(async (source: string, options: { set?: string[]; json?: boolean }) => {
      const scenario = await loadScenario(source, options.set);
      const result = await attended((watch) =>
        run(scenario, { ...watch, executor: () => thisThread(loadModule) }),
      );
      if (options.json) printJson(result);
      else process.stdout.write(formatResult(result));
    });
}
