import type { Network } from "./network.ts";

/** How many numbers a state has, and how many actions there are. */
export interface Shape {
  inputs: number;
  actions: number;
}

/** Experiences (s, a, r, s′), one a row. */
export interface Batch {
  states: Float32Array;
  actions: Int32Array;
  rewards: Float32Array;
  nextStates: Float32Array;
  /** γ, or 0 where s′ ended the episode. */
  discounts: Float32Array;
}

export function createBatch(rows: number, inputs: number): Batch {
  return {
    states: new Float32Array(rows * inputs),
    actions: new Int32Array(rows),
    rewards: new Float32Array(rows),
    nextStates: new Float32Array(rows * inputs),
    discounts: new Float32Array(rows),
  };
}

/** A network that can be asked for action values. */
export interface Predictor {
  /** Q(s, ·), valid until the next call. */
  actionValues(state: Float32Array): Float32Array;
  dispose(): void;
}

/** The prediction network θ, the target network θ⁻ and the optimiser. Both networks start equal. */
export interface Learner extends Predictor {
  /** Takes one Adam step on the double-DQN loss, and returns the loss before it. */
  update(batch: Batch): number;
  /** θ⁻ ← θ */
  copyToTarget(): void;
  /** A copy of θ. */
  snapshot(): Network;
}

export interface Optimiser {
  batchSize: number;
  learningRate: number;
  adam: { beta1: number; beta2: number; epsilon: number };
}

/** The index of the first largest of `count` values, counted from `start`. */
export function argmax(values: Float32Array, start = 0, count = values.length): number {
  let best = 0;
  for (let i = 1; i < count; i++) if (values[start + i] > values[start + best]) best = i;
  return best;
}
