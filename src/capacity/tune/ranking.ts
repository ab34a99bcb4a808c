// Which candidates deserve more replications, going by the rows that they have so far.
import type { Row } from "../../model/model.ts";
import { type Requirement, type Verdict, judge, shortfall } from "../../study/require.ts";

export interface Goal {
  metric: string;
  maximise: boolean;
  requirements: Requirement[];
}

/** What a row says of its candidate. */
export interface Standing {
  /** The metric, negated where it is maximised, with the ends of its interval. Infinity where it has no value. */
  cost: number;
  leastCost: number;
  mostCost: number;
  verdict: Verdict;
  /** The shortfall of the means, and of the unsafe ends of the intervals. */
  miss: number;
  risk: number;
  /** Settings that gave the very same figures differ in nothing that matters, like barring times without barring. */
  figures: string;
  /** Of equals, the one that changes the present setting least is preferred. */
  change: number;
}

export function standingOf(row: Row, { metric, maximise, requirements }: Goal, change: number): Standing {
  const { mean, low, high } = row.metrics[metric] ?? { mean: null, low: null, high: null };
  const costOf = (value: number | null, otherwise: number): number =>
    value === null ? otherwise : maximise ? -value : value;
  const verdict = judge(requirements, row);
  return {
    cost: costOf(mean, Infinity),
    leastCost: costOf(maximise ? high : low, -Infinity),
    mostCost: costOf(maximise ? low : high, Infinity),
    verdict: mean === null && verdict !== "fails" ? "undefined" : verdict,
    miss: shortfall(requirements, row),
    risk: shortfall(requirements, row, "safely"),
    figures: Object.values(row.metrics)
      .map((estimate) => estimate.mean)
      .join(),
    change,
  };
}

export const mayQualify = ({ verdict }: Standing): boolean => verdict === "meets" || verdict === "close";
const seemsToQualify = (one: Standing): boolean => mayQualify(one) && one.miss === 0;

/** Infinite costs differ by NaN, which counts as a tie. */
const byCost = (a: Standing, b: Standing): number => a.cost - b.cost || a.change - b.change;

/** Those whose means meet the requirements, best first. */
export const byPromise = <T extends Standing>(field: T[]): T[] => field.filter(seemsToQualify).sort(byCost);

/** The same, with those first that are surest to meet them. */
export const bySafety = <T extends Standing>(field: T[]): T[] =>
  field.filter(seemsToQualify).sort((a, b) => a.risk - b.risk || byCost(a, b));

/** The others, those first that come nearest. */
export const byNearness = <T extends Standing>(field: T[]): T[] =>
  field.filter((one) => !seemsToQualify(one)).sort((a, b) => a.miss - b.miss || byCost(a, b));

/**
 * The best `count` of a field. The best settings tend to lie at the edge of a requirement, so a quarter of the places
 * go to better ones just beyond it, and a quarter to safe ones, in case nothing at the edge can be shown to qualify.
 */
export function shortlist<T extends Standing>(field: T[], count: number): T[] {
  const promising = byPromise(field);
  const beyond = byNearness(field).filter(({ cost }) => promising.length === 0 || cost < promising[0].cost);
  const queues = [promising, bySafety(field), promising, beyond];
  const chosen = new Map<string, T>();
  for (let turn = 0; chosen.size < count && queues.some(({ length }) => length > 0); turn++) {
    const queue = queues[turn % queues.length];
    while (queue.length > 0 && chosen.has(queue[0].figures)) queue.shift();
    if (queue.length > 0) chosen.set(queue[0].figures, queue.shift()!);
  }
  return [...chosen.values()];
}

/** Without those that clearly fail, or are clearly worse than one that clearly qualifies. */
export function inTheRunning<T extends Standing>(field: T[]): T[] {
  const toBeat = field.reduce(
    (least, { verdict, mostCost }) => (verdict === "meets" ? Math.min(least, mostCost) : least),
    Infinity,
  );
  return field.filter((one) => mayQualify(one) && one.leastCost <= toBeat);
}
