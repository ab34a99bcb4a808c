import { InputError, quote } from "../../base/errors.ts";
import type { Place, Source } from "../../model/keys.ts";
import { modelNamed } from "../models.ts";
import { splitPath } from "./edit.ts";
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

/** A copy of the scenario in which the text of every file or module key, swept ones too, is replaced. */
export async function mapFileKeys(scenario: Tree, replace: Replace): Promise<Tree> {
  const root = rootKey(modelNamed(scenario.model));
  const mapped = (await walk(root, scenario, { path: "", siblings: {} }, replace)) as Tree;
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

/** Puts the contents of each file in place of its name. Text of several lines is itself the contents. */
export function readFileKeys(scenario: Tree, open?: (name: string) => Source): Promise<Tree> {
  return mapFileKeys(scenario, (text, key, place) => {
    if (!key.read) return text;
    const { path } = place;
    const noFiles = (): never => {
      throw new InputError(
        `names the file ${quote(text)}, but no files are read here: give its contents, or use rachlab/node`,
        path,
      );
    };
    if (/[\r\n]/.test(text))
      return key.read({ name: path, text: () => Promise.resolve(text), child: noFiles }, place);
    return key.read(open ? open(text) : noFiles(), place);
  });
}
