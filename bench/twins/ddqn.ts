// One double-DQN update as tfjs's own guides would write it: layers, `minimize` and the stock Adam.
import * as tf from "@tensorflow/tfjs-core";
import * as tfl from "@tensorflow/tfjs-layers";
import type { Random } from "../../src/kernels/random.ts";
import type { Batch, Optimiser } from "../../src/learn/learner.ts";
import type { Network } from "../../src/learn/network.ts";
import { startWasmBackend } from "../../src/learn/tfjs/backend.ts";

export async function stockLearner(start: Network, { learningRate, adam }: Optimiser) {
  await startWasmBackend();
  await tf.setBackend("wasm");
  const artifacts = {
    modelTopology: start.topology,
    weightSpecs: start.specs,
    weightData: start.weights.buffer,
  };
  const online = await tfl.loadLayersModel(tf.io.fromMemory(artifacts));
  const target = await tfl.loadLayersModel(tf.io.fromMemory(artifacts));
  const variables = online.trainableWeights.map((weight) => weight.read() as tf.Variable);
  const optimiser = tf.train.adam(learningRate, adam.beta1, adam.beta2, adam.epsilon);
  const actions = online.outputs[0].shape[1]!;
  const valueOf = (model: tfl.LayersModel, states: tf.Tensor, chosen: tf.Tensor): tf.Tensor =>
    tf.sum(tf.mul(model.apply(states) as tf.Tensor, tf.cast(tf.oneHot(chosen, actions), "float32")), 1);

  return {
    update: (batch: Batch): number =>
      tf.tidy(() => {
        const rows = batch.actions.length;
        const [states, next] = [batch.states, batch.nextStates].map((x) =>
          tf.tensor2d(x, [rows, x.length / rows]),
        );
        const future = valueOf(target, next, tf.argMax(online.apply(next) as tf.Tensor, 1));
        const goal = tf.add(batch.rewards, tf.mul(batch.discounts, future));
        const taken = tf.tensor1d(batch.actions, "int32");
        const loss = (): tf.Scalar => tf.mean(tf.squaredDifference(valueOf(online, states, taken), goal));
        return optimiser.minimize(loss, true, variables)!.dataSync()[0];
      }),
    copyToTarget: (): void => target.setWeights(online.getWeights()),
  };
}

/** Experiences of about the size that training meets. One in eight ends its episode. */
export function randomBatch(rows: number, inputs: number, actions: number, random: Random): Batch {
  return {
    states: random.uniforms(rows * inputs),
    actions: random.integers(rows, actions),
    rewards: random.uniforms(rows).map((u) => -u),
    nextStates: random.uniforms(rows * inputs),
    discounts: random.uniforms(rows).map((u) => (u < 1 / 8 ? 0 : 0.9)),
  };
}
