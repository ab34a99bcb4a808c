// An environment as a network meets it: one cell, a state of numbers near 1, and one choice in each step.
import type { Environment } from "../model/environment.ts";
import type { Shape } from "./learner.ts";
import type { Policy } from "./policy.ts";

/** How a network reads an environment's observations, and what its outputs stand for. */
export interface Encoding extends Shape {
  /** Writes the network's `inputs`, scaled to about 1. */
  writeState(state: Float32Array, observation: Readonly<Float64Array>): void;
  /** Writes the environment's action for one of the network's `actions`. It finds the action as it last left it. */
  writeAction(action: Int32Array, choice: number): void;
}

/** The state is the scaled observation, and each output of the network is an action of the environment. */
export function encodingOf({
  inputs,
  actions,
  inputScale,
}: Pick<Policy, "inputs" | "actions" | "inputScale">): Encoding {
  return {
    inputs,
    actions: actions.length,
    writeState(state, observation) {
      for (let j = 0; j < inputs; j++) state[j] = observation[j] * inputScale;
    },
    writeAction(action, choice) {
      action[0] = choice;
    },
  };
}

export interface Task {
  /** With one cell. */
  environment: Environment;
  encoding: Encoding;
  /** Rewards are divided by this, to bring them to about 1. */
  rewardScale: number;
  /** Of the episodes, the first weights and the exploration. */
  seed: number;
}

/** Plays one series of a task's episodes, in the network's terms. */
export class Player {
  /** Each `reset` and `step` overwrites it. */
  readonly state: Float32Array;
  private readonly action: Int32Array;

  constructor(
    private readonly task: Task,
    private readonly series: string,
  ) {
    this.state = new Float32Array(task.encoding.inputs);
    this.action = new Int32Array(task.environment.choices.length);
  }

  get terminated(): boolean {
    return this.task.environment.terminated[0] === 1;
  }

  get truncated(): boolean {
    return this.task.environment.truncated[0] === 1;
  }

  reset(replication: number): void {
    const { environment, encoding, seed } = this.task;
    environment.reset(0, { seed, replication, series: this.series });
    encoding.writeState(this.state, environment.observations);
  }

  /** Returns the scaled reward. */
  step(choice: number): number {
    const { environment, encoding, rewardScale } = this.task;
    encoding.writeAction(this.action, choice);
    environment.step(this.action);
    encoding.writeState(this.state, environment.observations);
    return environment.rewards[0] / rewardScale;
  }
}
