// What is kept of simulated replications: plain data of a fixed size, which merges.
import type { Outcome } from "../../model/model.ts";
import { type Moments, mergeMoments, momentsOf } from "../../stats/moments.ts";

/** By metric, the moments of each run: one run a preparation. */
export type Samples = Record<string, Moments[]>;

export interface SchemeTally {
  values: Samples;
  /** This scheme's values minus those of the first scheme. */
  differences: Samples;
  /** Typed, since a histogram of delays has thousands of entries and crosses from a worker for each point. */
  sums: Record<string, Float64Array>;
}

/** One entry a scheme, in order. */
export type Tally = SchemeTally[];

function mergeRecords<T>(
  a: Record<string, T>,
  b: Record<string, T>,
  merge: (a: T, b: T) => T,
): Record<string, T> {
  const merged = { ...a };
  for (const name in b) merged[name] = name in a ? merge(a[name], b[name]) : b[name];
  return merged;
}

function addSums(a: ArrayLike<number>, b: ArrayLike<number>): Float64Array {
  if (a.length < b.length) return addSums(b, a);
  const sums = new Float64Array(a);
  for (let i = 0; i < b.length; i++) sums[i] += b[i];
  return sums;
}

/**
 * Run k of one side minus run k of the other, replication by replication. The side with fewer runs goes round again,
 * and where that weighs them unevenly, all pairs are moved so that they still average to the difference of the means.
 */
function pairedDifferences(a: ArrayLike<number>[], b: ArrayLike<number>[]): Float64Array[] {
  const count = Math.max(a.length, b.length);
  const pairs = Array.from({ length: count }, (_, k) => new Float64Array(a[k % a.length]));
  const meanAt = (runs: ArrayLike<number>[], i: number): number =>
    runs.reduce((sum, run) => sum + run[i], 0) / runs.length;
  const uneven = count % a.length !== 0 || count % b.length !== 0;
  for (let i = 0; i < a[0].length; i++) {
    for (let k = 0; k < count; k++) pairs[k][i] -= b[k % b.length][i];
    const shift = uneven ? meanAt(a, i) - meanAt(b, i) - meanAt(pairs, i) : 0;
    if (shift) for (const pair of pairs) pair[i] += shift;
  }
  return pairs;
}

function schemeTally(runs: Outcome[], first: Outcome[] | undefined): SchemeTally {
  const tally: SchemeTally = { values: {}, differences: {}, sums: {} };
  for (const name in runs[0].values) {
    tally.values[name] = runs.map((run) => momentsOf(run.values[name]));
    if (!first?.[0].values[name]) continue;
    const [own, reference] = [runs, first].map((side) => side.map((run) => run.values[name]));
    tally.differences[name] = pairedDifferences(own, reference).map(momentsOf);
  }
  for (const { sums = {} } of runs) {
    for (const name in sums) tally.sums[name] = addSums(sums[name], tally.sums[name] ?? []);
  }
  return tally;
}

export function tallyOf(outcomes: Outcome[][]): Tally {
  return outcomes.map((runs, scheme) => schemeTally(runs, scheme > 0 ? outcomes[0] : undefined));
}

/** Rounding makes the order matter: `a` holds the earlier replications. */
function mergeTallies(a: Tally, b: Tally): Tally {
  const mergeRuns = (early: Moments[], late: Moments[]): Moments[] =>
    early.map((run, k) => mergeMoments(run, late[k]));
  return a.map((early, scheme) => ({
    values: mergeRecords(early.values, b[scheme].values, mergeRuns),
    differences: mergeRecords(early.differences, b[scheme].differences, mergeRuns),
    sums: mergeRecords(early.sums, b[scheme].sums, addSums),
  }));
}

/**
 * Merges consecutive tallies in pairs, then pairs of pairs, and so on. So blocks that were first merged
 * in groups of any power of two give the same bits, and how a point is cut into jobs cannot show in its rows.
 */
export class TallyTree {
  private readonly stack: Tally[] = [];
  private count = 0;

  add(tally: Tally): void {
    for (let n = ++this.count; n % 2 === 0; n /= 2) tally = mergeTallies(this.stack.pop()!, tally);
    this.stack.push(tally);
  }

  /** The total, after which the tree is empty. */
  take(): Tally {
    this.count = 0;
    return this.stack.splice(0).reduceRight((late, early) => mergeTallies(early, late));
  }
}
