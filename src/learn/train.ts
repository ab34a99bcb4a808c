import { InputError } from "../base/errors.ts";
import type { Random } from "../kernels/random.ts";
import { type Learner, argmax } from "./learner.ts";
import type { Network } from "./network.ts";
import { ReplayMemory } from "./replay.ts";
import type { Settings } from "./settings.ts";
import { Player, type Task } from "./task.ts";

export interface EpisodeReport {
  /** Counted from 1. */
  episode: number;
  /** The mean over the episode's updates; null until the memory holds a batch. */
  loss: number | null;
  /** The mean of Q over the episode's states and all actions. */
  actionValue: number;
  truncated: boolean;
}

export interface Training {
  learner: Learner;
  task: Task;
  settings: Settings;
  random: Random;
  /** Scores a network on episodes that training never sees. Higher is better. */
  validate: (network: Network) => Promise<number>;
  /** Called at each step. It returns a promise when other events are due their turn. */
  pause?: () => Promise<void> | undefined;
  onEpisode?: (report: EpisodeReport) => void;
}

/** The weights that validated best, and the episode after which they were taken. */
export interface Trained {
  network: Network;
  episode: number;
}

/** An error of a million typical rewards. */
const DIVERGED_LOSS = 1e12;

/** Double DQN: Algorithm 2 of the beam paper. */
export async function train(training: Training): Promise<Trained> {
  const { learner, task, settings, random, validate, pause, onEpisode } = training;
  const { episodes, batchSize, exploration, validation } = settings;
  const { inputs, actions } = task.encoding;
  const player = new Player(task, "ddqn training");
  const memory = new ReplayMemory(settings.replaySize, inputs, batchSize);
  const state = new Float32Array(inputs);
  let epsilon = Math.max(exploration.start, exploration.min);
  let steps = 0;
  let best: Trained | undefined;
  let bestScore = -Infinity;

  for (let episode = 1; episode <= episodes; episode++) {
    player.reset(episode - 1);
    const sums = { steps: 0, value: 0, updates: 0, loss: 0 };
    for (; !player.terminated && !player.truncated; sums.steps++) {
      state.set(player.state);
      const values = learner.actionValues(state);
      for (const value of values) sums.value += value / values.length;
      const action = random.uniform() < epsilon ? random.integer(actions) : argmax(values);
      epsilon = Math.max(epsilon * exploration.decay, exploration.min);

      const reward = player.step(action);
      // A truncated episode would have gone on, so its last state keeps its value.
      memory.add(state, action, reward, player.state, player.terminated ? 0 : settings.discount);

      if (memory.size >= batchSize) {
        const loss = learner.update(memory.sample(random));
        if (!(loss < DIVERGED_LOSS)) throw divergence(episode, settings);
        sums.loss += loss;
        sums.updates++;
      }
      if (++steps % settings.targetPeriod === 0) learner.copyToTarget();
      const paused = pause?.();
      if (paused) await paused;
    }
    if (!Number.isFinite(sums.value)) throw divergence(episode, settings);
    const loss = sums.updates > 0 ? sums.loss / sums.updates : null;
    onEpisode?.({ episode, loss, actionValue: sums.value / sums.steps, truncated: player.truncated });

    if (episode % validation.period === 0 || episode === episodes) {
      const network = learner.snapshot();
      if (!network.weights.every(Number.isFinite)) throw divergence(episode, settings);
      // Later weights win a tie.
      const score = await validate(network);
      if (score >= bestScore) [best, bestScore] = [{ network, episode }, score];
    }
  }
  return best!;
}

function divergence(episode: number, { learningRate }: Settings): InputError {
  return new InputError(
    `The training diverged in episode ${episode}. Try a learningRate below ${learningRate}, or a longer targetPeriod.`,
  );
}
