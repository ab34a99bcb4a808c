// Keys and faults under the names that the form gives them.
import { titleOf } from "../../model/titles.ts";
import { type Key, type Tree, groupsOf, isTree } from "../../model/tree.ts";
import { titlesOf } from "../../report/names.ts";
import { modelNamed } from "../../study/models.ts";
import type { Fault } from "./faults.ts";
import { isPath, keyAt } from "./keys.ts";

export const titleAt = (scenario: Tree, path: string): string => titlesOf(scenario, path).at(-1)!;

/** Where a field is: "Cell › Radius". */
export function placeOf(scenario: Tree, path: string): string {
  if (!isPath(scenario, path)) return path;
  const titles = titlesOf(scenario, path);
  return titles.slice(path.startsWith("schemes.") ? 1 : 0).join(" › ");
}

function keyNamed(key: Key, name: string): Key | undefined {
  const items = key.forms.flatMap((form) => (form.is === "map" ? [form.item] : []));
  for (const keys of [...groupsOf(key), ...items.map((item) => ({ "": item }))] as Record<string, Key>[]) {
    if (Object.hasOwn(keys, name)) return keys[name];
    for (const child of Object.values(keys)) {
      const found = keyNamed(child, name);
      if (found) return found;
    }
  }
  return undefined;
}

/** Quoted text, which is the user's own; or a key path; or a name with a capital inside. */
const NAMES = /"[^"]*"|(?<![\w.-])(?:[a-z]\w*(?:\.[a-zA-Z][\w-]*)+|[a-z]+[A-Z]\w*(?![\w-]))/g;

/** A message of the engine, with the keys and metrics that it names under their titles. */
export function inWords(scenario: Tree, text: string): string {
  return text.replace(NAMES, (name) => {
    if (name.startsWith('"') || !isPath(scenario, name)) return name;
    if (name.includes(".")) {
      if (keyAt(scenario, name).key) return `“${placeOf(scenario, name)}”`;
      const paths = Object.keys(scenario.schemes ?? {}).map((label) => `schemes.${label}.${name}`);
      const inScheme = paths.find((path) => isPath(scenario, path) && keyAt(scenario, path).key);
      return inScheme ? `“${titlesOf(scenario, inScheme).slice(2).join(" › ")}”` : name;
    }
    const key = keyNamed(keyAt(scenario, "").key!, name);
    const title = key ? titleOf(name, key) : (modelNamed(scenario.model).metrics[name]?.label ?? name);
    return title === name ? name : `“${title}”`;
  });
}

/** Messages follow a key's path, so most begin with their verb. */
const VERB = /^(is|has|gives|would|needs|names|must|may|can|cannot|stands|holds|picks) /;

/** A message that followed a key's path, as a sentence. Beside its field it needs no `subject`. */
export function sentenceOf(text: string, subject?: string): string {
  if (VERB.test(text)) return `${subject || "This"} ${text}`;
  return subject ? `${subject}: ${text}` : text.replace(/^[a-z](?=[a-z]* )/, (first) => first.toUpperCase());
}

export function faultInWords(scenario: Tree, { path, message }: Fault, subject?: string): string {
  // Sweeps, cases and misspelt keys are written in paths.
  const isRaw = path === "sweep" || path === "cases" || message.startsWith("unknown key");
  return sentenceOf(isRaw ? message : inWords(scenario, message), subject);
}

/** A value as the YAML that a field takes. */
export function textOf(value: unknown): string {
  if (value === undefined || typeof value === "string") return value ?? "";
  const inner = (each: unknown): string =>
    typeof each === "string" && !/^(?!(true|false|null)$)[a-z][\w-]*$/i.test(each)
      ? JSON.stringify(each)
      : textOf(each);
  if (Array.isArray(value)) return `[${value.map(inner).join(", ")}]`;
  if (!isTree(value)) return JSON.stringify(value);
  const entries = Object.entries(value).map(([name, each]) => `${inner(name)}: ${inner(each)}`);
  return `{${entries.join(", ")}}`;
}
