import type { Command } from "commander";
import { formatValidation } from "../report/validation.ts";
import { withWorkers } from "../node/workers.ts";
import { attended, printJson } from "./shared.ts";
import { workersOption } from "./workers.ts";

export function addValidate(parent: Command): void {
  parent
    .command("validate")
    .description("print our results beside published ones")
    .addOption(workersOption())
    .option("--json", "print the checks as JSON")
    .action(async (options: { workers?: number; json?: boolean }) => {
      const { validate } = await import("../validation/validate.ts");
      const result = await attended((watch) =>
        withWorkers(options.workers, (executor) => validate({ ...watch, executor })),
      );
      if (options.json) printJson(result);
      else process.stdout.write(formatValidation(result.rows));
      if (result.rows.some(({ pass }) => !pass)) process.exitCode = 1;
    });
}
