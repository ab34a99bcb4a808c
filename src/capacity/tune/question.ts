// What a user asks of `tune`: the keys to vary with their values, and the metric to make least or greatest.
import { InputError, quote, suggest } from "../../base/errors.ts";
import type { Metrics } from "../../model/metrics.ts";
import { type Tree, isTree, wordsOf } from "../../model/tree.ts";
import { checkGuarded, parseRequirements } from "../../study/require.ts";
import { type RunOptions, planStudy } from "../../study/run.ts";
import { displaces, withKey } from "../../study/scenario/edit.ts";
import type { Knob } from "../knobs.ts";
import type { Goal } from "./ranking.ts";

export interface TuneOptions extends Pick<RunOptions, "require" | "onProgress" | "signal" | "executor"> {
  /** Each as "PATH" or "PATH=1,2,3"; or by path, a list or null. Without a list, a key takes the standard's values. */
  vary: string | readonly string[] | Record<string, readonly unknown[] | null>;
  /** The metric to make least. */
  minimise?: string;
  /** The metric to make greatest, or true for that of `minimise`. */
  maximise?: string | boolean;
  minimize?: string;
  maximize?: string | boolean;
  /** The most replications at one setting, as for `capacity`. */
  maxReplications?: number;
}

export interface Varied {
  path: string;
  list?: readonly unknown[];
}

/** Even three values of each make a first look of thousands of settings. */
const MOST_KEYS = 8;

async function parseVary(text: unknown, scenario: Tree): Promise<[string, unknown]> {
  const [, path, list] = (typeof text === "string" && /^([^=]+)(?:=(.+))?$/s.exec(text.trim())) || [];
  if (!path)
    throw new InputError(
      `--vary ${quote(text)}: must be PATH or PATH=LIST, such as rach.backoffMs=20,240,960`,
    );
  if (!list) return [path, null];
  const { parseValue } = await import("../../study/scenario/text.ts");
  const target = { scenario, path: `sweep.${path.trim()}` };
  const values = parseValue(`[${list}]`, `--vary ${path}`, target) as unknown[];
  // The list may have brackets of its own.
  return [path.trim(), values.length === 1 && Array.isArray(values[0]) ? values[0] : values];
}

export async function variedKeys(vary: TuneOptions["vary"] | undefined, scenario: Tree): Promise<Varied[]> {
  const entries = isTree(vary)
    ? Object.entries(vary)
    : await Promise.all([vary ?? []].flat().map((text) => parseVary(text, scenario)));
  if (entries.length === 0 || entries.length > MOST_KEYS)
    throw new InputError(`--vary names ${entries.length} keys, but must name from 1 to ${MOST_KEYS}`);
  return entries.map(([path, list], i) => {
    const clash = entries.slice(0, i).find(([earlier]) => displaces(scenario, path, earlier));
    if (clash) throw new InputError(`would undo ${clash[0]}, which is varied too; vary one of the two`, path);
    if (list === null || list === undefined) return { path };
    if (Array.isArray(list) && list.length > 0) return { path, list };
    throw new InputError(`has ${quote(list)} to vary over, but must have a list of values`, path);
  });
}

/** The values to try, each once, and rising if they are numbers. */
export async function valuesOf(
  { path, key, standard }: Knob,
  { list }: Varied,
  scenario: Tree,
): Promise<readonly unknown[]> {
  if (key?.read)
    throw new InputError("cannot be varied, since it names a file; compare files with sweep", path);
  if (list) {
    const values = [...new Map(list.map((value) => [JSON.stringify(value), value])).values()];
    return values.every((value) => typeof value === "number") ? values.sort((a, b) => a - b) : values;
  }
  if (standard) return standard.values;
  // For a key that does not exist, the check of the scenario has the best message.
  if (!key) await planStudy(withKey(scenario, path, 1));
  // The key of a `type` knows only the word that it has now.
  if (key?.forms.every(({ is }) => is === "word") && key.forms.length > 1) return wordsOf(key);
  if (key?.forms.every(({ is }) => is === "flag")) return [false, true];
  throw new InputError(`has no standard values, so list those to try, as --vary ${path}=A,B,C`, path);
}

export function goalOf(options: TuneOptions, known: { metrics: Metrics }): Goal {
  const { minimise, minimize, maximise, maximize, require = [] } = options;
  const named = new Set([minimise, minimize, maximise, maximize].filter((name) => typeof name === "string"));
  if (named.size !== 1)
    throw new InputError("give one metric to improve, as --minimise METRIC or --maximise METRIC");
  const [metric] = named;
  const goal = {
    metric,
    maximise: Boolean(maximise || maximize),
    requirements: parseRequirements(require, known),
  };
  const option = goal.maximise ? "--maximise" : "--minimise";
  if (!Object.hasOwn(known.metrics, metric))
    throw new InputError(
      `${option} ${quote(metric)}: unknown metric. ${suggest(metric, Object.keys(known.metrics))}`,
    );
  checkGuarded(option, metric, goal.requirements, known);
  return goal;
}
