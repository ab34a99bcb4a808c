import { once } from "node:events";
import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Command } from "commander";
import { InputError } from "../base/errors.ts";
import { VERSION } from "../base/version.ts";
import { resultJson } from "../node/result-json.ts";
import type { SlurmOptions } from "../node/slurm/index.ts";
import { type StudyOptions, runStudy } from "../node/study.ts";
import { formatResult } from "../report/terminal.ts";
import { attended, repeated, takingScenario } from "./shared.ts";
import { workersOption } from "./workers.ts";

type Options = StudyOptions & SlurmOptions & { json?: boolean };

async function run(
  source: string,
  { set, require, workers, out, json, slurm, ...forSlurm }: Options,
): Promise<void> {
  const [stray] = Object.keys(forSlurm);
  if (stray && !slurm) throw new InputError(`--${stray} has a meaning only with --slurm`);
  const onNote = console.error;
  const result = await attended((watch) =>
    runStudy(source, {
      ...watch,
      set,
      require,
      workers,
      out,
      onNote,
      slurm: slurm && { ...forSlurm, onNote },
    }),
  );
  for (const piece of json ? resultJson(result) : [formatResult(result)]) {
    if (!process.stdout.write(piece)) await once(process.stdout, "drain");
  }
  if (result.version !== VERSION) {
    console.error(
      `These are stored rows, computed by rachlab ${result.version}. This is ${VERSION}, whose rows and intervals may differ: ` +
        `to compute them anew, run ${join(out ?? source, "result.json")}.`,
    );
  }
  if (out !== undefined && existsSync(join(out, "report.html")))
    console.error(`Saved in ${out}: open report.html there.`);
}

export function addRun(parent: Command): void {
  takingScenario(
    parent
      .command("run")
      .description("run a scenario and print its result, or show a finished result folder"),
  )
    .option(
      "--require <test>",
      "mark the rows that fail it, worst first: such as 'successProbability>=0.99', in quotes; may be repeated",
      repeated,
    )
    .addOption(workersOption())
    .option(
      "--out <folder>",
      "save the work as it goes, then the result and report; the same command resumes",
    )
    .option("--json", "print the whole result as JSON")
    .optionsGroup("On a cluster:")
    .option("--slurm", "submit the unfinished work as a job array and wait; --workers counts its tasks")
    .option("--partition <name>", "passed to sbatch")
    .option("--time <limit>", "passed to sbatch: the limit for each task")
    .option("--account <name>", "passed to sbatch")
    .option(
      "--sbatch <option>",
      "any other option of sbatch, such as --sbatch=--mem=2G; may be repeated",
      repeated,
    )
    .action(run);
}
