import type * as z from "zod";
import { InputError, quote } from "../base/errors.ts";
import { LIMITS } from "../base/limits.ts";
import type { BaseScenario, Model } from "./model.ts";
import { explainIssues } from "./explain.ts";
import { type Key, type Tree, childKey, groupsOf, isTree, keysWithin, rootKey } from "./tree.ts";

/** Rebuilds every group of a scenario, innermost last, as `change` returns it. */
function mapGroups(
  key: Key,
  value: unknown,
  path: string[],
  change: (group: Tree, key: Key, path: string[]) => Tree,
): unknown {
  // In YAML, a group with nothing under it is null.
  const given = value === null && groupsOf(key).length === key.forms.length ? {} : value;
  if (!isTree(given) || key.read) return given;
  const entries = Object.entries(change(given, key, path)).map(([name, child]) => {
    const inner = typeof child === "object" && childKey(key, given, name);
    return [name, inner ? mapGroups(inner, child, [...path, name], change) : child];
  });
  return Object.fromEntries(entries);
}

/** Pairs of a key that is given and a sibling that it stands in for. */
function replacements(group: Tree, key: Key): [string, string][] {
  const keys = keysWithin(key, group) ?? {};
  const given = Object.keys(group).filter((name) => group[name] !== undefined && keys[name]?.replaces);
  return given.flatMap((name) => keys[name].replaces!.map((rival): [string, string] => [name, rival]));
}

function refuseRivals(group: Tree, key: Key, path: string[]): Tree {
  const pathOf = (sibling: string): string => [...path, sibling].join(".");
  const [name, rival] = replacements(group, key).find(([, other]) => group[other] !== undefined) ?? [];
  if (name) throw new InputError(`stands in for ${pathOf(rival!)}; give one of the two`, pathOf(name));
  return group;
}

function checkLabels(schemes: unknown): void {
  if (!isTree(schemes)) return;
  const labels = Object.keys(schemes);
  if (labels.length === 0 || labels.length > LIMITS.schemes) {
    throw new InputError(
      `has ${labels.length} entries, but must have from 1 to ${LIMITS.schemes}`,
      "schemes",
    );
  }
  const bad = labels.find((label) => label in Object.prototype || !/^\P{Cc}{1,100}$/u.test(label));
  if (bad !== undefined) {
    throw new InputError(
      `${quote(bad)} cannot be a label; use 1 to 100 printable characters that JavaScript does not reserve`,
      "schemes",
    );
  }
}

/** Checks a group of declared keys and fills in its defaults. The first fault is thrown as an `InputError`. */
export function parseKeys<T>(schema: z.ZodType<T>, value: unknown): T {
  const root = rootKey({ schema });
  const given = mapGroups(root, value, [], refuseRivals);
  const parsed = schema.safeParse(given);
  if (!parsed.success) throw explainIssues(root, given, parsed.error.issues);
  return parsed.data;
}

/** Checks the scenario of one point and fills in its defaults. */
export function parsePoint<Scenario extends BaseScenario>(model: Model<Scenario>, given: Tree): Scenario {
  checkLabels(given.schemes);
  const scenario = parseKeys(model.schema, given);
  model.check?.(scenario);
  return scenario;
}

/**
 * A parsed scenario without the defaults of keys that others stand in for, so that it parses again, and without those
 * that have no effect at `point`, one of its points.
 */
export function inForce(model: Model, scenario: Tree, point = scenario as unknown as BaseScenario): Tree {
  return mapGroups(rootKey(model), scenario, [], (group, key, path) => {
    const replaced = new Set(replacements(group, key).map(([, rival]) => rival));
    const isIdle = (name: string, value: unknown): boolean =>
      model.keyFacts?.(point, [...path, name])?.unused === true &&
      isDefault(childKey(key, group, name), value);
    return Object.fromEntries(
      Object.entries(group).filter(
        ([name, value]) => value !== undefined && !replaced.has(name) && !isIdle(name, value),
      ),
    );
  }) as Tree;
}

function isDefault(key: Key | undefined, value: unknown): boolean {
  if (!key || !isTree(value)) return value === key?.default;
  return Object.entries(value).every(([name, inner]) => isDefault(childKey(key, value, name), inner));
}
