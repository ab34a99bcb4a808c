// Files that the user opens: a scenario, a saved result, or the contents of one key.
import * as z from "zod";
import { InputError, quote } from "../../base/errors.ts";
import type { Source } from "../../model/keys.ts";
import { type Tree, isTree } from "../../model/tree.ts";
import { modelNamed } from "../../study/models.ts";
import type { Result } from "../../study/run.ts";
import { asScenario, mapFileKeys, placeOf, readFileKeys } from "../../study/scenario/files.ts";
import { parseScenario, parseValue } from "../../study/scenario/text.ts";
import { type Draft, draftOf } from "../draft/draft.ts";
import { PAGE_LIMITS } from "../limits.ts";
import { textOf } from "./read.ts";

const number = z.number().nullable();
const estimates = z.record(z.string(), z.object({ mean: number, low: number, high: number }));

/** As much of a result as the page relies on. */
const resultSchema = z.object({
  version: z.string(),
  rows: z
    .array(
      z.object({
        point: z.object({}),
        scheme: z.string(),
        metrics: estimates,
        notes: z.array(z.string()).optional(),
      }),
    )
    .min(1),
});

/** A browser gives no folders, so files are known by their last name. */
const fileNamed = (files: File[], path: string): File | undefined =>
  files.find(({ name }) => name === path.split(/[\\/]/).at(-1));

function sourceOf(files: File[], name: string): Source {
  function find(path: string): File {
    const file = fileNamed(files, path);
    if (file) return file;
    throw new InputError(`${quote(path)} is needed too: choose all of the files together`);
  }
  return {
    name,
    text: () => textOf(find(name), PAGE_LIMITS.scenarioFileBytes),
    child: async (path) => new Uint8Array(await find(path).arrayBuffer()),
  };
}

const mainOf = (files: File[], ending: RegExp): File =>
  files.find(({ name }) => ending.test(name)) ?? files[0];

function resultIn(text: string, name: string): Result | undefined {
  const saved = parseValue(text, name);
  if (!isTree(saved) || !("format" in saved && "rows" in saved)) return undefined;
  if (!resultSchema.safeParse(saved).success)
    throw new InputError(`${name}: its rows are not those of a result`);
  const result = { ...saved, scenario: asScenario(saved.scenario) } as Result;
  if (result.rows.length <= PAGE_LIMITS.rows) return result;
  throw new InputError(
    `${name}: has ${result.rows.length} rows, but the playground shows at most ${PAGE_LIMITS.rows}`,
  );
}

/** A scenario with those of its files that were chosen with it, or a saved result. */
export async function readDraft(files: File[]): Promise<Draft> {
  const main = files.find(({ name }) => /\.ya?ml$/i.test(name)) ?? mainOf(files, /\.json$/i);
  const { name } = main;
  const text = await textOf(main, PAGE_LIMITS.openedFileBytes);
  const result = resultIn(text, name);
  const given = result?.scenario ?? parseScenario(text, name);
  modelNamed(given.model);
  const draft = draftOf(given, { origin: { name, result } });
  if (files.length === 1) return draft;
  const scenario = await mapFileKeys(given, (path, key, place) => {
    if (!key.read || !fileNamed(files, path)) return path;
    draft.fileNames[place.path] = path;
    return key.read(sourceOf(files, path), place);
  });
  return { ...draft, scenario };
}

/** The value of a file key, and the file's name. Where that is a folder, `files` are the files in it. */
export async function readKeyFiles(request: {
  scenario: Tree;
  path: string;
  files: File[];
}): Promise<{ name: string; value: unknown }> {
  const { scenario, path, files } = request;
  const { name } = mainOf(files, path === "cases" ? /\.csv$/i : /\.json$/i);
  if (path === "cases") {
    const { cases } = await readFileKeys({ ...scenario, cases: name, case: undefined }, (each) =>
      sourceOf(files, each),
    );
    return { name, value: cases };
  }
  const { key, place } = placeOf(scenario, path);
  return { name, value: await key!.read!(sourceOf(files, name), place) };
}
