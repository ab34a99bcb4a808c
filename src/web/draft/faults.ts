// Every fault of a draft, each with the field that it belongs to.
import { InputError, quote } from "../../base/errors.ts";
import type { BaseScenario } from "../../model/model.ts";
import type { Tree } from "../../model/tree.ts";
import { withChosenCases } from "../../study/cases/list.ts";
import { Study } from "../../study/study.ts";
import { PAGE_LIMITS } from "../limits.ts";
import { type Draft, withoutKey } from "./draft.ts";
import { applies, axesOf, isWithin, keyAt, lineageOf, takesFile } from "./keys.ts";

export interface Fault {
  /** That of a field or a group, or "" where there is none to blame. */
  path: string;
  /** Without the path before it. */
  message: string;
}

/** A scenario with more faults than this shows the first ones. */
const MOST_FAULTS = 20;

export const withoutPath = (message: string, path: string): string =>
  message.startsWith(`${path}: `) ? message.slice(path.length + 2) : message;

function isOfSweep(scenario: Tree, key: string): boolean {
  // Only a swept path can name a key that is no path at all.
  const holds = (swept: string): boolean =>
    key === "" || isWithin(key, swept) || (isWithin(swept, key) && keyAt(scenario, key).value === undefined);
  return isWithin(key, "sweep") || Object.keys(axesOf(scenario)).some(holds);
}

/** The fault that an `InputError` tells of. It may have come from a worker. */
export function faultOf(scenario: Tree, { message, key = "" }: { message: string; key?: string }): Fault {
  const path = message.startsWith('case "') ? "cases" : isOfSweep(scenario, key) ? "sweep" : key;
  return { path, message: withoutPath(message, path).replace(/^sweep\./, "") };
}

/** The scenario without the nearest key, at or above `path`, that it gives. */
function withoutCause(scenario: Tree, path: string): Tree | undefined {
  const given = lineageOf(scenario, path).find((each) => keyAt(scenario, each).value !== undefined);
  return given === undefined ? undefined : withoutKey(scenario, given);
}

/** The text at a file key: a file's name, or its contents, which only a worker can judge. */
function fileText(scenario: Tree, path: string): string | undefined {
  const { value } = keyAt(scenario, path);
  return typeof value === "string" && takesFile(scenario, path) ? value : undefined;
}

/**
 * A check stops at its first fault, so the key at fault is taken out and the rest is checked again.
 * `point` is the first point of what remains, with its defaults filled in.
 */
export function inspect({ scenario, typed }: Draft): { faults: Fault[]; point?: BaseScenario } {
  const faults = Object.entries(typed).flatMap(([path, { fault }]) =>
    fault && applies(scenario, path) ? [{ path, message: fault }] : [],
  );
  let rest: Tree | undefined = scenario;
  for (let round = 0; rest && round < MOST_FAULTS; round++) {
    try {
      const study = new Study(withChosenCases(rest));
      // Where all is well so far, the run itself checks the other points.
      const others = faults.length > 0 ? Math.min(study.points, PAGE_LIMITS.rows) : 0;
      for (let point = 1; point < others; point++) study.scenarioAt(point);
      return { faults, point: study.scenarioAt(0) };
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      const { path, message } = faultOf(scenario, error);
      const next = withoutCause(rest, path);
      const text = next && fileText(rest, path);
      const followsFromAnother = faults.some((fault) => isWithin(fault.path, path));
      if (!followsFromAnother && !text?.includes("\n")) {
        const advice = `is ${quote(text)}, but the page cannot open a file by its name. Choose the file`;
        faults.push({ path, message: text ? advice : message });
      }
      rest = next;
    }
  }
  return { faults };
}
