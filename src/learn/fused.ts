// Plain dense networks in our own module: the same bits on every machine, and no tfjs.
import type { Engine } from "../wasm/engine.ts";
import { type Learner, type Optimiser, type Predictor, createBatch } from "./learner.ts";
import type { Network } from "./network.ts";

/** A block of the engine's memory, through a view that is renewed when the memory has grown. */
function windowOn(engine: Engine, address: number, length: number): () => Float32Array {
  let view = engine.view(Float32Array, address, length);
  return () => (view.length > 0 ? view : (view = engine.view(Float32Array, address, length)));
}

function uploadDense(engine: Engine, sizes: number[], weights: Float32Array, rows: number) {
  const { wasm } = engine;
  const dense = wasm.createDense(engine.upload(Int32Array.from(sizes)), sizes.length - 1, rows);
  const packed = engine.upload(weights);
  wasm.loadDense(dense, packed);
  const state = wasm.allocate(4 * sizes[0]);
  const input = windowOn(engine, state, sizes[0]);
  const output = windowOn(engine, wasm.denseValues(dense, state), sizes.at(-1)!);
  const predictor: Predictor = {
    actionValues(values) {
      input().set(values);
      wasm.denseValues(dense, state);
      return output();
    },
    // Its memory belongs to the engine.
    dispose() {},
  };
  return { dense, packed, predictor };
}

export function densePredictor(engine: Engine, sizes: number[], weights: Float32Array): Predictor {
  return uploadDense(engine, sizes, weights, 1).predictor;
}

/** A learner whose whole update is one call into the module. `start` is a dense network of these sizes. */
export function fusedLearner(engine: Engine, sizes: number[], start: Network, optimiser: Optimiser): Learner {
  const { wasm } = engine;
  const { batchSize, learningRate, adam } = optimiser;
  const { dense, packed, predictor } = uploadDense(engine, sizes, start.weights, batchSize);
  const fused = wasm.createFused(dense, batchSize, learningRate, adam.beta1, adam.beta2, adam.epsilon);
  wasm.copyToTarget(fused);

  const room = createBatch(batchSize, sizes[0]);
  const [states, actions, rewards, nextStates, discounts] = [
    room.states,
    room.actions,
    room.rewards,
    room.nextStates,
    room.discounts,
  ].map((array) => engine.upload(array));
  return {
    ...predictor,
    update(batch) {
      const { buffer } = wasm.memory;
      const floats = new Float32Array(buffer);
      floats.set(batch.states, states / 4);
      floats.set(batch.rewards, rewards / 4);
      floats.set(batch.nextStates, nextStates / 4);
      floats.set(batch.discounts, discounts / 4);
      new Int32Array(buffer).set(batch.actions, actions / 4);
      return wasm.fusedUpdate(fused, states, actions, rewards, nextStates, discounts);
    },
    copyToTarget: () => wasm.copyToTarget(fused),
    snapshot() {
      wasm.storeDense(dense, packed);
      return { ...start, weights: engine.view(Float32Array, packed, start.weights.length).slice() };
    },
  };
}
