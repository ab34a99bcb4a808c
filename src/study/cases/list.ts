// The `cases` of a scenario once their table is read: a list, each entry with a name and values by key path.
import { InputError, quote, suggest } from "../../base/errors.ts";
import { LIMITS } from "../../base/limits.ts";
import { type Tree, isTree, lookUp, rootKey } from "../../model/tree.ts";
import { modelNamed } from "../models.ts";
import { displaces, splitPath, withKeys } from "../scenario/edit.ts";

export interface Case {
  name: string;
  /** Where it stands in its table, for messages. A result does not keep it. */
  line?: number;
  values: Tree;
}

/** These say what the study is, so neither a case nor a sweep can change them. */
export const isStudyKey = (path: string): boolean => /^(model|sweep|cases?)(\.|$)/.test(path);

export const entryOf = ({ name, line, values }: Case): Tree => ({ name, ...(line && { line }), ...values });

const placeOfCase = ({ name, line }: Case): string => `case ${quote(name)}${line ? ` (line ${line})` : ""}`;

/** A fault in the user's input, with the case that it arose in. Any other error stays as it is. */
export function inCase(error: unknown, one: Case | undefined): unknown {
  if (!one || !(error instanceof InputError)) return error;
  return Object.assign(new InputError(`${placeOfCase(one)}: ${error.message}`), { key: error.key });
}

function caseOf(entry: unknown, index: number): Case {
  const { name, line, ...values } = isTree(entry) ? entry : ({} as Tree);
  const text = typeof name === "number" ? String(name) : name;
  if (typeof text !== "string" || !/^\P{Cc}{1,200}$/u.test(text)) {
    throw new InputError(
      `${typeof line === "number" ? `line ${line}` : `entry ${index + 1}`} has ${name ? `the name ${quote(name)}` : "no name"}, but each case needs a name of 1 to 200 printable characters`,
      "cases",
    );
  }
  if (line === undefined || typeof line === "number") return { name: text, line, values };
  throw new InputError(`${quote(text)} has the key "line", which is no key of a scenario`, "cases");
}

/** The cases of a scenario, if it has any. Their values are checked later, with the points that they make. */
export function casesOf({ cases }: Tree): Case[] {
  if (cases === undefined || cases === null) return [];
  if (!Array.isArray(cases) || cases.length === 0) {
    throw new InputError(
      `is ${quote(cases)}, but must name a CSV file, or be a list such as [{ name: north, traffic.devices: 500 }]`,
      "cases",
    );
  }
  if (cases.length > LIMITS.sweepPoints)
    throw new InputError(
      `has ${cases.length} entries, but at most ${LIMITS.sweepPoints} are allowed`,
      "cases",
    );
  const named = new Map<string, Case>();
  for (const one of cases.map(caseOf)) {
    const first = named.get(one.name);
    if (first) throw inCase(new InputError(`has the same name as ${placeOfCase(first)}; rename one`), one);
    named.set(one.name, one);
  }
  return [...named.values()];
}

/** Refuses a case in which one value would undo another, or be undone by the sweep, which is applied after it. */
export function checkCases(base: Tree, cases: Case[], swept: string[]): void {
  const checked = new Set<string>();
  for (const one of cases) {
    const own = Object.keys(one.values);
    if (checked.has(own.join("\n"))) continue;
    checked.add(own.join("\n"));
    try {
      const fixed = own.find(isStudyKey);
      if (fixed) throw new InputError("cannot differ between cases", fixed);
      const scenario = withKeys(base, one.values);
      for (const [i, path] of [...own, ...swept].entries()) {
        const undone = own.slice(0, i).find((earlier) => displaces(scenario, path, earlier));
        if (!undone) continue;
        const other = i < own.length ? path : `the sweep of ${path}`;
        throw new InputError(`would be undone by ${other}; give one of the two`, undone);
      }
    } catch (error) {
      throw inCase(error, one);
    }
  }
}

/** The scenario with only the cases that its `case` key names. */
export function withChosenCases({ case: chosen, ...scenario }: Tree): Tree {
  if (chosen === undefined || chosen === null) return scenario;
  const cases = casesOf(scenario);
  if (cases.length === 0) throw new InputError("picks from cases, but the scenario has none", "case");
  const wanted = new Set([chosen].flat().map(String));
  const names = new Set(cases.map(({ name }) => name));
  const unknown = [...wanted].find((name) => !names.has(name));
  if (unknown !== undefined) {
    const hint = suggest(unknown, [...names]);
    throw new InputError(
      `no case is named ${quote(unknown)}. ${hint.length > 400 ? `${hint.slice(0, 400)}...` : hint}`,
      "case",
    );
  }
  return { ...scenario, cases: cases.filter(({ name }) => wanted.has(name)).map(entryOf) };
}

/** Makes the scenario's own value at `path` hold in every case, as a user who has just set it expects. */
export function withCasesOverruled(scenario: Tree, path: string): Tree {
  if (isStudyKey(path) || !Array.isArray(scenario.cases)) return scenario;
  const { value } = lookUp(rootKey(modelNamed(scenario.model)), scenario, splitPath(scenario, path));
  const cases = casesOf(scenario);
  const columns = [...new Set(cases.flatMap(({ values }) => Object.keys(values)))];
  // A group that is given anew, such as a scheme, still takes the cases' values for keys inside it.
  const lost = columns.filter(
    (column) => displaces(scenario, path, column) && (value === undefined || !column.startsWith(`${path}.`)),
  );
  const overruled = cases.map((one) => {
    const kept = Object.entries(one.values).filter(([column]) => !lost.includes(column));
    const holdsIt = kept.some(([column]) => path.startsWith(`${column}.`));
    return entryOf({ ...one, values: Object.fromEntries(holdsIt ? [...kept, [path, value]] : kept) });
  });
  return { ...scenario, cases: overruled };
}
