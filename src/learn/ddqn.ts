// Sets up one training run from its settings: the network, the learner, validation and progress.
import { InputError } from "../base/errors.ts";
import { type Random, createRandom } from "../kernels/random.ts";
import type { Context } from "../model/model.ts";
import { type Engine, withEngine } from "../wasm/engine.ts";
import { fusedLearner } from "./fused.ts";
import type { Learner, Shape } from "./learner.ts";
import { MAX_WEIGHTS, type Network, createDenseNetwork, denseSizesOf } from "./network.ts";
import { greedyAction, openPredictor } from "./predictor.ts";
import type { Settings } from "./settings.ts";
import { Player, type Task } from "./task.ts";
import { type Trained, type Training, train } from "./train.ts";

const TICK_MS = 30;

async function firstNetwork(
  { network }: Settings,
  shape: Shape,
  random: Random,
  context: Context,
): Promise<Network> {
  if (network.type === "dense")
    return createDenseNetwork([shape.inputs, ...network.hidden, shape.actions], random);
  const { buildNetwork } = await import("./tfjs/models.ts");
  const built = await buildNetwork(await context.load(network.module), shape, random);
  if (built.weights.length <= MAX_WEIGHTS) return built;
  throw new InputError(
    `The custom network has ${built.weights.length} weights, but the limit is ${MAX_WEIGHTS}.`,
  );
}

async function createLearner(
  engine: Engine,
  settings: Settings,
  shape: Shape,
  start: Network,
  random: Random,
): Promise<Learner> {
  if (settings.learner === "fused") return fusedLearner(engine, denseSizesOf(start)!, start, settings);
  const { tfjsLearner } = await import("./tfjs/learner.ts");
  return tfjsLearner(engine, shape, start, settings, random);
}

/** The rewards that acting greedily collects in the first `episodes` validation episodes. */
async function greedyReturn(
  engine: Engine,
  network: Network,
  task: Task,
  episodes: number,
  pause: Training["pause"],
): Promise<number> {
  const predictor = await openPredictor(engine, network, task.encoding);
  const player = new Player(task, "ddqn validation");
  let total = 0;
  try {
    for (let episode = 0; episode < episodes; episode++) {
      player.reset(episode);
      while (!player.terminated && !player.truncated) {
        total += player.step(greedyAction(predictor, player.state));
        const paused = pause?.();
        if (paused) await paused;
      }
    }
  } finally {
    predictor.dispose();
  }
  return total;
}

/** Trains one network. With the fused learner, the same task and settings give the same bits everywhere. */
export async function trainDdqn(
  task: Task,
  settings: Settings,
  context: Context,
  onEpisode?: Training["onEpisode"],
): Promise<Trained> {
  const { seed, encoding } = task;
  const shape = { inputs: encoding.inputs, actions: encoding.actions };
  const weightStream = createRandom({ seed, stream: "ddqn weights" });
  const start = await firstNetwork(settings, shape, weightStream, context);

  let done = 0;
  let due = 0;
  function pause(): Promise<void> | undefined {
    const now = performance.now();
    if (now < due) return undefined;
    due = now + TICK_MS;
    return context.tick(done / settings.episodes);
  }

  return withEngine(async (engine) => {
    const learner = await createLearner(engine, settings, shape, start, weightStream);
    try {
      return await train({
        learner,
        task,
        settings,
        random: createRandom({ seed, stream: "ddqn choices" }),
        validate: (network) =>
          engine.scoped(() => greedyReturn(engine, network, task, settings.validation.episodes, pause)),
        pause,
        onEpisode(report) {
          done = report.episode;
          onEpisode?.(report);
        },
      });
    } finally {
      learner.dispose();
    }
  });
}
