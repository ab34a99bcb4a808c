import * as tf from "@tensorflow/tfjs-core";
import type { Random } from "../../kernels/random.ts";
import type { Engine } from "../../wasm/engine.ts";
import { type Batch, type Learner, type Optimiser, type Shape, argmax } from "../learner.ts";
import type { Network } from "../network.ts";
import { onWasm, withFastProducts, withRandom } from "./backend.ts";
import { disposeModel, flatten, modelPredictor, openModel, predict, refusal, weightsOf } from "./models.ts";

/**
 * A learner for any layers model, with gradients by autodiff. `random` feeds layers such as dropout.
 * The Adam step is the module's: tfjs's own spends 14 operations on each weight tensor.
 */
export async function tfjsLearner(
  engine: Engine,
  shape: Shape,
  start: Network,
  { batchSize: rows, learningRate, adam }: Optimiser,
  random: Random,
): Promise<Learner> {
  const online = await openModel(start, shape);
  const target = await openModel(start, shape);
  const trained = online.trainableWeights;
  const variables = trained.map((weight) => weight.read() as tf.Variable);
  const count = variables.reduce((sum, { size }) => sum + size, 0);
  const regularised = onWasm(() => online.calculateLosses().length) > 0;

  const { wasm } = engine;
  const optimiser = wasm.createAdam(engine.create("AdamSettings", { ...adam, learningRate }), count);
  const weights = engine.allocate(Float32Array, count);
  const gradient = engine.allocate(Float32Array, count);

  /** For each row, 1 at the action taken; and there, r + γ · Q(s′, argmax Q(s′, ·; θ); θ⁻). */
  function goalsOf({ actions, rewards, nextStates, discounts }: Batch) {
    const choices = predict(online, nextStates, rows);
    const futures = predict(target, nextStates, rows);
    const taken = new Float32Array(rows * shape.actions);
    const goals = new Float32Array(rows * shape.actions);
    for (let i = 0, row = 0; i < rows; i++, row += shape.actions) {
      taken[row + actions[i]] = 1;
      goals[row + actions[i]] =
        rewards[i] + discounts[i] * futures[row + argmax(choices, row, shape.actions)];
    }
    return [taken, goals].map((values) => tf.tensor2d(values, [rows, shape.actions]));
  }

  function descend(gradients: tf.NamedTensorMap): void {
    const flat = flatten(variables, engine.view(Float32Array, weights, count));
    const each = variables.map((variable) => gradients[variable.name] ?? tf.zerosLike(variable));
    flatten(each, engine.view(Float32Array, gradient, count));
    wasm.adamStep(optimiser, weights, gradient);
    let offset = 0;
    variables.forEach(({ size, shape: dimensions }, i) => {
      trained[i].write(tf.tensor(flat.subarray(offset, (offset += size)), dimensions));
    });
  }

  function update(batch: Batch): number {
    const [taken, goals] = goalsOf(batch);
    const states = tf.tensor2d(batch.states, [rows, shape.inputs]);
    let loss = NaN;
    const { grads } = tf.variableGrads(() => {
      const q = online.apply(states, { training: true }) as tf.Tensor;
      // `gather` has no gradient on wasm, so a mask picks Q(s, a).
      const meanSquare = tf.div<tf.Scalar>(tf.sum(tf.square(tf.sub(tf.mul(q, taken), goals))), rows);
      [loss] = meanSquare.dataSync();
      return regularised ? tf.addN([meanSquare, ...online.calculateLosses()]) : meanSquare;
    }, variables);
    descend(grads);
    return loss;
  }

  return {
    ...modelPredictor(online),
    update(batch) {
      try {
        return withRandom(random, () => withFastProducts(() => onWasm(() => update(batch))));
      } catch (error) {
        // tfjs frees what it saved for the backward pass only when that pass succeeds.
        tf.engine().state.activeTape?.forEach(({ saved }) => tf.dispose(saved));
        throw refusal("tfjs cannot train the network", error);
      }
    },
    copyToTarget: () =>
      onWasm(() => online.weights.forEach((weight, i) => target.weights[i].write(weight.read()))),
    snapshot: () => ({ topology: start.topology, ...weightsOf(online) }),
    dispose: () => [online, target].forEach(disposeModel),
  };
}
