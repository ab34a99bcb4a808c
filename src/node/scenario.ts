import { existsSync } from "node:fs";
import { stat } from "node:fs/promises";
import { dirname, join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { InputError, quote, suggest } from "../base/errors.ts";
import type { Source } from "../model/keys.ts";
import { presets } from "../presets/index.ts";
import { withCasesOverruled } from "../study/cases/list.ts";
import { asScenario, mapFileKeys, readFileKeys, withCasesRead } from "../study/scenario/files.ts";
import type { Tree } from "../model/tree.ts";
import { readBytes, readText, streamText } from "./files.ts";

function openSource(path: string): Source {
  const folder = path.endsWith(".json") ? dirname(path) : path;
  return { name: path, text: () => readText(path), child: (name) => readBytes(join(folder, name)) };
}

function withPathsFrom(folder: string, scenario: Tree): Promise<Tree> {
  return mapFileKeys(scenario, (text) => (/[\r\n]/.test(text) ? text : resolve(folder, text)));
}

/** A preset comes before a folder of the same name. */
export async function namesFolder(source: string): Promise<boolean> {
  if (Object.hasOwn(presets, source)) return false;
  return stat(source).then(
    (found) => found.isDirectory(),
    () => false,
  );
}

async function readScenario(source: string): Promise<Tree> {
  if (Object.hasOwn(presets, source)) return presets[source];
  if (!/[./\\]/.test(source) && !existsSync(source)) {
    throw new InputError(
      `${quote(source)} is neither a file nor a preset. ${suggest(source, Object.keys(presets))}`,
    );
  }
  const { readScenarioText } = await import("../study/scenario/text.ts");
  return withPathsFrom(dirname(source), await readScenarioText(streamText(source), source));
}

/**
 * A preset, a scenario file or a scenario object, with `path=value` settings applied and the files that it names read.
 * Paths in a file, a table of cases included, are relative to that file; all others to the working folder.
 */
export async function loadScenario(source: string | Tree, settings: readonly string[] = []): Promise<Tree> {
  let scenario = typeof source === "string" ? await readScenario(source) : asScenario(source);
  if (settings.length > 0) {
    const { withSetting } = await import("../study/scenario/text.ts");
    scenario = settings.reduce(withSetting, scenario);
  }
  scenario = await withPathsFrom(".", scenario);
  const table = scenario.cases;
  scenario = await withCasesRead(scenario, openSource);
  if (typeof table === "string")
    scenario = await withPathsFrom(/[\r\n]/.test(table) ? "." : dirname(table), scenario);
  const paths = settings.map((setting) => setting.split("=", 1)[0].trim());
  return readFileKeys(paths.reduce(withCasesOverruled, scenario), openSource);
}

/** The default export of a user's module. Each `query` gives a copy with its own variables. */
export async function loadModule(path: string, query = ""): Promise<unknown> {
  if (!existsSync(path)) throw new InputError(`${path}: no such module`);
  const module = await import(pathToFileURL(path).href + query).catch((error: Error) => {
    throw new InputError(`${path}: could not be loaded: ${error.message}`);
  });
  if (typeof module.default !== "function") {
    throw new InputError(`${path}: its default export is ${quote(module.default)}, but must be a function`);
  }
  return module.default;
}
