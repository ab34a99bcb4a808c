import { existsSync } from "node:fs";
import { access, constants } from "node:fs/promises";
import { dirname, resolve } from "node:path";
import type { Command } from "commander";
import { InputError, quote } from "../base/errors.ts";
import { LIMITS } from "../base/limits.ts";
import type { ClassifyOptions, ClassifySummary, TextSource } from "../links/index.ts";
import { type ClassifySettings, classifyKeys } from "../links/classify-options.ts";
import { methods } from "../links/classifiers/methods.ts";
import { describeClassification } from "../links/summary.ts";
import { inFlags } from "../model/flags.ts";
import { withClassifierThread } from "../node/classifier-thread.ts";
import { checkDistinct, explainFileError, readBytes, readText, streamText } from "../node/files.ts";
import { writeWhole } from "../node/write.ts";
import { addKeyOptions, formatLines } from "./options.ts";
import { attended, printJson, repeated } from "./shared.ts";

interface Flags extends ClassifySettings {
  sites: string;
  out: string;
  method: string;
  set?: string[];
  memory?: string;
  truth?: string;
  json?: boolean;
}

const open = (path: string): TextSource => ({ name: path, text: streamText(path) });

/** Finds now what would otherwise fail, or destroy an input, after all the work. */
async function checkOutputs(reports: string, { sites, truth, out, memory }: Flags): Promise<void> {
  await checkDistinct([reports, sites, truth, out, memory].filter((path) => path !== undefined));
  if (memory === undefined) return;
  if (/\.gz$/i.test(memory))
    throw new InputError(`${memory}: a memory is not compressed, so its name cannot end in .gz`);
  await access(dirname(memory), constants.W_OK).catch((error) =>
    Promise.reject(explainFileError(error, memory)),
  );
}

async function schemeOf({ method, set = [] }: Flags): Promise<ClassifyOptions["method"]> {
  const entries: [string, unknown][] = [];
  for (const setting of set) {
    const [, key, value] = /^([^=]+)=(.*)$/s.exec(setting) ?? [];
    if (!key) throw new InputError(`--set: is ${quote(setting)}, but must be key=value, such as window=2`);
    if (key === "type") throw new InputError(`--set type: give the method as --method ${value}`);
    entries.push([key, (await import("../study/scenario/text.ts")).parseValue(value, `--set ${key}`)]);
  }
  return { ...Object.fromEntries(entries), type: method } as ClassifyOptions["method"];
}

async function classify(
  reports: string,
  flags: Flags,
  signal: AbortSignal,
  loadModule: (path: string) => Promise<unknown>,
): Promise<ClassifySummary> {
  const { classifyLinks, formatLinks, readSites } = await import("../links/index.ts");
  await checkOutputs(reports, flags);
  const { memory, truth, out, set: _set, json: _json, ...settings } = flags;
  const sites = readSites(await readText(flags.sites), flags.sites);
  const resumed = memory !== undefined && existsSync(memory);
  const job = classifyLinks({
    ...settings,
    reports: open(reports),
    sites,
    method: await schemeOf(flags),
    memory:
      memory === undefined
        ? undefined
        : { name: memory, bytes: resumed ? await readBytes(memory, LIMITS.memoryBytes) : undefined },
    truth: truth === undefined ? undefined : open(truth),
    signal,
    loadModule: (module) => loadModule(resolve(module)),
  });
  await writeWhole(out, formatLinks(job, sites));
  if (memory !== undefined) {
    await writeWhole(memory, job.saveMemory());
    if (flags.method === "custom")
      console.error(`${memory} holds the settings taken from the reports, and nothing of your module's.`);
    else
      console.error(
        resumed ? `Resumed from ${memory}, and updated it.` : `Started a new memory in ${memory}.`,
      );
  }
  return job.summary();
}

export function addClassify(parent: Command): void {
  const command = parent
    .command("classify")
    .description("find each device's strong links from sector reports")
    .argument("<reports>", "CSV or .csv.gz: frame,slot,site,sector,outcome,device,gain_db")
    .requiredOption("--sites <file>", "CSV or GeoJSON: site, then x_m,y_m or latitude,longitude")
    .requiredOption("--out <file>", "where the links go; a name ending in .gz is compressed")
    .option("--method <name>", Object.keys(methods).join(", "), "belief")
    .option(
      "--set <key=value>",
      "a key of the method, such as window=2 or module=./mine.mjs; may be repeated",
      repeated,
    )
    .option("--memory <file>", "resume from this file if it exists, and save to it")
    .option("--truth <file>", "CSV of the truly strong links; prints the miss rate and AUC");
  addKeyOptions(command, classifyKeys)
    .addHelpText("after", "\nA setting that is auto is taken from the reports.")
    .option("--json", "print the summary as JSON")
    .action(async (reports: string, flags: Flags) => {
      const summary = await attended(({ signal }) =>
        withClassifierThread({ seed: flags.seed ?? 1, signal }, (load) =>
          classify(reports, flags, signal, load),
        ),
      ).catch(inFlags);
      const { lines, notes } = describeClassification(summary, flags);
      if (flags.json) printJson(summary);
      else console.log(formatLines([...lines, ["written to", flags.out]]));
      for (const note of notes) console.error(note);
    });
}
