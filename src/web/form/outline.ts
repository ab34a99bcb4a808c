// Which fields a scenario has. They follow from the model's keys, and from each `type` that the scenario picks.
import { type Key, groupsOf, isTree, keysWithin, wordsOf } from "../../model/tree.ts";

export interface Entry {
  path: string;
  name: string;
  key: Key;
  /** For the `type` of a group: the types that the page can run. */
  types?: string[];
  /** For a group. */
  entries?: Entry[];
  /** The paths of the keys that stand in for this one. */
  rivals: string[];
}

function typesOf(key: Key): string[] {
  const runnable = groupsOf(key).filter((keys) => !Object.values(keys).some(({ module }) => module));
  return runnable.flatMap((keys) => wordsOf(keys.type) as string[]);
}

/** The entries of a group. The value may be anything, since faulty scenarios are edited too. */
export function entriesOf(key: Key, given: unknown, prefix: string): Entry[] {
  const value = given ?? key.default;
  const typed = groupsOf(key).length > 1;
  const keys = keysWithin(key, value) ?? (typed ? { type: { forms: [] } } : {});
  return Object.entries(keys).map(([name, child]) => {
    const path = `${prefix}${name}`;
    const isGroup = !child.read && child.forms.length > 0 && groupsOf(child).length === child.forms.length;
    return {
      path,
      name,
      key: child,
      types: typed && name === "type" ? typesOf(key) : undefined,
      entries: isGroup ? entriesOf(child, isTree(value) ? value[name] : undefined, `${path}.`) : undefined,
      rivals: Object.keys(keys).flatMap((other) =>
        keys[other].replaces?.includes(name) ? prefix + other : [],
      ),
    };
  });
}
