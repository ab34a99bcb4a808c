import type { Random } from "../kernels/random.ts";
import { type Batch, createBatch } from "./learner.ts";

/** The latest experiences; the oldest makes way for a new one. */
export class ReplayMemory {
  size = 0;
  private next = 0;
  private readonly held: Batch;
  private readonly batch: Batch;

  constructor(
    private readonly capacity: number,
    private readonly inputs: number,
    batchSize: number,
  ) {
    this.held = createBatch(capacity, inputs);
    this.batch = createBatch(batchSize, inputs);
  }

  add(state: Float32Array, action: number, reward: number, nextState: Float32Array, discount: number): void {
    const { held, next, inputs } = this;
    held.states.set(state, next * inputs);
    held.actions[next] = action;
    held.rewards[next] = reward;
    held.nextStates.set(nextState, next * inputs);
    held.discounts[next] = discount;
    this.next = (next + 1) % this.capacity;
    this.size = Math.max(this.size, next + 1);
  }

  /** A batch drawn uniformly with replacement. The next call overwrites it. */
  sample(random: Random): Batch {
    const { held, batch, inputs } = this;
    for (let row = 0; row < batch.actions.length; row++) {
      const drawn = random.integer(this.size);
      batch.actions[row] = held.actions[drawn];
      batch.rewards[row] = held.rewards[drawn];
      batch.discounts[row] = held.discounts[drawn];
      for (let i = 0; i < inputs; i++) {
        batch.states[row * inputs + i] = held.states[drawn * inputs + i];
        batch.nextStates[row * inputs + i] = held.nextStates[drawn * inputs + i];
      }
    }
    return batch;
  }
}
