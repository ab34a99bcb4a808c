// How many replications a search spends on one setting to decide whether it meets the requirements.
import { InputError, quote } from "../base/errors.ts";
import { LIMITS } from "../base/limits.ts";
import type { Row } from "../model/model.ts";
import type { Tree } from "../model/tree.ts";
import { type Requirement, coarseness, judge } from "../study/require.ts";
import { Study } from "../study/study.ts";

export interface Budget<Setting> {
  /** No setting is accepted on fewer. */
  usual: number;
  /** One that is near a bound gets up to this many. */
  most: number;
  /** A claim about a rare event gets as many as it needs, if they are within this. */
  affordable: (setting: Setting) => number;
}

/** With fewer, intervals are too wide to accept anything. */
const LEAST_REPLICATIONS = 4;
const MOST_REPLICATIONS_RATIO = 8;
/** The most work at one setting, by the model's own estimate, to show a claim about a rare event. */
const RARE_EVENT_MS = 20_000;

const GROWTH = 8;
/** A setting that would fail with half its interval needs fewer to be sure of. */
const GROWTH_TO_REJECT = 3;
/** A rare share is undecided for good once its interval is this much of what the bound allows. */
const FINE_ENOUGH = 0.5;

/** From the scenario's `own` replications, and the `most` that the user allows. */
export function budgetOf<Setting>(
  own: number,
  most: number | undefined,
  scenarioAt: (setting: Setting) => Tree,
): Budget<Setting> {
  const usual = Math.max(LEAST_REPLICATIONS, own);
  function affordable(setting: Setting): number {
    const [{ replicationMs }] = new Study(scenarioAt(setting)).survey().work;
    return Math.min(LIMITS.replications, Math.floor(RARE_EVENT_MS / replicationMs));
  }
  if (most === undefined) {
    return { usual, most: Math.min(LIMITS.replications, MOST_REPLICATIONS_RATIO * usual), affordable };
  }
  if (Number.isInteger(most) && most >= usual && most <= LIMITS.replications) {
    return { usual, most, affordable: () => most };
  }
  throw new InputError(
    `--max-replications is ${quote(most)}, but must be a whole number from ${usual} to ${LIMITS.replications}`,
  );
}

/** The replications to try after a row that was too close to call: more than it had, or else no more are worth it. */
export function moreReplications<Setting>(
  { value, replications, row }: { value: Setting; replications: number; row: Row },
  requirements: readonly Requirement[],
  { usual, most, affordable }: Budget<Setting>,
): number {
  if (replications < usual) return usual;
  const growth = judge(requirements, row, 0.5) === "fails" ? GROWTH_TO_REJECT : GROWTH;
  if (replications < most) return Math.min(most, growth * replications);
  // At best, with no event seen, the interval narrows in proportion to the replications.
  const coarse = coarseness(requirements, row);
  if (coarse <= FINE_ENOUGH || coarse * replications > affordable(value)) return replications;
  return Math.min(affordable(value), Math.ceil(Math.min(growth, 4 * coarse) * replications));
}
