// Adding, naming and removing the entries that have names of the user's choice: schemes, and groups of devices.
import { quote } from "../../base/errors.ts";
import { type Tree, isTree } from "../../model/tree.ts";
import { withKey } from "../../study/scenario/edit.ts";
import { type Draft, withPathsMapped, withUnread, withValue } from "./draft.ts";
import { isWithin, keyAt, lineageOf } from "./keys.ts";

export function entriesAt(scenario: Tree, list: string): Tree {
  const { value } = keyAt(scenario, list);
  return isTree(value) ? value : {};
}

/** `wanted`, or else the first of `wanted`-2, `wanted`-3... that is free. */
export function freeName(entries: Tree, wanted: string): string {
  const stem = wanted.replace(/-\d+$/, "");
  let name = wanted;
  for (let number = 2; Object.hasOwn(entries, name); number++) name = `${stem}-${number}`;
  return name;
}

/** Adds an entry under a free name. A new scheme is the one that is drawn. */
export function withEntry(draft: Draft, list: string, name: string, entry: unknown): Draft {
  const added = withValue(draft, list, { ...entriesAt(draft.scenario, list), [name]: entry });
  return list === "schemes" ? { ...added, picked: name } : added;
}

/** Adds a copy of the entry `like`. A first entry takes over the keys that its list stands in for, or else is the usual one. */
export function withCopy(draft: Draft, list: string, like?: string): [draft: Draft, name: string] {
  const { scenario } = draft;
  const entries = entriesAt(scenario, list);
  if (like !== undefined) {
    const name = freeName(entries, like);
    return [withEntry(draft, list, name, entries[like]), name];
  }
  const { replaces = [], default: usual } = keyAt(scenario, list).key!;
  const taken = Object.fromEntries(Object.entries(scenario).filter(([name]) => replaces.includes(name)));
  const [name, entry] = isTree(usual) ? Object.entries(usual)[0] : ["devices", taken];
  const copied = withPathsMapped(draft, (path) =>
    replaces.some((rival) => isWithin(path, rival)) ? [path, `${list}.${name}.${path}`] : [path],
  );
  return [withEntry(copied, list, name, entry), name];
}

/** Moves what is kept under an entry's path, or drops it. Another scheme's label may begin with this one's and a dot. */
function withPathsMoved(draft: Draft, from: string, to?: string): Draft {
  return withPathsMapped(draft, (path) => {
    if (!isWithin(path, from) || !lineageOf(draft.scenario, path).includes(from)) return [path];
    return to ? [to + path.slice(from.length)] : [];
  });
}

export function withoutEntry(draft: Draft, list: string, name: string): Draft {
  const path = `${list}.${name}`;
  return withValue(withPathsMoved(draft, path), path, null);
}

function nameFault(entries: Tree, list: string, name: string): string | undefined {
  if (Object.hasOwn(entries, name)) return `${quote(name)} is the name of another.`;
  if (name in Object.prototype) return `${quote(name)} cannot be a name.`;
  if (list !== "schemes" && name.includes(".")) return "A name cannot hold a full stop.";
  // JavaScript puts such keys first, and the first scheme is the baseline.
  return /^\d+$/.test(name) ? "A name of digits alone would change the order. Add a letter." : undefined;
}

/** The entry keeps its place, its sweeps and its cases. */
export function withName(draft: Draft, list: string, old: string, text: string): Draft {
  const [path, name] = [`${list}.${old}`, text.trim() || old];
  const entries = entriesAt(draft.scenario, list);
  if (name === old) return withUnread(draft, path);
  const fault = nameFault(entries, list, name);
  if (fault) return withUnread(draft, path, { text, fault });
  const moved = withPathsMoved(withUnread(draft, path), path, `${list}.${name}`);
  const renamed = Object.entries(entries).map(([each, entry]) => [each === old ? name : each, entry]);
  return {
    ...moved,
    scenario: withKey(moved.scenario, list, Object.fromEntries(renamed)),
    picked: list === "schemes" && draft.picked === old ? name : draft.picked,
  };
}
