import { existsSync } from "node:fs";
import { access, constants } from "node:fs/promises";
import { dirname, resolve } from "node:path";
import type { Command } from "commander";
import { InputError, quote } from "../base/errors.ts";
import type { ClassifyOptions, ClassifySummary, TextSource } from "../links/index.ts";
import { methods } from "../links/classifiers/methods.ts";
import { withClassifierThread } from "../node/classifier-thread.ts";
import { checkDistinct, explainFileError, readBytes, readText, streamText } from "../node/files.ts";
import { writeWhole } from "../node/write.ts";
import { attended, numberIn, printJson, repeated } from "./shared.ts";

type Numbers = Pick<
  ClassifyOptions,
  "thresholdDb" | "farM" | "falseAlarm" | "slots" | "sectors" | "accessProbability" | "seed"
>;

interface Flags extends Numbers {
  sites: string;
  out: string;
  method: string;
  set?: string[];
  memory?: string;
  truth?: string;
  json?: boolean;
}

export const MEMORY_BYTES = 2 ** 30;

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

const percent = (share: number | null): string =>
  share === null ? "undefined" : `${Number((100 * share).toPrecision(3))}%`;
const rounded = (value: number | null): string =>
  value === null ? "undefined" : `${Number(value.toPrecision(4))}`;

function formatSummary(
  { method, frames, devices, links, used, accuracy }: ClassifySummary,
  flags: Flags,
): string {
  const source = (key: keyof Numbers): string => (flags[key] === undefined ? " (from the reports)" : "");
  const rows = [
    ["method", method],
    ["frames", `${frames}, with ${devices} detected devices`],
    ["slots", `${used.slots}${source("slots")}`],
    ["sectors", `${used.sectors} a site${source("sectors")}`],
    ["access probability", `${rounded(used.accessProbability)}${source("accessProbability")}`],
    ["far distance", `${used.farM} m${source("farM")}`],
    ...("strayRate" in used ? [["stray-collision rate", rounded(used.strayRate)]] : []),
    ["measured links", `${links.measured}`],
    ["inferred links", `${links.inferred}, of which ${links.inferredStrong} strong`],
  ];
  if (accuracy) {
    const { missRate, atFalseAlarm, auc, decisions } = accuracy;
    rows.push(
      ["miss rate", `${percent(missRate)} at a false-alarm rate of ${atFalseAlarm}`],
      ["AUC", rounded(auc)],
      [
        "miss rate as written",
        `${percent(decisions.missRate)} at a false-alarm rate of ${rounded(decisions.falseAlarm)}${flags.falseAlarm === undefined && methods[method as keyof typeof methods].calibrated ? "; --false-alarm moves it" : ""}`,
      ],
    );
  }
  rows.push(["written to", flags.out]);
  return rows.map(([label, value]) => `${label.padEnd(22)}${value}`).join("\n");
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
    memory: resumed ? { name: memory, bytes: await readBytes(memory, MEMORY_BYTES) } : undefined,
    truth: truth === undefined ? undefined : open(truth),
    signal,
    loadModule: (module) => loadModule(resolve(module)),
  });
  await writeWhole(out, formatLinks(job, sites));
  if (memory !== undefined) {
    await writeWhole(memory, job.saveMemory());
    console.error(resumed ? `Resumed from ${memory}, and updated it.` : `Started a new memory in ${memory}.`);
  }
  return job.summary();
}

/** Names an option as it was typed: `falseAlarm` is --false-alarm, and `method.window` is --set window. */
function inFlags(error: unknown): never {
  if (!(error instanceof InputError && error.key)) throw error;
  const flag = error.key.startsWith("method.")
    ? error.key.replace("method.type", "method").replace("method.", "set ")
    : error.key.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
  throw new InputError(`--${flag}${error.message.slice(error.key.length)}`);
}

export function addClassify(parent: Command): void {
  const number = numberIn(-Infinity, Infinity);
  parent
    .command("classify")
    .description("find each device's strong links from sector reports")
    .argument("<reports>", "CSV or .csv.gz: frame,slot,site,sector,outcome,device,gain_db")
    .requiredOption("--sites <file>", "CSV: site, then x_m,y_m or latitude,longitude")
    .requiredOption("--threshold-db <dB>", "a link is strong from this gain up", number)
    .requiredOption("--out <file>", "where the links go; a name ending in .gz is compressed")
    .option("--method <name>", Object.keys(methods).join(", "), "belief")
    .option(
      "--set <key=value>",
      "a key of the method, such as window=2 or module=./mine.mjs; may be repeated",
      repeated,
    )
    .option("--false-alarm <P>", "the share of weak links that may be called strong", number)
    .option("--memory <file>", "resume from this file if it exists, and save to it")
    .option("--truth <file>", "CSV of the truly strong links; prints the miss rate and AUC")
    .option(
      "--far-m <metres>",
      "no device reaches two sites further apart (default: from the reports)",
      number,
    )
    .option("--slots <N>", "pilot slots a frame (default: from the reports)", number)
    .option("--sectors <N>", "sectors a site (default: from the reports)", number)
    .option(
      "--access-probability <P>",
      "chance that a device sends in a slot (default: from the reports)",
      number,
    )
    .option("--seed <N>", "for methods that draw random numbers (default: 1)", number)
    .option("--json", "print the summary as JSON")
    .action(async (reports: string, flags: Flags) => {
      const summary = await attended(({ signal }) =>
        withClassifierThread({ seed: flags.seed ?? 1, signal }, (load) =>
          classify(reports, flags, signal, load),
        ),
      ).catch(inFlags);
      if (flags.json) printJson(summary);
      else console.log(formatSummary(summary, flags));
      for (const note of [...summary.notes, ...(summary.accuracy?.notes ?? [])]) console.error(note);
    });
}
