// Why a control cannot be used. It then says so, in place of a value that is not the one that runs.
import { isTree } from "../../model/tree.ts";
import type { Draft } from "./draft.ts";
import { applies, axesOf, isWithin, keyAt, standInFor, takesFile } from "./keys.ts";
import { titleAt } from "./words.ts";

/** Where a key holds the contents of a file: its name, if that is known. */
export function fileAt({ scenario, typed, fileNames }: Draft, path: string): string | undefined {
  const { value } = keyAt(scenario, path);
  const isTyped = typed[path] && !typed[path].fault;
  if (typeof value !== "object" || value === null || isTyped || !takesFile(scenario, path)) return undefined;
  return (
    fileNames[path] ?? (Array.isArray(value) ? `a list of ${value.length.toLocaleString("en")}` : "a file")
  );
}

/** How many of the scenario's cases have a value of their own for a key. */
export function casesSetting({ scenario: { cases } }: Draft, path: string): "all" | "some" | undefined {
  const sets = (one: unknown): boolean =>
    isTree(one) && Object.keys(one).some((column) => isWithin(path, column));
  if (!Array.isArray(cases) || !cases.some(sets)) return undefined;
  return cases.every(sets) ? "all" : "some";
}

/** What sets a key in the user's place, if anything does. */
export function lockOf(draft: Draft, path: string): string | undefined {
  const { scenario } = draft;
  if (path === "sweep") return undefined;
  if (Object.keys(axesOf(scenario)).some((swept) => isWithin(path, swept))) return "swept";
  if (casesSetting(draft, path) === "all") return "set by the cases";
  const standIn = standInFor(scenario, path);
  if (standIn) return `set by ${fileAt(draft, standIn) ?? titleAt(scenario, standIn)}`;
  return keyAt(scenario, path).key && !applies(scenario, path) ? "not in use" : undefined;
}
