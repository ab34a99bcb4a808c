// Timed cells as a learner meets them: one step a period of the broadcast, features from 0 to 1, and one choice.
import type { EpisodeAddress, Environment } from "../../../model/environment.ts";
import type { Outcome } from "../../../model/model.ts";
import { ACCESS_CLASSES, ALL_CLASSES, Observed, Seen, Watch } from "../../../wasm/module.ts";
import type { Workspace } from "../../cell.ts";
import { AccessEnvironment } from "../../environment.ts";
import { ACTION, type Station } from "../station.ts";
import type { Action } from "./actions.ts";
import type { RewardKeys } from "./keys.ts";

/** The station's own signals. Each barring is the share of the devices that it stops. */
const SIGNALS = {
  /** Its place among the standard's values. */
  backoff: 0,
  /** In the coming period. */
  barring: 1,
  /** In the period that has ended, and the moving averages of that, which tell of barred devices to come. */
  barringBefore: 2,
  barringRecently: 3,
  barringLately: 4,
  /** The time since a class was let in, as t / (t + `HALF_TURN_MS`). */
  turn: 5,
};

/** What was seen at one level in the last period that had an occasion, as shares of its preambles. */
const LEVEL = { heard: 0, detected: 1, decoded: 2, lost: 3, heardBefore: 4, heardRecently: 5 };

const SIGNAL_COUNT = Object.keys(SIGNALS).length;
const LEVEL_COUNT = Object.keys(LEVEL).length;

/** The weights of a period in the moving averages. A change to a feature makes saved policies useless, so these are no keys. */
const RECENTLY = 0.3;
const LATELY = 0.1;
const HALF_TURN_MS = 5120;

export function featureNames({ levels }: Station): string[] {
  return [
    ...Object.keys(SIGNALS),
    ...levels.flatMap((_, level) => Object.keys(LEVEL).map((name) => `level${level}.${name}`)),
  ];
}

export interface LearnerEnvironmentOptions extends RewardKeys {
  cells: number;
  station: Station;
  actions: Action[];
  /** As for `AccessEnvironment`. */
  curves?: boolean;
}

/**
 * The rewards of an episode add up to minus the mean wait of its devices in seconds, with what `RewardKeys` adds for each. Its first action has been in force
 * since before the event, so a constant action is the fixed scheme with those settings. Later ones set the backoff at
 * once, and the barring from the next boundary.
 */
export class LearnerEnvironment implements Environment {
  readonly cells: number;
  readonly observed: string[];
  readonly choices: number[];
  readonly observations: Float64Array;
  readonly rewards: Float64Array;
  readonly terminated: Uint8Array;
  readonly truncated: Uint8Array;
  private readonly access: AccessEnvironment;
  /** By cell: the action of `access`; the class whose turn it is; and how long that has lasted when the action takes effect. */
  private readonly signals: Int32Array;
  private readonly openClass: Int32Array;
  private readonly turnMs: Float64Array;
  private readonly underWay: Uint8Array;

  constructor(
    workspace: Workspace,
    private readonly options: LearnerEnvironmentOptions,
  ) {
    const { cells, station, actions } = options;
    this.access = new AccessEnvironment(workspace, { ...options, watch: Watch.boundaries });
    this.cells = cells;
    this.observed = featureNames(station);
    this.choices = [actions.length];
    this.observations = new Float64Array(cells * this.observed.length);
    this.rewards = new Float64Array(cells);
    this.terminated = this.access.terminated;
    this.truncated = this.access.truncated;
    this.signals = new Int32Array(cells * this.access.choices.length);
    this.openClass = new Int32Array(cells);
    this.turnMs = new Float64Array(cells);
    this.underWay = new Uint8Array(cells);
  }

  reset(cell: number, episode: EpisodeAddress): void {
    const size = this.observed.length;
    this.access.reset(cell, episode);
    this.observations.fill(0, cell * size, (cell + 1) * size);
    this.rewards[cell] = this.openClass[cell] = this.turnMs[cell] = 0;
  }

