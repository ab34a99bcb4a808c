// The values of the varied key that a capacity search tries.
import { InputError, quote } from "../base/errors.ts";
import { type Tree, allowedBy, isTree, lookUp, rootKey } from "../model/tree.ts";
import { modelNamed } from "../study/models.ts";
import { planStudy } from "../study/run.ts";
import { splitPath, withKey } from "../study/scenario/edit.ts";
import type { Knob } from "./knobs.ts";

interface Bounds {
  min: number;
  max: number;
  whole: boolean;
}

export interface Range extends Bounds {
  /** The scan comes no nearer to `min` than this. */
  finest: number;
  /** What the key itself allows. */
  allowed: Bounds;
  /** Where a standard signals the key: its values in the range, which are then the only ones tried. */
  steps?: number[];
}

/** A default range reaches values that cost this many times the scenario as it is, or this long, if that is more. */
const COST_RATIO = 8;
const COST_MS = 3000;
/** It reaches this factor above the scenario's own value, and the scan this factor below it. */
const REACH = 1024;
/** Stands in for the scenario's own value where that is 0, "auto" or not given. */
const TYPICAL = 10;

/** The scan takes this many equal steps, and also halves its way down from the top. */
const EQUAL_STEPS = 8;

/** Bisection stops at this share of the value. */
const RESOLUTION = 0.005;

/** A number in place of the user's own sites or arrival times would answer another question than the one asked. */
function refuseLostList(scenario: Tree, path: string, names: string[]): void {
  const holderIn = (tree: Tree): unknown =>
    lookUp(rootKey(modelNamed(tree.model)), tree, names.slice(0, -1)).value;
  const [before, after] = [holderIn(scenario), holderIn(withKey(scenario, path, 1))];
  if (!isTree(before) || !isTree(after)) return;
  const lost = Object.keys(before).find(
    (name) => typeof before[name] === "object" && typeof after[name] !== "object",
  );
  if (lost === undefined) return;
  const list = names.with(-1, lost).join(".");
  throw new InputError(`cannot be varied, since a number would replace the list or file in ${list}`, path);
}

/** The values that a key allows. */
async function boundsOf(scenario: Tree, { path, key }: Knob): Promise<Bounds> {
  // For a key that does not exist, the check of the scenario has the best message.
  if (!key) await planStudy(withKey(scenario, path, 1));
  const form = key?.forms.find((candidate) => candidate.is === "number");
  if (!form)
    throw new InputError(
      `cannot be varied, since it is ${key ? allowedBy(key) : "no key"} and not a number`,
      path,
    );
  refuseLostList(scenario, path, splitPath(scenario, path));
  return form;
}

/** The rough cost of a scenario, or Infinity if the model refuses it. */
function costMs(scenario: Tree): Promise<number> {
  return planStudy(scenario).then(
    ({ ms }) => ms,
    (error: unknown) => (error instanceof InputError ? Infinity : Promise.reject(error)),
  );
}

/** The candidates for the ends of a default range: doublings about `anchor`, or equal steps where the key can be negative. */
function ladder({ min, max, whole }: Bounds, anchor: number): number[] {
  const values = [anchor, min];
  if (min < 0) for (let i = 1; i <= 32; i++) values.push(min + ((max - min) * i) / 32);
  else for (let value = anchor / REACH; value <= anchor * REACH; value *= 2) values.push(value);
  return values
    .map((value) => Math.min(max, Math.max(min, whole ? Math.ceil(value) : value)))
    .filter(Number.isFinite);
}

/** The standard's values between the given ends that the scenario can take, if there are any. */
async function standardRange(
  scenario: Tree,
  { path, standard }: Knob,
  { min = -Infinity, max = Infinity }: Partial<Bounds>,
): Promise<Range | undefined> {
  const legal: number[] = [];
  for (const value of standard?.values ?? [])
    if ((await costMs(withKey(scenario, path, value))) < Infinity) legal.push(value);
  const steps = legal.filter((value) => value >= min && value <= max);
  if (steps.length === 0) return undefined;
  const endsOf = (values: number[]): Bounds => ({ min: values[0], max: values.at(-1)!, whole: false });
  return { ...endsOf(steps), finest: 0, allowed: endsOf(legal), steps };
}

