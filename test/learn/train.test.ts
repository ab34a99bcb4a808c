import { test } from "uvu";
import * as assert from "uvu/assert";
import * as z from "zod";
import { createRandom } from "../../src/kernels/random.ts";
import { trainDdqn } from "../../src/learn/ddqn.ts";
import { openPredictor } from "../../src/learn/predictor.ts";
import { ReplayMemory } from "../../src/learn/replay.ts";
import { trainingKeys } from "../../src/learn/settings.ts";
import { train } from "../../src/learn/train.ts";
import { Engine } from "../../src/wasm/engine.ts";
import { assertAllClose, assertProportion, assertRefused } from "../support/assert.ts";

const settingsOf = (given) => z.object(trainingKeys).parse({ learner: "fused", ...given });
const context = { tick: async () => {}, load: async (module) => module };
const place = (at) => Float32Array.from([0, 1, 2], (i) => Number(i === at));

/** Three places in a row. Action 0 moves on at a cost of 0.1; action 1 stays at a cost of 0.3. */
function corridor(stepLimit = 100, moveOf = (choice) => choice) {
  let steps;
  const environment = {
    choices: [2],
    observations: new Float64Array(1),
    rewards: new Float64Array(1),
    terminated: new Uint8Array(1),
    truncated: new Uint8Array(1),
    reset(_, { replication }) {
      this.observations[0] = replication % 3;
      steps = this.terminated[0] = this.truncated[0] = 0;
    },
    step([action]) {
      this.observations[0] += 1 - action;
      this.rewards[0] = action ? -3 : -1;
      this.terminated[0] = Number(this.observations[0] === 3);
      this.truncated[0] = Number(!this.terminated[0] && ++steps === stepLimit);
    },
  };
  const encoding = {
    inputs: 3,
    actions: 2,
    writeState: (state, [at]) => state.set(place(at)),
    writeAction: (action, choice) => action.fill(moveOf(choice)),
  };
  return { environment, encoding, rewardScale: 10, seed: 1 };
}

const learn = (task, given, hooks = context) => trainDdqn(task, settingsOf(given), hooks);

// With episodes of one step, only a truncation that bootstraps can carry value back: else Q would be the reward.
for (const [learner, discount, stepLimit] of [
  ["fused", 1, 100],
  ["fused", 0.5, 100],
  ["fused", 1, 1],
  ["tfjs", 1, 1],
]) {
  test(`${learner} finds the Bellman values at γ = ${discount}, with episodes cut at ${stepLimit}`, async () => {
    const { network } = await learn(corridor(stepLimit), {
      learner,
      discount,
      episodes: 700,
      learningRate: 0.005,
      batchSize: 16,
      network: { hidden: [16] },
      exploration: { min: 0.5 },
      validation: { episodes: 0 },
    });
    const predictor = await openPredictor(new Engine(), network, corridor().encoding);
    let value = 0;
    for (const at of [2, 1, 0]) {
      value = -0.1 + discount * value;
      assertAllClose(predictor.actionValues(place(at)), [value, -0.3 + discount * value], 0.01, `Q(${at})`);
    }
  });
}

/** Runs the loop on a learner that only records what is asked of it. */
async function traced(given, scores = []) {
  const log = { updates: 0, copiedAt: [], actions: [], reports: [] };
  const learner = {
    actionValues: () => Float32Array.of(-3, -1),
    update: () => ++log.updates,
    copyToTarget: () => log.copiedAt.push(log.actions.length),
    snapshot: () => ({ weights: Float32Array.of(log.reports.length) }),
  };
  const best = await train({
    learner,
    task: corridor(5, (choice) => (log.actions.push(choice), 1)),
    settings: settingsOf(given),
    random: createRandom({ seed: 1 }),
    validate: async () => scores.shift() ?? 0,
    onEpisode: (report) => log.reports.push(report),
  });
  return { ...log, best };
}

test("the target is copied every 16 steps across episodes, and updates wait for a batch", async () => {
  const { copiedAt, reports } = await traced({ episodes: 10, batchSize: 8 });
  assert.equal(copiedAt, [16, 32, 48]);
  assert.equal(reports.slice(0, 3), [
    { episode: 1, loss: null, actionValue: -2, truncated: true },
    { episode: 2, loss: 2, actionValue: -2, truncated: true },
    { episode: 3, loss: 6, actionValue: -2, truncated: true },
  ]);
});

test("ε decays at each step, down to its least value", async () => {
  const { actions } = await traced({ episodes: 4000, exploration: { decay: 0.999, min: 0.1 } });
  const strays = (from, to) => actions.slice(from, to).filter((action) => action === 0).length;
  assertProportion(strays(0, 2000), 2000, (1 - 0.999 ** 2000) / 0.001 / 2000 / 2);
  assertProportion(strays(4000, 20_000), 16_000, 0.05);
});

test("the weights that validate best are kept, and the last episode is checked too", async () => {
  const given = { episodes: 35, validation: { period: 10 } };
  const { best } = await traced(given, [-5, -2, -4, -3]);
  assert.equal([best.episode, best.network.weights[0]], [20, 20]);
  assert.is((await traced(given, [-5, -2, -4, -1])).best.episode, 35);
});

test("the memory samples its latest experiences evenly, each in one piece", () => {
  const memory = new ReplayMemory(4, 2, 4000);
  for (let i = 0; i < 7; i++) memory.add(Float32Array.of(i, -i), i, 2 * i, Float32Array.of(3 * i, 1), 4 * i);
  const { states, actions, rewards, nextStates, discounts } = memory.sample(createRandom({ seed: 1 }));
  actions.forEach((i, row) => {
    assert.equal(
      [states[2 * row + 1], rewards[row], nextStates[2 * row], discounts[row]],
      [-i, 2 * i, 3 * i, 4 * i],
    );
  });
  for (const i of [3, 4, 5, 6]) assertProportion(actions.filter((a) => a === i).length, 4000, 1 / 4);
});

for (const learner of ["fused", "tfjs"]) {
  test(`divergence on ${learner} is an error`, () =>
    assertRefused(
      () => learn(corridor(), { learner, learningRate: 1000 }),
      /diverged in episode \d+.*learningRate/,
    ));
}

test("a cancelled training stops, and frees its tensors", async () => {
  const { memory } = await import("@tensorflow/tfjs-core");
  const before = memory().numTensors;
  const tick = async (share) => assert.ok(share === 0, "cancelled");
  const error = await learn(corridor(), { learner: "tfjs", episodes: 1e6 }, { tick }).catch(
    (thrown) => thrown,
  );
  assert.is(error.message, "cancelled");
  assert.is(memory().numTensors, before);
});

test.run();