  step(actions: Int32Array): void {
    const { access, cells, underWay, choices } = this;
    for (let cell = 0; cell < cells; cell++) {
      underWay[cell] = Number(!this.terminated[cell] && !this.truncated[cell]);
      if (underWay[cell] && !(actions[cell] >= 0 && actions[cell] < choices[0]))
        throw new RangeError(`an action is ${actions[cell]}, but must be from 0 to ${choices[0] - 1}`);
    }
    for (let cell = 0; cell < cells; cell++)
      if (underWay[cell]) this.signal(cell, this.options.actions[actions[cell]]);
    access.step(this.signals);
    for (let cell = 0; cell < cells; cell++) {
      if (!underWay[cell]) continue;
      this.observe(cell);
      this.rewards[cell] = access.rewards[cell] / Math.max(1, access.devices[cell]);
    }
  }

  score(cell: number): void {
    this.access.score(cell);
  }

  outcome(): Outcome {
    return this.access.outcome();
  }

  private signal(cell: number, [backoffMs, factor, rotateMs]: Action): void {
    const { backoffsMs, barringFactors, updateMs } = this.options.station;
    const { signals, turnMs, openClass, observations } = this;
    const size = this.access.choices.length;
    const at = cell * this.observed.length;
    const isFirst = this.access.observations[cell * this.access.observed.length + Observed.timeMs] === 0;
    turnMs[cell] = rotateMs > 0 ? turnMs[cell] + updateMs : 0;
    if (rotateMs > 0 && turnMs[cell] >= rotateMs && !isFirst) {
      openClass[cell] = (openClass[cell] + 1) % ACCESS_CLASSES;
      turnMs[cell] = 0;
    }
    const backoff = backoffsMs.indexOf(backoffMs);
    signals[cell * size + ACTION.barringFactor] = barringFactors.indexOf(factor);
    signals[cell * size + ACTION.barredClasses] = rotateMs > 0 ? ALL_CLASSES ^ (1 << openClass[cell]) : 0;
    signals.fill(backoff, cell * size + ACTION.backoffs, (cell + 1) * size);

    const barring = 1 - (rotateMs > 0 ? 1 / ACCESS_CLASSES : factor);
    const before = isFirst ? barring : observations[at + SIGNALS.barring];
    observations[at + SIGNALS.backoff] = backoff / (backoffsMs.length - 1);
    observations[at + SIGNALS.barring] = barring;
    observations[at + SIGNALS.barringBefore] = before;
    observations[at + SIGNALS.barringRecently] +=
      RECENTLY * (before - observations[at + SIGNALS.barringRecently]);
    observations[at + SIGNALS.barringLately] += LATELY * (before - observations[at + SIGNALS.barringLately]);
    observations[at + SIGNALS.turn] = turnMs[cell] / (turnMs[cell] + HALF_TURN_MS);
  }

  private observe(cell: number): void {
    const { observations } = this;
    const seen = this.access.observations;
    let from = cell * this.access.observed.length + Observed.levels;
    let at = cell * this.observed.length + SIGNAL_COUNT;
    for (const { preambles } of this.options.station.levels) {
      const offered = seen[from + Seen.occasions] * preambles;
      if (offered > 0) {
        const heard = 1 - seen[from + Seen.idle] / offered;
        observations[at + LEVEL.heardBefore] = observations[at + LEVEL.heard];
        observations[at + LEVEL.heardRecently] += RECENTLY * (heard - observations[at + LEVEL.heardRecently]);
        observations[at + LEVEL.heard] = heard;
        observations[at + LEVEL.detected] = seen[from + Seen.detected] / offered;
        observations[at + LEVEL.decoded] = Math.min(1, seen[from + Seen.msg3Decoded] / offered);
        observations[at + LEVEL.lost] = Math.min(1, seen[from + Seen.msg3Lost] / offered);
      }
      from += Seen.count;
      at += LEVEL_COUNT;
    }
  }
}
