// A result's rows, judged against requirements and put worst first.
import { type Metrics, metricsOfResult } from "../model/metrics.ts";
import type { Row } from "../model/model.ts";
import { modelNamed } from "./models.ts";
import { type Requirement, formatRequirement, judge, parseRequirements, shortfall } from "./require.ts";
import type { Result } from "./run.ts";

export const MEETS = { fails: false, undefined: false, close: null, meets: true };
const WORST_FIRST = [false, null, true];

/** The rows of each point, in the order of the study however they have been sorted. */
export function rowsByPoint(rows: Row[]): Row[][] {
  const points: Row[][] = [];
  for (const row of rows.toSorted((a, b) => (a.index ?? 0) - (b.index ?? 0))) {
    // Only a point's first scheme has no difference.
    if (row.difference) points.at(-1)!.push(row);
    else points.push([row]);
  }
  return points;
}

/** The numbers of the points in the order in which the rows first show them: in a judged result, worst first. */
export function pointsInOrder(rows: Row[]): number[] {
  const pointOf = new Map(rowsByPoint(rows).flatMap((own, point) => own.map((row) => [row, point])));
  return [...new Set(rows.map((row) => pointOf.get(row)!))];
}

/** Rows that fail come first, the furthest from their bounds at the top; then those too close to call; then the rest. */
export function judged({ rows, ...head }: Result, requirements: Requirement[]): Result {
  const ranked = rowsByPoint(rows)
    .flat()
    .map(({ point, scheme, meets: _meets, index: _index, ...rest }, index) => {
      const meets = MEETS[judge(requirements, rest)];
      const row: Row = { point, scheme, meets, index, ...rest };
      return { row, group: WORST_FIRST.indexOf(meets), miss: shortfall(requirements, row) };
    });
  ranked.sort((a, b) => a.group - b.group || b.miss - a.miss);
  return { ...head, require: requirements.map(formatRequirement), rows: ranked.map(({ row }) => row) };
}

/** A stored result, judged anew if there are requirements. Nothing is simulated. */
export function judgedAgain(stored: Result, require: string | readonly string[] = []): Result {
  const metrics = metricsOfResult(modelNamed(stored.scenario.model), stored);
  const requirements = parseRequirements(require, { metrics });
  return requirements.length > 0 ? judged(stored, requirements) : stored;
}

/** The names of the metrics that a result's requirements bound. */
export const requiredNames = ({ require = [] }: Pick<Result, "require">): string[] =>
  require.map((text) => text.replace(/[<>][^<>]*$/, ""));

/** The same metrics, with those that were required in the default table. */
export function withRequired(metrics: Metrics, result: Pick<Result, "require">): Metrics {
  const required = requiredNames(result).filter((name) => name in metrics);
  return {
    ...metrics,
    ...Object.fromEntries(required.map((name) => [name, { ...metrics[name], headline: true }])),
  };
}
