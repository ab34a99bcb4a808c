import { InputError, quote } from "../../base/errors.ts";
import type { Place, Source } from "../../model/keys.ts";
import { modelNamed } from "../models.ts";
import { type Case, casesOf, entryOf, inCase, withChosenCases } from "../cases/list.ts";
import { splitPath, withKeys } from "./edit.ts";
import { type Key, type Tree, childKey, isTree, lookUp, rootKey } from "../../model/tree.ts";

type Replace = (text: string, key: Key, place: Place) => unknown;

async function walk(key: Key | undefined, value: unknown, place: Place, replace: Replace): Promise<unknown> {
  if (key && typeof value === "string" && (key.read ?? key.module)) return replace(value, key, place);
  if (!key || !isTree(value)) return value;
  const entries: [string, unknown][] = [];
  for (const [name, child] of Object.entries(value)) {
    const path = place.path ? `${place.path}.${name}` : name;
    entries.push([name, await walk(childKey(key, value, name), child, { path, siblings: value }, replace)]);
  }
  return Object.fromEntries(entries);
}

export function asScenario(value: unknown): Tree {
  if (isTree(value)) return value;
  throw new InputError(
    `a scenario is a group of keys that begins like "model: beam", but this is ${quote(value)}`,
  );
}

/** The key at a path, and where it stands. */
export function placeOf(scenario: Tree, path: string): { key?: Key; place: Place } {
  const [root, names] = [rootKey(modelNamed(scenario.model)), splitPath(scenario, path)];
  const { value } = lookUp(root, scenario, names.slice(0, -1));
  return { key: lookUp(root, scenario, names).key, place: { path, siblings: isTree(value) ? value : {} } };
}

const casesKey: Key = {
  forms: [],
  read: async (source, { siblings }) =>
    (await import("../cases/read.ts")).readCases(await source.text(), source.name, siblings),
};

const mapTable = (scenario: Tree, replace: Replace): Promise<unknown> =>
  walk(casesKey, scenario.cases, { path: "cases", siblings: scenario }, replace);

/** A case's own values may say how to read its files, and which keys a scheme has. */
async function mapCase(scenario: Tree, one: Case, replace: Replace): Promise<Tree> {
  const values = { ...one.values };
  let own: Tree | undefined;
  try {
    for (const [path, value] of Object.entries(values)) {
      if (typeof value !== "string" && !isTree(value)) continue;
      const { key, place } = placeOf((own ??= withKeys(scenario, one.values)), path);
      values[path] = await walk(key, value, place, replace);
    }
  } catch (error) {
    throw inCase(error, one);
  }
  return entryOf({ ...one, values });
}

/** A copy of the scenario in which the text of every file or module key, in cases and sweeps too, is replaced. */
export async function mapFileKeys(scenario: Tree, replace: Replace): Promise<Tree> {
  const root = rootKey(modelNamed(scenario.model));
  const mapped = (await walk(root, scenario, { path: "", siblings: {} }, replace)) as Tree;
  if (typeof scenario.cases === "string") mapped.cases = await mapTable(scenario, replace);
  else if (scenario.cases) {
    const cases: Tree[] = [];
    for (const one of casesOf(scenario)) cases.push(await mapCase(scenario, one, replace));
    mapped.cases = cases;
  }
  if (!isTree(scenario.sweep)) return mapped;
  const axes: [string, unknown][] = [];
  for (const [path, values] of Object.entries(scenario.sweep)) {
    const { key, place } = placeOf(scenario, path);
    const each =
      Array.isArray(values) && Promise.all(values.map((value) => walk(key, value, place, replace)));
    axes.push([path, (await each) || values]);
  }
  return { ...mapped, sweep: Object.fromEntries(axes) };
}

/** Text of several lines is itself the contents. A file that many cases name, and read alike, is read once. */
function fileReader(open?: (name: string) => Source): Replace {
  const known = new Map<string, unknown>();
  return (text, key, place) => {
    if (!key.read) return text;
    const { path, siblings } = place;
    const noFiles = (): never => {
      throw new InputError(
        `names the file ${quote(text)}, but no files are read here: give its contents, or use rachlab/node`,
        path,
      );
    };
    if (/[\r\n]/.test(text))
      return key.read({ name: path, text: () => Promise.resolve(text), child: noFiles }, place);
    const request = JSON.stringify([text, path, siblings]);
    if (!known.has(request)) known.set(request, key.read(open ? open(text) : noFiles(), place));
    return known.get(request);
  };
}

/** Puts the list of the chosen cases in place of their table. The files that they name are not read yet. */
export async function withCasesRead(scenario: Tree, open?: (name: string) => Source): Promise<Tree> {
  const isTable = typeof scenario.cases === "string";
  return withChosenCases(
    isTable ? { ...scenario, cases: await mapTable(scenario, fileReader(open)) } : scenario,
  );
}

/** Puts the contents of each file in place of its name. */
export async function readFileKeys(scenario: Tree, open?: (name: string) => Source): Promise<Tree> {
  return mapFileKeys(await withCasesRead(scenario, open), fileReader(open));
}