/** The range of a search in a scenario of one point. An end that is not given goes as far as is valid and quick to run. */
export async function rangeOf(
  scenario: Tree,
  knob: Knob,
  given: { min?: number; max?: number },
): Promise<Range> {
  const { path, value: own } = knob;
  const ends = (["min", "max"] as const).filter((end) => given[end] !== undefined);
  const odd = ends.find((end) => !Number.isFinite(given[end]));
  if (odd) throw new InputError(`--${odd} is ${quote(given[odd])}, but must be a number`);
  const stepped = await standardRange(scenario, knob, given);
  if (stepped) return stepped;

  const allowed = await boundsOf(scenario, knob);
  for (const end of ends) await planStudy(withKey(scenario, path, given[end]));
  const { min = allowed.min, max = allowed.max } = given;
  if (min > max) throw new InputError(`--min is ${min}, but must be at most --max, ${max}`);
  const { whole } = allowed;
  const anchor = Math.min(max, Math.max(min, typeof own === "number" && own !== 0 ? own : TYPICAL));
  const finest = whole ? 1 : Math.min(Math.abs(anchor) || TYPICAL, max - min) / REACH;
  if (given.min !== undefined && given.max !== undefined) return { min, max, whole, finest, allowed };

  const anchorMs = await costMs(withKey(scenario, path, anchor));
  const usualMs = anchorMs < Infinity ? anchorMs : (await planStudy(scenario)).ms;
  const reached = [given.min, given.max].filter((end) => end !== undefined);
  for (const value of ladder({ min, max, whole }, anchor)) {
    const ms = await costMs(withKey(scenario, path, value));
    if (ms <= Math.max(COST_MS, COST_RATIO * usualMs)) reached.push(value);
  }
  if (reached.length === 0) {
    await planStudy(withKey(scenario, path, anchor));
    throw new InputError("has no default range; give --min and --max", path);
  }
  return { min: Math.min(...reached), max: Math.max(...reached), whole, finest, allowed };
}

/** The number with the fewest digits within `slack` of a value. */
function roundest(value: number, slack: number, whole: boolean): number {
  for (let digits = 1; digits < 17; digits++) {
    const rounded = Number(value.toPrecision(digits));
    if (Math.abs(rounded - value) <= slack) return whole ? Math.round(rounded) : rounded;
  }
  return whole ? Math.round(value) : value;
}

/** The values of the coarse scan, rising from one end of the range to the other. */
export function scanValues({ min, max, whole, finest, steps }: Range): number[] {
  if (steps) return [...steps];
  const step = (max - min) / EQUAL_STEPS;
  const inner = Array.from({ length: EQUAL_STEPS - 1 }, (_, i) =>
    roundest(min + step * (i + 1), step / 8, whole),
  );
  for (let above = step / 2; min >= 0 && above > Math.max(min, finest) / 2; above /= 2) {
    inner.push(roundest(min + above, above / 8, whole));
  }
  return [...new Set([min, ...inner.filter((value) => value > min && value < max), max])].toSorted(
    (a, b) => a - b,
  );
}

/** A round value near the middle of two, or undefined once they are as close as the search tells apart. */
export function between(
  a: number,
  b: number,
  { min, max, whole, steps }: Range,
  firstGap: number,
): number | undefined {
  if (steps) return undefined;
  const gap = Math.abs(a - b);
  const size = Math.min(Math.max(Math.abs(a), Math.abs(b)), max - min);
  if (gap <= Math.max(whole ? 1 : RESOLUTION * RESOLUTION * firstGap, RESOLUTION * size)) return undefined;
  const middle = roundest((a + b) / 2, gap / 8, whole);
  return middle === a || middle === b ? undefined : middle;
}
