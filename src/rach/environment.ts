// Timed cells as an environment. control/station.ts has the layout of its observations and actions.
import { purposeOf } from "../kernels/random.ts";
import type { EpisodeAddress, Environment } from "../model/environment.ts";
import type { Outcome } from "../model/model.ts";
import { type Handle, Observed, Seen, type Span, Stop, type Watch } from "../wasm/module.ts";
import { type Cell, type Workspace, cellMaker } from "./cell.ts";
import { ACTION, type Station, choicesOf } from "./control/station.ts";
import { Scores } from "./scores.ts";
import { Timeline } from "./timeline.ts";

export interface AccessEnvironmentOptions {
  cells: number;
  station: Station;
  /** A step lasts until the next boundary or, with `Watch.whenHeard`, until somebody is heard. */
  watch: Watch;
  /**
   * A reward is minus the seconds that all devices waited in the step, and a device that gives up counts as this many
   * more. Left out, rewards are not worked out.
   */
  lossPenaltyS?: number;
  /** Each device that connects adds this many seconds to the reward. */
  connectionRewardS?: number;
  /** Whether the outcome should hold the timeline. Then every episode must be scored, and there must be one cell. */
  curves?: boolean;
}

interface Steered extends Cell {
  /** What the module last wrote of the base station's view. */
  view: Span<Float64Array>;
  attempts: Handle<"Attempts">;
  /** The action that the module was last given. It is of -1 before an episode's first step. */
  action: Int32Array;
  /** Its rewards so far, negated. */
  costS: number;
}

/** A step is never cut short for the sake of other work. */
const ALL_WORK = 2 ** 30;

const SEEN_NAMES = Object.keys(Seen).filter((name) => name !== "count");

/**
 * An episode is a replication. Its first action is taken to have been in force since before the event, as a cell's
 * standing settings are. It is truncated at `cutoffS`.
 */
export class AccessEnvironment implements Environment {
  readonly cells: number;
  readonly observed: string[];
  readonly choices: number[];
  readonly observations: Float64Array;
  readonly rewards: Float64Array;
  readonly terminated: Uint8Array;
  readonly truncated: Uint8Array;
  /** By cell: the devices that count in its episode. This is for rewards, and no controller may see it. */
  readonly devices: Int32Array;
  private readonly steered: Steered[];
  private readonly scores: Scores;
  private readonly timeline: Timeline | undefined;
  private memory: Float64Array = new Float64Array(0);

  constructor(
    private readonly workspace: Workspace,
    private readonly options: AccessEnvironmentOptions,
  ) {
    const { cells, station, watch, curves } = options;
    const { engine } = workspace;
    const makeCell = cellMaker(workspace, watch, station.updateMs);
    const levelNames = station.levels.flatMap((_, level) =>
      SEEN_NAMES.map((name) => `level${level}.${name}`),
    );
    this.cells = cells;
    this.observed = [...Object.keys(Observed).slice(0, Observed.levels), ...levelNames];
    this.choices = choicesOf(station);
    this.observations = new Float64Array(cells * this.observed.length);
    this.rewards = new Float64Array(cells);
    // No episode is under way until its cell is reset.
    this.terminated = new Uint8Array(cells).fill(1);
    this.truncated = new Uint8Array(cells);
    this.devices = new Int32Array(cells);
    this.timeline = curves ? new Timeline(workspace) : undefined;
    this.scores = new Scores(workspace);
    this.steered = Array.from({ length: cells }, () => {
      const cell = makeCell(this.timeline?.handle);
      const [view, attempts] = [
        engine.get("Clock", cell.clock, "view"),
        engine.get("Access", cell.access, "attempts"),
      ];
      return { ...cell, view, attempts, action: new Int32Array(this.choices.length), costS: 0 };
    });
  }

  reset(index: number, { seed, replication, series }: EpisodeAddress): void {
    const cell = this.steered[index];
    this.workspace.engine.wasm.restartClock(
      cell.clock,
      seed,
      replication,
      series === undefined ? 0 : purposeOf(series),
    );
    this.devices[index] = this.unfinished(cell);
    cell.action.fill(-1);
    cell.costS = this.rewards[index] = this.terminated[index] = this.truncated[index] = 0;
    this.observe(index);
  }

  step(actions: Int32Array): void {
    const { wasm } = this.workspace.engine;
    for (let index = 0; index < this.cells; index++) {
      if (this.terminated[index] || this.truncated[index]) continue;
      const cell = this.steered[index];
      this.signal(cell, actions, index * this.choices.length);
      const resting = actions[index * this.choices.length + ACTION.rest] === 1;
      let stop = Stop.work;
      while (stop === Stop.work) stop = wasm.advanceClock(cell.clock, ALL_WORK, resting);
      this.terminated[index] = Number(stop === Stop.finished);
      this.truncated[index] = Number(stop === Stop.cutoff);
      this.observe(index);
      if (this.options.lossPenaltyS !== undefined) this.reward(index, this.options.lossPenaltyS);
    }
  }

  score(index: number): void {
    this.scores.add(this.steered[index]);
  }

  outcome(): Outcome {
    const { values, sums } = this.scores.outcome();
    return { values, sums: { ...sums, ...this.timeline?.sums() } };
  }

  /** Passes on the parts of an action that have changed. */
  private signal({ clock, action }: Steered, actions: Int32Array, first: number): void {
    const { wasm } = this.workspace.engine;
    const { backoffsMs, barringFactors, barringTimesS } = this.options.station;
    const isFirst = action[0] < 0;
    let barringChanged = false;
    for (let k = 0; k < action.length; k++) {
      const choice = actions[first + k];
      if (choice === action[k] && !isFirst) continue;
      if (!(choice >= 0 && choice < this.choices[k])) {
        throw new RangeError(
          `entry ${k} of an action is ${choice}, but must be from 0 to ${this.choices[k] - 1}`,
        );
      }
      action[k] = choice;
      if (k >= ACTION.backoffs) wasm.setBackoff(clock, k - ACTION.backoffs, backoffsMs[choice]);
      else barringChanged = true;
    }
    if (!barringChanged) return;
    const [factor, timeS] = [
      barringFactors[action[ACTION.barringFactor]],
      barringTimesS[action[ACTION.barringTime]],
    ];
    wasm.wantBarring(clock, factor, 1000 * timeS, action[ACTION.barredClasses], isFirst);
  }

  private unfinished({ access }: Steered): number {
    const { engine } = this.workspace;
    return engine.get("Population", engine.get("Access", access, "population"), "unfinished");
  }

  private observe(index: number): void {
    const { engine } = this.workspace;
    if (this.memory.length === 0) this.memory = new Float64Array(engine.wasm.memory.buffer);
    const { memory, observations } = this;
    const size = this.observed.length;
    const from = this.steered[index].view / Float64Array.BYTES_PER_ELEMENT;
    for (let k = 0; k < size; k++) observations[index * size + k] = memory[from + k];
  }

  private reward(index: number, lossPenaltyS: number): void {
    const { engine } = this.workspace;
    const cell = this.steered[index];
    const gaveUp = engine.get("Attempts", cell.attempts, "gaveUp");
    const connected = this.devices[index] - this.unfinished(cell) - gaveUp;
    const costS =
      engine.wasm.waitedMs(cell.clock) / 1000 +
      lossPenaltyS * gaveUp -
      (this.options.connectionRewardS ?? 0) * connected;
    this.rewards[index] = cell.costS - costS;
    cell.costS = costS;
  }
}
