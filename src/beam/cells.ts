import { InputError } from "../base/errors.ts";
import { purposeOf } from "../kernels/random.ts";
import type { Environment, EpisodeAddress } from "../model/environment.ts";
import type { Outcome } from "../model/model.ts";
import type { Layout, Radio } from "../radio/radio.ts";
import { Episode } from "./episode.ts";
import { Scores } from "./scores.ts";
import type { Setting } from "./setting.ts";

/** What an observation holds. The true backlog is an oracle, which no base station has. */
export type Sees = "backlog";

export interface BeamCellsOptions {
  cells: number;
  /** Left out, observations are empty. */
  sees?: Sees;
  /** The layouts that an action can name, each a list of valid edges. */
  layoutsDeg?: readonly (readonly number[])[];
}

/** The action that plays the edges last given to `steer`. */
export const STEERED = -1;

/** The stream of a run's replications. */
const EVALUATION = purposeOf("beam");

/**
 * Cells of the beam model as an environment, on one radio. A step is a slot, an action is an index into `layoutsDeg`
 * or `STEERED`, an observation has the waiting devices of each sector, and a reward is minus the senders that failed.
 */
export class BeamCells implements Environment {
  readonly cells: number;
  readonly sees: Sees | undefined;
  readonly observed: string[];
  readonly choices: number[];
  readonly observations: Float64Array;
  readonly rewards: Float64Array;
  readonly terminated: Uint8Array;
  readonly truncated: Uint8Array;
  /** By cell, the truth: for scoring and drawing, and never for a controller. */
  readonly episodes: Episode[];
  private readonly layoutsDeg: readonly (readonly number[])[];
  private readonly layouts: Layout[];
  /** By cell: the edges last given to `steer`, and the action of its last slot. */
  private readonly steeredDeg: Float64Array[];
  private readonly played: Int32Array;
  private readonly scores: Scores;

  constructor(
    readonly radio: Radio,
    readonly setting: Setting,
    { cells, sees, layoutsDeg = [] }: BeamCellsOptions,
  ) {
    this.cells = cells;
    this.sees = sees;
    this.layoutsDeg = layoutsDeg;
    this.layouts = layoutsDeg.map((edgesDeg) => radio.layout(edgesDeg));
    this.episodes = Array.from({ length: cells }, () => new Episode(radio, setting));
    this.observed = Array.from({ length: sees ? radio.sectors : 0 }, (_, j) => `sector${j}.waiting`);
    this.choices = [layoutsDeg.length];
    this.observations = new Float64Array(cells * this.observed.length);
    this.rewards = new Float64Array(cells);
    // No episode is under way until its cell is reset.
    this.terminated = new Uint8Array(cells).fill(1);
    this.truncated = new Uint8Array(cells);
    this.steeredDeg = Array<Float64Array>(cells).fill(new Float64Array(0));
    this.played = new Int32Array(cells);
    this.scores = new Scores(radio.engine, setting.maxSlots);
  }

  reset(cell: number, { seed, replication, series }: EpisodeAddress): void {
    this.episodes[cell].reset(seed, replication, series === undefined ? EVALUATION : purposeOf(series));
    this.rewards[cell] = this.terminated[cell] = this.truncated[cell] = 0;
    if (this.sees) this.observe(cell);
  }

  /** Gives a cell the edges that its action `STEERED` plays from now on. They must pass `edgesFault`. */
  steer(cell: number, edgesDeg: ArrayLike<number>): void {
    const beams = edgesDeg.length;
    if (this.steeredDeg[cell].length !== beams) this.steeredDeg[cell] = new Float64Array(beams);
    const steeredDeg = this.steeredDeg[cell];
    for (let b = 0; b < beams; b++) steeredDeg[b] = edgesDeg[b];
  }

  step(actions: Int32Array): void {
    const { cells, terminated, truncated } = this;
    // A bad action leaves every cell as it was.
    for (let cell = 0; cell < cells; cell++) {
      if (!terminated[cell] && !truncated[cell]) this.check(cell, actions[cell]);
    }
    for (let cell = 0; cell < cells; cell++) {
      if (terminated[cell] || truncated[cell]) continue;
      const episode = this.episodes[cell];
      const action = (this.played[cell] = actions[cell]);
      const layout = action === STEERED ? this.radio.find(this.steeredDeg[cell]) : this.layouts[action];
      this.rewards[cell] = 0 - episode.step(layout);
      if (episode.terminated) terminated[cell] = 1;
      if (episode.truncated) truncated[cell] = 1;
      if (this.sees) this.observe(cell);
    }
  }

  score(cell: number): void {
    this.scores.add(this.episodes[cell]);
  }

  outcome(): Outcome {
    return this.scores.outcome();
  }

  /** The edges that an action would play in a cell; by default, its last action. */
  edgesOf(cell: number, action = this.played[cell]): number[] {
    return [...(action === STEERED ? this.steeredDeg[cell] : this.layoutsDeg[action])];
  }

  private check(cell: number, action: number): void {
    const { length } = this.layouts;
    if (action === STEERED ? this.steeredDeg[cell].length > 0 : action >= 0 && action < length) return;
    throw new InputError(
      `is ${action} in cell ${cell}, but must be an index from 0 to ${length - 1}`,
      "action",
    );
  }

  private observe(cell: number): void {
    const { observations } = this;
    const { backlog } = this.episodes[cell];
    for (let j = 0; j < backlog.length; j++) observations[cell * backlog.length + j] = backlog[j];
  }
}
