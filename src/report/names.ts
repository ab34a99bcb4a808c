// Keys, values and points in words, for figures, the report and the playground.
import type { NameOfPoint } from "../model/model.ts";
import { titleOf, unitAfter } from "../model/titles.ts";
import { type Key, type Tree, childKey, isTree, lookUp, rootKey } from "../model/tree.ts";
import { isStudyKey } from "../study/cases/list.ts";
import { modelNamed } from "../study/models.ts";
import { splitPath } from "../study/scenario/edit.ts";
import { formatValue, tagOf } from "./format.ts";

/** A longer list or group is cut short, and tagged as in the CSV. */
const MOST_CHARACTERS = 90;
const NUMBERS = new Intl.NumberFormat("en", { maximumSignificantDigits: 12 });

const keyAt = (scenario: Tree, names: string[]): Key | undefined =>
  lookUp(rootKey(modelNamed(scenario.model)), scenario, names).key;

/** "cell.radiusKm" gives "Cell" and "Radius". Names of the user's own, and unknown ones, stay as they are. */
export function titlesOf(scenario: Tree, path: string): string[] {
  const names = splitPath(scenario, path);
  return names.map((name, i) => {
    const key = i === 0 && isStudyKey(name) ? { forms: [] } : keyAt(scenario, names.slice(0, i + 1));
    const isOwn = keyAt(scenario, names.slice(0, i))?.forms[0]?.is === "map";
    return key && !isOwn ? titleOf(name, key) : name;
  });
}

export const inSentence = (title: string): string =>
  title.replace(/^[A-Z](?![A-Z])/, (first) => first.toLowerCase());

function wordsOf(value: unknown, key: Key | undefined, title: string): string {
  const unit = key && unitAfter(title, key);
  const withUnit = (text: string): string => (unit ? `${text} ${unit}` : text);
  if (typeof value === "number") return withUnit(NUMBERS.format(value));
  if (typeof value === "boolean") return value ? "on" : "off";
  if (value === null) return "not set";
  if (Array.isArray(value)) {
    if (value.some(isTree)) return `list of ${value.length} #${tagOf(JSON.stringify(value))}`;
    return withUnit(`[${value.map((each) => wordsOf(each, undefined, "")).join(", ")}]`);
  }
  if (!isTree(value)) return formatValue(value);
  const entries = Object.entries(value).map(([name, each]) => {
    const child = key && childKey(key, value, name);
    const own = child && key.forms[0].is !== "map" ? titleOf(name, child) : name;
    const words = wordsOf(each, child, own);
    return name === "type" ? words : `${inSentence(own)} ${isTree(each) ? `(${words})` : words}`;
  });
  return entries.join(", ") || "defaults";
}

/** A swept value may be a whole site list, and is shown in many rows. */
const knownGroups = new WeakMap<object, string>();

/** A value with its unit, unless `title` has said that: "4 s", or "fixed, factor 0.5, time 4 s". */
export function valueInWords(value: unknown, key: Key | undefined, title: string): string {
  if (typeof value !== "object" || value === null) return wordsOf(value, key, title);
  if (!knownGroups.has(value)) {
    const words = wordsOf(value, key, title);
    const cut = (): string => `${words.slice(0, MOST_CHARACTERS / 2)}… #${tagOf(JSON.stringify(value))}`;
    knownGroups.set(value, words.length > MOST_CHARACTERS ? cut() : words);
  }
  return knownGroups.get(value)!;
}

export interface Names {
  /** "Period". Only a key of a scheme or a group needs its whole place. */
  title: (path: string) => string;
  /** "Period (s)" */
  label: (path: string) => string;
  /** "60 s" */
  value: (path: string, value: unknown) => string;
  /** "Period 60 s, Shape uniform" */
  point: NameOfPoint;
}

/** The names of a scenario's swept keys and their values. */
export function namesIn(scenario: Tree): Names {
  const known = new Map<string, { title: string; key?: Key }>();
  function find(path: string): { title: string; key?: Key } {
    if (!known.has(path)) {
      const titles = titlesOf(scenario, path);
      const title = /^(schemes|groups)\./.test(path) ? titles.slice(1).join(" › ") : titles.at(-1)!;
      known.set(path, { title, key: keyAt(scenario, splitPath(scenario, path)) });
    }
    return known.get(path)!;
  }
  const value: Names["value"] = (path, given) => valueInWords(given, find(path).key, find(path).title);
  return {
    title: (path) => find(path).title,
    label(path) {
      const { title, key } = find(path);
      const unit = key && unitAfter(title, key);
      return unit ? `${title} (${unit})` : title;
    },
    value,
    point: (point, except) =>
      Object.entries(point)
        .filter(([path]) => path !== except)
        .map(([path, given]) => `${find(path).title} ${value(path, given)}`)
        .join(", "),
  };
}
