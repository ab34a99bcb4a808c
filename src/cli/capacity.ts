import type { Command } from "commander";
import { loadScenario } from "../node/scenario.ts";
import { withWorkers } from "../node/workers.ts";
import type { CapacityOptions } from "../capacity/capacity.ts";
import { attended, numberIn, printJson, repeated, takingScenario } from "./shared.ts";
import { workersOption } from "./workers.ts";

type Options = CapacityOptions & { set?: string[]; workers?: number; json?: boolean };

export function addCapacity(parent: Command): void {
  const anyNumber = numberIn(-Infinity, Infinity);
  takingScenario(
    parent.command("capacity").description("find the largest value of a key that meets your requirements"),
  )
    .requiredOption("--vary <path>", "the numeric key to search, such as traffic.devices")
    .requiredOption(
      "--require <test>",
      "such as 'successProbability>=0.99', in quotes; may be repeated",
      repeated,
    )
    .option("--min <number>", "the low end of the search (default: chosen from the scenario)", anyNumber)
    .option("--max <number>", "the high end of the search (default: chosen from the scenario)", anyNumber)
    .option("--smallest", "find the smallest value instead")
    .option(
      "--max-replications <count>",
      "the most at one value (default: 8 times the scenario's, or what a rare share needs)",
      anyNumber,
    )
    .addOption(workersOption())
    .option("--json", "print the result as JSON")
    .action(async (source: string, { set, workers, json, ...question }: Options) => {
      const { capacity } = await import("../capacity/capacity.ts");
      const scenario = await loadScenario(source, set);
      const result = await attended((watch) =>
        withWorkers(workers, (executor) => capacity(scenario, { ...question, ...watch, executor })),
      );
      if (json) printJson(result);
      else process.stdout.write((await import("../report/capacity.ts")).formatCapacity(result));
    });
}
