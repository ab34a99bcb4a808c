import type { Result } from "../study/run.ts";

/** One of our results beside what was published. */
export interface Check {
  name: string;
  source: string;
  ours: number;
  /** For a finding, the value that ours must be below. */
  published: number;
  difference: number;
  /** Null for a finding, which has no size. */
  tolerance: number | null;
  status: "agrees" | "holds" | "known departure" | "miss";
  pass: boolean;
  /** Why we differ, and the independent value that we must match instead. */
  departure?: Departure;
}

export interface Departure {
  reason: string;
  reference: number;
  tolerance: number;
}

/** Runs a scenario on whatever the validation was given. */
export type Runner = (scenario: object) => Promise<Result>;

/** Ours must be within `tolerance` of the published value or, for a known departure, match its reference. */
export function compare(
  name: string,
  source: string,
  ours: number,
  published: number,
  tolerance: number,
  departure?: Departure,
): Check {
  const difference = ours - published;
  const agrees = Math.abs(difference) <= tolerance;
  const pass =
    agrees || (departure !== undefined && Math.abs(ours - departure.reference) <= departure.tolerance);
  const status = agrees ? "agrees" : pass ? "known departure" : "miss";
  return {
    name,
    source,
    ours,
    published,
    difference,
    tolerance,
    status,
    pass,
    ...(agrees ? {} : { departure }),
  };
}

/** A finding that a paper states without a number: ours must be below `bound`. */
export function below(name: string, source: string, ours: number, bound: number): Check {
  const pass = ours < bound;
  return {
    name,
    source,
    ours,
    published: bound,
    difference: ours - bound,
    tolerance: null,
    status: pass ? "holds" : "miss",
    pass,
  };
}

/** A metric's mean in the row of a scheme at a point. NaN, which passes no check, where it has none. */
export function meanOf({ rows }: Result, scheme: string, metric: string, point: object = {}): number {
  const row = rows.find(
    (row) =>
      row.scheme === scheme && Object.entries(point).every(([path, value]) => row.point[path] === value),
  );
  return row?.metrics[metric]?.mean ?? NaN;
}
