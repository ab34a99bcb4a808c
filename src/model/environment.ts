// What a model that can be controlled offers: many cells, stepped together, on flat typed arrays.
// Beam schemes, users' functions, the DDQN and the Python client go through it. `feedback` runs in the module, on the same observations.
import { InputError, quote } from "../base/errors.ts";
import type { Outcome } from "./model.ts";

/** Which episode to play. Episode n of a seed has the devices of replication n in `run()`. */
export interface EpisodeAddress {
  seed: number;
  replication: number;
  /** Names another series of episodes, such as those of a training, which no run meets. */
  series?: string;
}

export interface Environment {
  readonly cells: number;
  /** The names of the numbers in one cell's observation, in order. */
  readonly observed: readonly string[];
  /** An action has one whole number for each entry here, from 0 to below that entry. */
  readonly choices: readonly number[];

  /** By cell, then by name. These four arrays are overwritten by each `reset` and `step`. */
  readonly observations: Float64Array;
  /** By cell, for its last step. */
  readonly rewards: Float64Array;
  /** By cell: 1 once its episode has reached its end, or has been cut off before that. */
  readonly terminated: Uint8Array;
  readonly truncated: Uint8Array;

  /** Starts an episode in one cell. */
  reset(cell: number, episode: EpisodeAddress): void;
  /** Steps each cell whose episode is under way. `actions` is by cell, then by entry of `choices`. */
  step(actions: Int32Array): void;
  /** Counts a cell's ended episode towards `outcome`. */
  score(cell: number): void;
  /** What the episodes that were scored came to, in the order of scoring, as `Model.simulate` gives it. */
  outcome(): Outcome;
}

/** A user's action, which must be one of that many. `key` is where a fault is said to lie. */
export function checkAction(action: number, choices: number, key?: string): number {
  if (Number.isInteger(action) && action >= 0 && action < choices) return action;
  throw new InputError(
    `the action is ${quote(action)}, but must be a whole number from 0 to ${choices - 1}`,
    key,
  );
}
