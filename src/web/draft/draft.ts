// All that the user has entered in one view, as plain data. Each edit makes a new draft, and drops nothing unasked.
import { type Tree, isTree, keysWithin } from "../../model/tree.ts";
import type { Result } from "../../study/run.ts";
import { withKey } from "../../study/scenario/edit.ts";
import { applies, axesOf, isWithin, keyAt, parentOf, rivalsOf } from "./keys.ts";

export interface Draft {
  /** As the user gave it, so it may be faulty. */
  scenario: Tree;
  /** The label of the scheme that is drawn. */
  picked?: string;
  /** By path, a field's text as it was typed. Text with a `fault` could not be read, and is not in the scenario. */
  typed: Record<string, { text: string; fault?: string }>;
  /** By path, the name of the file that gave the value. */
  fileNames: Record<string, string>;
  /**
   * By path, values that another key or `type` has pushed out of the scenario. Each returns once it applies again.
   * A swept key's list stands under "sweep." and its path.
   */
  aside: Tree;
  /** Until the first edit: the preset or file that this is, and the file's rows if it was a result. */
  origin?: { name: string; result?: Result };
}

const SWEEP = "sweep.";

export function draftOf(scenario: Tree, more?: Pick<Draft, "picked" | "origin">): Draft {
  return { scenario, typed: {}, fileNames: {}, aside: {}, ...more };
}

function outside<T>(byPath: Record<string, T>, group: string): Record<string, T> {
  return Object.fromEntries(Object.entries(byPath).filter(([path]) => !isWithin(path, group)));
}

export function withAxes(draft: Draft, axes: Tree): Draft {
  const { scenario, typed } = draft;
  if (Object.keys(axes).join() === Object.keys(axesOf(scenario)).join()) return draft;
  return {
    ...draft,
    scenario: withKey(scenario, "sweep", Object.keys(axes).length > 0 ? axes : undefined),
    typed: typed.sweep?.fault ? typed : outside(typed, "sweep"),
  };
}

/** The scenario without a key, and without the groups that this leaves empty. A scheme with no keys is still one. */
export function withoutKey(scenario: Tree, path: string): Tree {
  if (keyAt(scenario, path).value === undefined) return scenario;
  const rest = withKey(scenario, path, undefined);
  const parent = parentOf(scenario, path);
  const { key, value } = keyAt(rest, parent);
  const canGo = parent !== "schemes" && (key?.optional ?? key?.default !== undefined);
  return canGo && isTree(value) && Object.keys(value).length === 0 ? withoutKey(rest, parent) : rest;
}

/** Moves a key, and the sweeps within it, out of the scenario. */
function putAside(draft: Draft, path: string): Draft {
  const { value } = keyAt(draft.scenario, path);
  const axes = axesOf(draft.scenario);
  const aside = { ...draft.aside, ...(value !== undefined && { [path]: value }) };
  for (const swept in axes) if (isWithin(swept, path)) aside[SWEEP + swept] = axes[swept];
  return withAxes({ ...draft, scenario: withoutKey(draft.scenario, path), aside }, outside(axes, path));
}

/** A group that was simply switched on makes way for its keys. */
function withGiven(scenario: Tree, path: string, value: unknown): Tree {
  const parent = parentOf(scenario, path);
  const isSwitch = keyAt(scenario, parent).value === true;
  return withKey(isSwitch ? withKey(scenario, parent, {}) : scenario, path, value);
}

function takeBack(draft: Draft, [place, value]: [string, unknown]): Draft {
  const { scenario } = draft;
  const path = place.startsWith(SWEEP) ? place.slice(SWEEP.length) : place;
  if (!applies(scenario, path)) return draft;
  const { [place]: _, ...aside } = draft.aside;
  if (path !== place) return withAxes({ ...draft, aside }, { [path]: value, ...axesOf(scenario) });
  if (keyAt(scenario, path).value !== undefined) return draft;
  return { ...draft, aside, scenario: withGiven(scenario, path, value) };
}

/** The keys of a group, given or swept, for which it has no place once it is `next`. */
function leftOver(scenario: Tree, group: string, next: unknown): string[] {
  const { key, value } = keyAt(scenario, group);
  const kept = (next !== false && key && keysWithin(key, next)) || {};
  const names = Object.keys((key && keysWithin(key, value)) ?? {});
  return names
    .filter((name) => name !== "type" && !Object.hasOwn(kept, name))
    .map((name) => `${group}.${name}`);
}

/** The keys that cannot stay once this one has this value. */
function displacedBy(scenario: Tree, path: string, value: unknown): string[] {
  if (path.endsWith(".type")) return leftOver(scenario, parentOf(scenario, path), { type: value });
  return value === false ? leftOver(scenario, path, false) : rivalsOf(scenario, path);
}

export interface Source {
  /** The text that was typed, or the name of the file that was read. */
  text?: string;
  fileName?: string;
  /** The old value returns when this one is cleared, unless it came from a file. */
  covers?: boolean;
}

/** Sets one key; null returns it to its default. */
export function withValue(draft: Draft, path: string, value: unknown, source: Source = {}): Draft {
  const { text, fileName, covers } = source;
  const displaced = value === null ? [] : displacedBy(draft.scenario, path, value);
  const { scenario, aside, ...rest } = displaced.reduce(putAside, draft);
  const old = keyAt(scenario, path).value;
  const { [path]: _text, ...typed } = rest.typed;
  const { [path]: _name, ...fileNames } = rest.fileNames;
  const { [path]: _old, ...others } = aside;
  const keepsOld = covers && old !== undefined && !(path in rest.fileNames);
  const isRedundant = value === true && isTree(old);
  const changed: Draft = {
    ...rest,
    scenario:
      value === null ? withoutKey(scenario, path) : isRedundant ? scenario : withGiven(scenario, path, value),
    typed: text === undefined || value === null ? typed : { ...typed, [path]: { text } },
    fileNames: fileName ? { ...fileNames, [path]: fileName } : fileNames,
    aside: keepsOld ? { ...aside, [path]: old } : covers || value === null ? aside : others,
  };
  return Object.entries(changed.aside).reduce(takeBack, changed);
}

/** Keeps text that could not be read, beside the value that it was to replace. Without `entry`, forgets it. */
export function withUnread(draft: Draft, path: string, entry?: { text: string; fault: string }): Draft {
  const { [path]: _, ...typed } = draft.typed;
  return { ...draft, typed: entry ? { ...typed, [path]: entry } : typed };
}

/** Gives everything that is kept by key path, in sweeps and cases too, the paths that `pathsFor` returns. */
export function withPathsMapped(draft: Draft, pathsFor: (path: string) => string[]): Draft {
  const placesFor = (place: string): string[] =>
    place.startsWith(SWEEP)
      ? pathsFor(place.slice(SWEEP.length)).map((path) => SWEEP + path)
      : pathsFor(place);
  const mapped = <T>(byPath: Record<string, T>): Record<string, T> =>
    Object.fromEntries(
      Object.entries(byPath).flatMap(([old, value]) => placesFor(old).map((path) => [path, value])),
    );
  const { scenario, typed, fileNames, aside } = draft;
  const cases =
    Array.isArray(scenario.cases) && scenario.cases.map((one) => (isTree(one) ? mapped(one) : one));
  const moved = { typed: mapped(typed), fileNames: mapped(fileNames), aside: mapped(aside) };
  return withAxes(
    { ...draft, ...moved, scenario: { ...scenario, ...(cases && { cases }) } },
    mapped(axesOf(scenario)),
  );
}
