// The values of the varied key that a capacity search tries.
import { InputError, quote } from "../base/errors.ts";
import { type Tree, allowedBy, lookUp, rootKey } from "../model/tree.ts";
import { modelNamed } from "./models.ts";
import { planStudy } from "./run.ts";
import { splitPath, withKey } from "./scenario/edit.ts";

export interface Range {
  min: number;
  max: number;
  whole: boolean;
}

/** A default range reaches values that cost this many times the scenario as it is, or this long, if that is more. */
const COST_RATIO = 8;
const COST_MS = 3000;
/** It reaches down to this share of the scenario's own value. */
const LEAST_SHARE = 1 / 1024;

/** The scan takes this many equal steps, and also halves its way down from the top. */
const EQUAL_STEPS = 8;
const MOST_HALVINGS = 40;

/** Bisection stops at this share of the value. */
const RESOLUTION = 0.005;

/** The values that a key allows, and the one that it has, if that is a number. */
async function numericKey(scenario: Tree, path: string): Promise<Range & { own: unknown }> {
  const names = splitPath(scenario, path);
  if (["model", "seed", "replications", "sweep"].includes(names[0]))
    throw new InputError("cannot be varied", path);
  const { key, value } = lookUp(rootKey(modelNamed(scenario.model)), scenario, names);
  // For a key that does not exist, the check of the scenario has the best message.
  if (!key) await planStudy(withKey(scenario, path, 1));
  const form = key?.forms.find((candidate) => candidate.is === "number");
  if (form) return { ...form, own: value ?? key!.default };
  throw new InputError(
    `cannot be varied, since it is ${key ? allowedBy(key) : "no key"} and not a number`,
    path,
  );
}

/** The rough cost of a scenario, or Infinity if the model refuses it. */
function costMs(scenario: Tree): Promise<number> {
  return planStudy(scenario).then(
    ({ ms }) => ms,
    (error: unknown) => (error instanceof InputError ? Infinity : Promise.reject(error)),
  );
}

/** Doublings from far below `anchor` to the ends of the range, or equal steps where the range crosses zero. */
function ladder({ min, max, whole }: Range, anchor: number): number[] {
  const values = [anchor, max];
  if (min < 0) for (let i = 0; i < 32; i++) values.push(min + ((max - min) * i) / 32);
  else
    for (let value = (anchor || 1) * LEAST_SHARE; value < max; value *= 2) values.push(Math.max(min, value));
  return values.filter(Number.isFinite).map((value) => (whole ? Math.ceil(value) : value));
}

/** The range of a search in a scenario of one point. An end that is not given goes as far as is valid and quick to run. */
export async function rangeOf(
  scenario: Tree,
  path: string,
  given: { min?: number; max?: number },
): Promise<Range> {
  const { own, ...allowed } = await numericKey(scenario, path);
  for (const end of ["min", "max"] as const) {
    const value = given[end];
    if (value === undefined) continue;
    if (!Number.isFinite(value)) throw new InputError(`--${end} is ${quote(value)}, but must be a number`);
    await planStudy(withKey(scenario, path, value));
  }
  const { min = allowed.min, max = allowed.max } = given;
  if (min > max) throw new InputError(`--min is ${min}, but must be at most --max, ${max}`);
  if (given.min !== undefined && given.max !== undefined) return { min, max, whole: allowed.whole };

  const anchor = Math.min(max, Math.max(min, typeof own === "number" ? own : 1));
  const anchorMs = await costMs(withKey(scenario, path, anchor));
  const usualMs = anchorMs < Infinity ? anchorMs : (await planStudy(scenario)).ms;
  const reached = [given.min, given.max].filter((end) => end !== undefined);
  let refusals = 0;
  for (const value of ladder({ ...allowed, min, max }, anchor)) {
    const ms = await costMs(withKey(scenario, path, value));
    if (ms <= Math.max(COST_MS, COST_RATIO * usualMs)) reached.push(value);
    else refusals++;
  }
  if (reached.length === 0) {
    await planStudy(withKey(scenario, path, anchor));
    throw new InputError(`none of ${refusals} values tried is quick to run; give --min and --max`, path);
  }
  return {
    min: given.min ?? Math.min(...reached),
    max: given.max ?? Math.max(...reached),
    whole: allowed.whole,
  };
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
export function scanValues({ min, max, whole }: Range): number[] {
  const step = (max - min) / EQUAL_STEPS;
  const inner = Array.from({ length: EQUAL_STEPS - 1 }, (_, i) =>
    roundest(min + step * (i + 1), step / 8, whole),
  );
  for (
    let i = 0, above = step / 2;
    min >= 0 && i < MOST_HALVINGS && above > Math.max(min / 2, whole ? 0.5 : 0);
    i++
  ) {
    inner.push(roundest(min + above, above / 8, whole));
    above /= 2;
    if (min === 0 && !whole && above < max * LEAST_SHARE * LEAST_SHARE) break;
  }
  return [...new Set([min, ...inner.filter((value) => value > min && value < max), max])].toSorted(
    (a, b) => a - b,
  );
}

/** A round value near the middle of two, or undefined once they are as close as the search tells apart. */
export function between(
  a: number,
  b: number,
  { min, max, whole }: Range,
  firstGap: number,
): number | undefined {
  const gap = Math.abs(a - b);
  const size = Math.min(Math.max(Math.abs(a), Math.abs(b)), max - min);
  if (gap <= Math.max(whole ? 1 : RESOLUTION * RESOLUTION * firstGap, RESOLUTION * size)) return undefined;
  const middle = roundest((a + b) / 2, gap / 8, whole);
  return middle === a || middle === b ? undefined : middle;
}
