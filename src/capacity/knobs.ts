// A varied key as one scheme sees it, and which schemes a search concerns.
import { InputError, suggest } from "../base/errors.ts";
import type { BaseScenario, KeyFacts, Model } from "../model/model.ts";
import { type Key, type Tree, isTree, lookUp, rootKey } from "../model/tree.ts";
import { isStudyKey } from "../study/cases/list.ts";
import { splitPath } from "../study/scenario/edit.ts";

export interface Knob extends KeyFacts {
  /** The path that was asked for or, where the scheme overrides that key, the scheme's own. */
  path: string;
  key?: Key;
  /** To be set first: the list of which `path` is an entry, where the scenario gives one value for all entries. */
  groundwork: Tree;
  notes: string[];
}

/** The scheme whose own key this is, if any. */
export function ownerOf({ schemes }: BaseScenario, path: string): string | undefined {
  if (isStudyKey(path) || ["seed", "replications", "schemes"].includes(path))
    throw new InputError("cannot be varied", path);
  const [group, owner] = splitPath({ schemes }, path);
  if (group !== "schemes") return undefined;
  if (Object.hasOwn(schemes, owner)) return owner;
  throw new InputError(`names no scheme. ${suggest(owner, Object.keys(schemes))}`, path);
}

/** The schemes whose own keys are among these paths, or all if every key is shared. */
export function schemesConcerned(scenario: BaseScenario, paths: string[]): string[] {
  const labels = Object.keys(scenario.schemes);
  const owners = paths.map((path) => ownerOf(scenario, path));
  return owners.some(Boolean) ? labels.filter((label) => owners.includes(label)) : labels;
}

/** The scheme that can be searched in place of all others, where none of them changes these metrics. */
export function standInFor({ standIn }: Model, metrics: Iterable<string>): object | undefined {
  return [...metrics].every((name) => standIn?.metrics.includes(name)) ? standIn?.scheme : undefined;
}

/** What is given at a path, or in place of a group on the way to it. */
function givenAlong(tree: unknown, names: string[]): unknown {
  return names.reduce((value, name) => (isTree(value) ? value[name] : value), tree);
}

export function knobOf(model: Model, scenario: BaseScenario, label: string, asked: string): Knob {
  const at = (names: string[]): ReturnType<typeof lookUp> => lookUp(rootKey(model), scenario, names);
  const names = splitPath({ schemes: scenario.schemes }, asked);
  // A scheme overrides a shared group through an optional key of the same name.
  const canOverride = names[0] !== "schemes" && at(["schemes", label, names[0]]).key?.optional;
  const override = canOverride ? givenAlong(scenario.schemes[label], names) : undefined;
  const ofScheme = canOverride ? ["schemes", label, ...names] : names;
  const used = override === undefined ? names : ofScheme;
  const path = used.join(".");
  const factsAt = (end?: number): KeyFacts | undefined =>
    model.keyFacts?.(scenario, ofScheme.slice(0, end)) ?? model.keyFacts?.(scenario, names.slice(0, end));

  const { key, value } = at(used);
  const facts = factsAt();
  const holder = at(used.slice(0, -1)).value;
  const isForAll = /^\d+$/.test(used.at(-1)!) && holder !== undefined && typeof holder !== "object";
  const list = isForAll ? factsAt(-1)?.value : undefined;
  // The scheme may have turned off the whole group, as with `retry: false`.
  const unused = facts?.unused || (override === false && value === undefined);
  const notes: string[] = [];
  if (unused) notes.push(`${asked} has no effect on this scheme.`);
  else if (path !== asked)
    notes.push(`The scheme overrides ${asked}, so its own ${path} was varied instead.`);
  return {
    path,
    key,
    unused,
    value: facts?.value ?? value ?? key?.default,
    standard: facts?.standard,
    groundwork: Array.isArray(list) ? { [used.slice(0, -1).join(".")]: list } : {},
    notes,
  };
}

/** A note for a value that means more than its number, such as no barring. */
export function meaningOf({ standard }: Knob, value: unknown): string[] {
  const meaning = standard?.meanings?.[value as number];
  return meaning ? [`${standard.name} at ${String(value)} means ${meaning}.`] : [];
}
