// Which fields a scenario has. They follow from the model's keys, and from each `type` that the scenario picks.
import { type Key, childKey, groupsOf, isTree, keysWithin, wordsOf } from "../../model/tree.ts";
import { STUDY_KEYS } from "../draft/keys.ts";

export interface Entry {
  path: string;
  name: string;
  key: Key;
  /** A "list" holds entries under names of the user's choice. */
  is: "field" | "group" | "list";
  /** For a field with few values. Null is the key left out. */
  choices?: unknown[];
}

/** What a key is taken for that the model does not have. It gets a field, so that it can be cleared. */
const UNKNOWN: Key = { forms: [{ is: "other" }] };

/** A name that no path can hold is refused when the scenario is checked. */
const isAddressable = (name: string): boolean => name !== "" && name !== "__proto__";

/** The types that the page can run. */
function typesOf(key: Key): unknown[] {
  const runnable = groupsOf(key).filter((keys) => !Object.values(keys).some(({ module }) => module));
  return runnable.flatMap((keys) => wordsOf(keys.type));
}

export function choicesOf(key: Key): unknown[] | undefined {
  const choices = key.forms.flatMap((form) =>
    form.is === "word" ? [form.word] : form.is === "flag" ? [true, false] : [],
  );
  const isClosed = key.forms.every((form) => form.is === "word" || form.is === "flag");
  return isClosed ? [...(key.optional ? [null] : []), ...choices] : undefined;
}

const canSwitch = ({ forms }: Key): boolean => forms.some((form) => form.is === "flag");

/** The value may be anything. Where it is no group but should be one, a field shows it. */
export function entryOf(path: string, name: string, key: Key, value: unknown): Entry {
  const opens =
    !key.read &&
    (value === undefined ||
      value === null ||
      isTree(value) ||
      (canSwitch(key) && typeof value === "boolean"));
  const isGroup =
    groupsOf(key).length > 0 && key.forms.every((form) => form.is === "group" || form.is === "flag");
  if (opens && isGroup) return { path, name, key, is: "group" };
  if (opens && key.forms[0].is === "map") return { path, name, key, is: "list" };
  return { path, name, key, is: "field", choices: choicesOf(key) };
}

/** The entries of a group or a list. */
export function entriesOf({ path, key, is }: Pick<Entry, "path" | "key" | "is">, value: unknown): Entry[] {
  const given = isTree(value) ? value : {};
  const entry = (name: string, child: Key): Entry =>
    entryOf(path ? `${path}.${name}` : name, name, child, given[name]);
  const named = Object.keys(given).filter(isAddressable);
  if (is === "list") return named.map((name) => entry(name, childKey(key, given, name)!));

  const types = groupsOf(key).length > 1 ? typesOf(key) : undefined;
  const { type, ...keys } = { ...keysWithin(key, given), ...(path === "" && STUDY_KEYS) };
  const unknown = named.filter(
    (name) => !Object.hasOwn(keys, name) && !(types && name === "type") && !name.includes("."),
  );
  const field = (at: string, name: string, choices: unknown[]): Entry => ({
    path: at,
    name,
    key: type ?? { forms: [] },
    is: "field",
    choices,
  });
  return [
    ...(canSwitch(key) ? [field(path, "inUse", [null, true, false])] : []),
    ...(types ? [field(`${path}.type`, "type", types)] : []),
    ...Object.entries(keys).map(([name, child]) => entry(name, child)),
    ...unknown.map((name) => entry(name, UNKNOWN)),
  ];
}
