import { InputError } from "../base/errors.ts";
import { purposeOf } from "../kernels/random.ts";
import type { Environment, EpisodeAddress } from "../model/environment.ts";
import type { Outcome } from "../model/model.ts";
import type { Layout, Radio } from "../radio/radio.ts";
import { Episode, type Sees } from "./episode.ts";
import { listOf } from "./list.ts";
import { Scores } from "./scores.ts";
import type { Setting } from "./setting.ts";

/** All that a base station learns from a slot. */
export interface BeamReception {
  /** The slot's layout. */
  edgesDeg: number[];
  /** By beam, the devices decoded. With `anyBeam`, each counts at the first of the beams where it is strongest. */
  decoded: number[];
  /** By beam, the preambles whose power was above the noise, whether or not a device was decoded. */
  heard: number[];
}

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
  /** By cell: the action of its last slot. */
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
    this.episodes = [];
    while (this.episodes.length < cells)
      this.episodes.push(new Episode(radio, setting, sees, this.episodes[0]));
    this.observed = Array.from({ length: sees ? radio.sectors : 0 }, (_, j) => `sector${j}.waiting`);
    this.choices = [layoutsDeg.length];
    this.observations = new Float64Array(cells * this.observed.length);
    this.rewards = new Float64Array(cells);
    // No episode is under way until its cell is reset.
    this.terminated = new Uint8Array(cells).fill(1);
    this.truncated = new Uint8Array(cells);
    this.played = new Int32Array(cells);
    this.scores = new Scores(radio.engine, setting.maxSlots);
  }

  reset(cell: number, { seed, replication, series }: EpisodeAddress): void {
    const episode = this.episodes[cell];
    episode.reset(seed, replication, series === undefined ? EVALUATION : purposeOf(series));
    this.rewards[cell] = this.terminated[cell] = this.truncated[cell] = 0;
    if (this.sees) episode.observe(this.observations, cell * episode.sectors);
  }

  /** Gives a cell the edges that its action `STEERED` plays from now on. They must pass `edgesFault`. */
  steer(cell: number, edgesDeg: ArrayLike<number>): void {
    this.episodes[cell].steer(edgesDeg);
  }

  step(actions: Int32Array): void {
    const { episodes } = this;
    // A bad action leaves every cell as it was.
    for (let cell = 0; cell < episodes.length; cell++)
      if (!episodes[cell].done) this.check(cell, actions[cell]);
    for (let cell = 0; cell < episodes.length; cell++) {
      const episode = episodes[cell];
      if (episode.done) continue;
      const action = (this.played[cell] = actions[cell]);
      this.rewards[cell] = 0 - episode.step(action === STEERED ? undefined : this.layouts[action]);
      if (episode.terminated) this.terminated[cell] = 1;
      if (episode.truncated) this.truncated[cell] = 1;
      if (this.sees) episode.observe(this.observations, cell * episode.sectors);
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
    return listOf(action === STEERED ? this.episodes[cell].steeredDeg : this.layoutsDeg[action]);
  }

  /** Null before a cell's first slot, and unless it sees the receiver. */
  receptionOf(cell: number): BeamReception | null {
    const episode = this.episodes[cell];
    if (this.sees !== "receiver" || episode.slot === 0) return null;
    const edgesDeg = this.edgesOf(cell);
    const { decoded, heard } = episode.counts(edgesDeg.length);
    return { edgesDeg, decoded: listOf(decoded), heard: listOf(heard) };
  }

  private check(cell: number, action: number): void {
    const { length } = this.layouts;
    if (action === STEERED ? this.episodes[cell].steeredBeams > 0 : action >= 0 && action < length) return;
    throw new InputError(
      `is ${action} in cell ${cell}, but must be an index from 0 to ${length - 1}`,
      "action",
    );
  }
}
