import * as tf from "@tensorflow/tfjs-core";
import type { Random } from "../../kernels/random.ts";
import type { Engine } from "../../wasm/engine.ts";
import { type Batch, type Learner, type Optimiser, type Shape, argmax } from "../learner.ts";
import type { Network } from "../network.ts";
import { onWasm, withFastProducts, withRandom } from "./backend.ts";
import { disposeModel, flatten, modelPredictor, openModel, refusal, weightsOf } from "./models.ts";
import { passesOf } from "./passes.ts";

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
  const [onlinePasses, targetPasses] = [online, target].map((model) => passesOf(model, start));
  const trained = online.trainableWeights;
  const variables = trained.map((weight) => weight.read() as tf.Variable);
  const count = variables.reduce((sum, { size }) => sum + size, 0);
  const regularised = onWasm(() => online.calculateLosses().length) > 0;

  const { wasm } = engine;
  const optimiser = wasm.createAdam(engine.create("AdamSettings", { ...adam, learningRate }), count);
  const weights = engine.allocate(Float32Array, count);
  const gradient = engine.allocate(Float32Array, count);

  /** For each row, r + γ · Q(s′, argmax Q(s′, ·; θ); θ⁻). */
  function goalsOf({ rewards, nextStates, discounts }: Batch): Float32Array {
    const choices = onlinePasses.predict(nextStates, rows);
    const futures = targetPasses.predict(nextStates, rows);
    return Float32Array.from({ length: rows }, (_, i) => {
      const row = i * shape.actions;
      return rewards[i] + discounts[i] * futures[row + argmax(choices, row, shape.actions)];
    });
  }

  /** The mean squared error of Q(s, a), and its slope in each Q. Five small operations of tfjs would take far longer. */
  function errorOf(q: Float32Array, { actions }: Batch, goals: Float32Array) {
    const slopes = new Float32Array(q.length);
    let loss = 0;
    for (let i = 0; i < rows; i++) {
      const taken = i * shape.actions + actions[i];
      const error = q[taken] - goals[i];
      loss += (error * error) / rows;
      slopes[taken] = (2 * error) / rows;
    }
    return { loss, slopes };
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
    const goals = goalsOf(batch);
    const states = tf.tensor2d(batch.states, [rows, shape.inputs]);
    let loss = NaN;
    const meanSquareOf = tf.customGrad((q) => {
      const error = errorOf((q as tf.Tensor).dataSync<"float32">(), batch, goals);
      loss = error.loss;
      return { value: tf.scalar(loss), gradFunc: () => tf.tensor2d(error.slopes, [rows, shape.actions]) };
    });
    const { grads } = tf.variableGrads(() => {
      const meanSquare = meanSquareOf(onlinePasses.train(states));
      return regularised ? tf.addN([meanSquare, ...online.calculateLosses()]) : meanSquare;
    }, variables);
    descend(grads);
    return loss;
  }

  return {
    ...modelPredictor(online, onlinePasses),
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
