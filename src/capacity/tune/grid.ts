// All combinations of the varied keys' values. A large grid is first looked at coarsely, then closely where it is good.
import { InputError } from "../../base/errors.ts";
import { LIMITS } from "../../base/limits.ts";

export interface Axis {
  /** Numbers are in rising order. */
  values: readonly unknown[];
  /** The value in force before the search. */
  present: unknown;
}

/** One combination: for each axis, the index of its value. */
export type Spot = number[];

/** The first look has about this many spots, and at least this many values of each axis. */
const FIRST_SPOTS = 200;
const LEAST_VALUES = 3;

const indices = (count: number): number[] => Array.from({ length: count }, (_, i) => i);
const product = (counts: number[]): number => counts.reduce((a, b) => a * b, 1);
const combinations = (lists: number[][]): Spot[] =>
  lists.reduce<Spot[]>((spots, list) => spots.flatMap((spot) => list.map((i) => [...spot, i])), [[]]);

export class Grid {
  readonly size: number;
  /** For each axis, how many values the first look takes. */
  private readonly firstCounts: number[];
  /** Words have no order, so none of them can stand for its neighbours. */
  private readonly ordered: boolean[];
  /** The spot nearest to the present setting; -1 on an axis that has nothing like it. */
  private readonly home: Spot;

  constructor(private readonly axes: Axis[]) {
    const counts = axes.map(({ values }) => values.length);
    this.size = product(counts);
    this.ordered = axes.map(({ values }) => values.every((value) => typeof value === "number"));
    this.home = axes.map(({ values, present }, k) => {
      if (!this.ordered[k] || typeof present !== "number")
        return values.findIndex((value) => JSON.stringify(value) === JSON.stringify(present));
      const gaps = values.map((value) => Math.abs((value as number) - present));
      return gaps.indexOf(gaps.reduce((a, b) => Math.min(a, b)));
    });
    while (product(counts) > FIRST_SPOTS) {
      const thinnable = counts.map((count, k) => (this.ordered[k] ? count : 0));
      if (Math.max(...thinnable) <= LEAST_VALUES) break;
      counts[thinnable.indexOf(Math.max(...thinnable))]--;
    }
    this.firstCounts = counts;
    if (product(counts) > LIMITS.sweepPoints) {
      throw new InputError(
        `--vary: even a coarse look would take ${product(counts)} settings, but at most ${LIMITS.sweepPoints} are allowed; vary fewer keys at once`,
      );
    }
  }

  /** The widest step between the values of the first look. It is 1 where that has them all. */
  get firstStride(): number {
    return Math.max(...this.firstCounts.map((_, k) => this.strideOf(k)));
  }

  all(): Spot[] {
    return combinations(this.axes.map(({ values }) => indices(values.length)));
  }

  /** Evenly spread spots, with both ends of each axis, and the present setting. */
  firstLook(): Spot[] {
    const lists = this.firstCounts.map((count, k) => {
      const last = this.axes[k].values.length - 1;
      return indices(count).map((i) => Math.round((i * last) / Math.max(1, count - 1)));
    });
    return [...combinations(lists), this.home.map((i) => Math.max(0, i))];
  }

  /**
   * The spots that differ in one key or two, since along the edge of a requirement one key must make up for another.
   * A step is that of the first look, halved this often.
   */
  around(spot: Spot, halvings: number): Spot[] {
    const moves = spot.map((at, k) => {
      const count = this.axes[k].values.length;
      if (!this.ordered[k]) return indices(count).filter((i) => i !== at);
      const step = Math.ceil(this.strideOf(k) / 2 ** halvings);
      return [Math.max(0, at - step), Math.min(count - 1, at + step)];
    });
    const moved = (from: Spot, k: number): Spot[] => moves[k].map((i) => from.with(k, i));
    return spot.flatMap((_, k) =>
      moved(spot, k).flatMap((near) => [near, ...indices(k).flatMap((other) => moved(near, other))]),
    );
  }

  /** How much a spot changes the present setting: 1 for each key, and less than 1 in all for how far. */
  changeOf(spot: Spot): number {
    return spot.reduce((sum, at, k) => {
      const far = Math.abs(at - this.home[k]) / (this.axes[k].values.length + 1) / spot.length;
      return at === this.home[k] ? sum : sum + 1 + far;
    }, 0);
  }

  private strideOf(k: number): number {
    return Math.max(1, Math.ceil((this.axes[k].values.length - 1) / Math.max(1, this.firstCounts[k] - 1)));
  }
}
