// The search for one scheme. Candidates race on the same random numbers, with more replications for fewer of them in
// each round. The winner then has to meet the requirements on replications that had no part in choosing it.
import { LIMITS } from "../../base/limits.ts";
import type { Row } from "../../model/model.ts";
import type { Verdict } from "../../study/require.ts";
import { type Budget, moreReplications } from "../replications.ts";
import type { Grid, Spot } from "./grid.ts";
import {
  type Goal,
  type Standing,
  byNearness,
  byPromise,
  bySafety,
  inTheRunning,
  shortlist,
  standingOf,
} from "./ranking.ts";

/** Gives the row of each spot, or nothing for one that the model refuses. */
export type Runner = (
  spots: Spot[],
  replications: number,
  numbers: "shared" | "fresh",
) => Promise<(Row | undefined)[]>;

/** A candidate on fresh replications. */
export interface Check {
  value: Spot;
  replications: number;
  row: Row;
  verdict: Verdict;
}

interface Candidate extends Standing {
  spot: Spot;
  /** The last round that it ran in. */
  round: number;
}

/** The candidates in each round, and their replications as a share of the usual number. */
const ROUNDS = [
  { places: Infinity, share: 1 / 10 },
  { places: 32, share: 1 / 4 },
  { places: 12, share: 1 },
  { places: 4, share: 4 },
];
/** One replication gives no interval. */
const LEAST_REPLICATIONS = 2;
/** The grid is looked at more closely around this many candidates, and for at most this many steps at one stride. */
const LEADERS = 8;
const MOST_STEPS = 20;
/** Candidates that were lucky at first give up their places to others, this many times. */
const REFILLS = 2;
/** So many winners may fail their check. After the first few, the safest is taken and not the best. */
const MOST_CHECKS = 8;
const BOLD_CHECKS = 3;

export class Race {
  /** The winners that could not be shown to qualify. */
  readonly rejected: Check[] = [];
  /** The spots that were run, or refused. */
  readonly tried = new Set<string>();
  private readonly field = new Map<string, Candidate>();
  /** The different figures that the first round gave. */
  private readonly distinct = new Set<string>();

  constructor(
    private readonly grid: Grid,
    private readonly goal: Goal,
    private readonly budget: Budget<Spot>,
    private readonly run: Runner,
  ) {}

  /** A rough count of all the replications that it will take, for progress. */
  get expectedReplications(): number {
    const looked = Math.min(this.grid.size, 2 * this.grid.firstLook().length);
    const costs = ROUNDS.map(({ places }, round) => Math.min(looked, places) * this.replicationsIn(round));
    return costs.reduce((sum, cost) => sum + cost, 3 * this.budget.usual);
  }

  /** Whether no setting made any difference. */
  get isFlat(): boolean {
    return this.field.size > 1 && this.distinct.size === 1;
  }

  /** The winner or, where nothing qualifies, the setting that came nearest. Nothing if the model refuses them all. */
  async result(): Promise<Check | undefined> {
    await this.enter(this.grid.firstLook());
    // Legal combinations may be so few that a coarse look misses them.
    if (this.field.size === 0 && this.grid.size <= LIMITS.sweepPoints) await this.enter(this.grid.all());
    let halvings = 1;
    for (; 2 ** halvings < this.grid.firstStride; halvings++) await this.explore(halvings);

    for (let checks = 0; checks < MOST_CHECKS; checks++) {
      let finalists: Candidate[] = [];
      for (let pass = 0; pass <= REFILLS; pass++) {
        await this.explore(halvings);
        finalists = await this.playRounds();
      }
      const [winner] = checks < BOLD_CHECKS ? byPromise(finalists) : bySafety(finalists);
      if (!winner) continue;
      const check = await this.check(winner.spot);
      if (check?.verdict === "meets") return check;
      if (check) this.rejected.push(check);
      this.field.delete(String(winner.spot));
    }
    return this.nearest();
  }

  private replicationsIn(round: number): number {
    const { usual, most } = this.budget;
    return Math.min(most, Math.max(LEAST_REPLICATIONS, Math.ceil(ROUNDS[round].share * usual)));
  }

  private candidates(fromRound: number): Candidate[] {
    return [...this.field.values()].filter(({ round }) => round >= fromRound);
  }

  private async play(spots: Spot[], round: number): Promise<void> {
    const rows = await this.run(spots, this.replicationsIn(round), "shared");
    for (const [i, spot] of spots.entries()) {
      const standing = rows[i] && standingOf(rows[i], this.goal, this.grid.changeOf(spot));
      if (!standing) this.field.delete(String(spot));
      else this.field.set(String(spot), { ...standing, spot, round });
      if (standing && round === 0) this.distinct.add(standing.figures);
    }
  }

  /** Plays the first round of the spots that are new, and says whether there were any. */
  private async enter(spots: Spot[]): Promise<boolean> {
    const unseen = spots.filter((spot) => !this.tried.has(String(spot)) && this.tried.add(String(spot)));
    await this.play(unseen, 0);
    return unseen.length > 0;
  }

  /** Enters the neighbours of the leaders, until the leaders stay the same. */
  private async explore(halvings: number): Promise<void> {
    for (let step = 0; step < MOST_STEPS; step++) {
      const leaders = shortlist(this.candidates(0), LEADERS);
      if (!(await this.enter(leaders.flatMap(({ spot }) => this.grid.around(spot, halvings))))) return;
    }
  }

  /** Gives those that are left at the end. No candidate plays a round twice. */
  private async playRounds(): Promise<Candidate[]> {
    for (let round = 1; round < ROUNDS.length; round++) {
      const chosen = shortlist(inTheRunning(this.candidates(round - 1)), ROUNDS[round].places);
      if (chosen.length === 1 && chosen[0].verdict === "meets") return chosen;
      await this.play(
        chosen.filter((one) => one.round < round).map(({ spot }) => spot),
        round,
      );
    }
    return this.candidates(ROUNDS.length - 1);
  }

  /** Adds fresh replications until the intervals are clear of the bounds, or no more are worth it. */
  private async check(value: Spot): Promise<Check | undefined> {
    for (let replications = this.budget.usual; ;) {
      const [row] = await this.run([value], replications, "fresh");
      if (!row) return undefined;
      const check = { value, replications, row, verdict: standingOf(row, this.goal, 0).verdict };
      if (check.verdict !== "close") return check;
      replications = moreReplications(check, this.goal.requirements, this.budget);
      if (replications <= check.replications) return check;
    }
  }

  private async nearest(): Promise<Check | undefined> {
    const unsure = this.rejected.find(({ verdict }) => verdict === "close");
    if (unsure) return unsure;
    const [next] = [...bySafety(this.candidates(0)), ...byNearness(this.candidates(0))];
    const checks = [(next && (await this.check(next.spot))) ?? [], this.rejected].flat();
    const missOf = ({ row }: Check): number => standingOf(row, this.goal, 0).miss;
    return checks.toSorted((a, b) => missOf(a) - missOf(b))[0];
  }
}
