// What a scenario has at a key path. It may hold anything, since faulty scenarios are edited too.
import { type Key, type Tree, isTree, keysWithin, lookUp, rootKey } from "../../model/tree.ts";
import { modelNamed } from "../../study/models.ts";
import { splitPath } from "../../study/scenario/edit.ts";

/** The keys that make a study of a scenario. No model declares them. */
export const STUDY_KEYS: Record<string, Key> = {
  sweep: {
    forms: [{ is: "other" }],
    description:
      "One line for each key: its path, then a list of values. Point at a field's name to see its path",
  },
  cases: {
    forms: [{ is: "other" }],
    description:
      "A CSV file with a row for each case, and the columns name and key paths. Choose the files that it names together with it",
  },
  case: { forms: [{ is: "other" }], description: "The name of the one case to run, or a list of names" },
};

export const isWithin = (path: string, group: string): boolean => `${path}.`.startsWith(`${group}.`);

/** A faulty scenario may have names that no path can hold, such as "". */
export function isPath(scenario: Tree, path: string): boolean {
  try {
    return splitPath(scenario, path).length > 0;
  } catch {
    return false;
  }
}

interface Found {
  key?: Key;
  value: unknown;
}

function find(scenario: Tree, path: string): Found {
  if (Object.hasOwn(STUDY_KEYS, path)) return { key: STUDY_KEYS[path], value: scenario[path] };
  if (path && !isPath(scenario, path)) return { value: undefined };
  return lookUp(rootKey(modelNamed(scenario.model)), scenario, path ? splitPath(scenario, path) : []);
}

/** A scenario never changes, and every open field asks about it several times at each step of a drag. */
const known = new WeakMap<Tree, Map<string, Found>>();

/** The key at a path, and the value that is given for it. The path "" is the whole scenario's. */
export function keyAt(scenario: Tree, path: string): Found {
  if (!known.has(scenario)) known.set(scenario, new Map());
  const found = known.get(scenario)!;
  if (!found.has(path)) found.set(path, find(scenario, path));
  return found.get(path)!;
}

export const takesFile = (scenario: Tree, path: string): boolean =>
  path === "cases" || keyAt(scenario, path).key?.read !== undefined;

/** "a.b.c" gives "a.b.c", "a.b" and "a". */
export function lineageOf(scenario: Tree, path: string): string[] {
  const names = isPath(scenario, path) ? splitPath(scenario, path) : [];
  return names.map((_, i) => names.slice(0, names.length - i).join("."));
}

export const parentOf = (scenario: Tree, path: string): string => lineageOf(scenario, path)[1] ?? "";

export const axesOf = ({ sweep }: Tree): Tree => (isTree(sweep) ? sweep : {});

/** A SIB says which standard it is of. */
const replacedBy = (name: string, { replaces = [] }: Key): string[] =>
  name === "sib" ? ["standard"] : replaces;

/** The path of the given key that stands in for this one, or for a group that holds it. */
export function standInFor(scenario: Tree, path: string): string | undefined {
  const names = splitPath(scenario, path);
  for (const [depth, name] of names.entries()) {
    const group = names.slice(0, depth);
    const { key, value } = keyAt(scenario, group.join("."));
    if (!key || !isTree(value)) return undefined;
    const [found] =
      Object.entries(keysWithin(key, value) ?? {}).find(
        ([other, its]) => value[other] !== undefined && replacedBy(other, its).includes(name),
      ) ?? [];
    if (found) return [...group, found].join(".");
  }
  return undefined;
}

/** The paths of the keys that this one stands in for. */
export function rivalsOf(scenario: Tree, path: string): string[] {
  const names = splitPath(scenario, path);
  const { key } = keyAt(scenario, path);
  return key ? replacedBy(names.at(-1)!, key).map((rival) => names.with(-1, rival).join(".")) : [];
}

/** Whether a value at this path would count: the key exists, no other stands in for it, and its group is not switched off. */
export function applies(scenario: Tree, path: string): boolean {
  return (
    keyAt(scenario, path).key !== undefined &&
    !standInFor(scenario, path) &&
    keyAt(scenario, parentOf(scenario, path)).value !== false
  );
}
