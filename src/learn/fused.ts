// Plain dense networks in our own module: the same bits on every machine, and no tfjs.
import type { Engine } from "../wasm/engine.ts";
import { type Learner, type Optimiser, type Predictor, createBatch } from "./learner.ts";
import type { Network } from "./network.ts";

function uploadDense(engine: Engine, sizes: number[], weights: Float32Array, rows: number) {
  const { wasm } = engine;
  const dense = wasm.createDense(engine.upload(Int32Array.from(sizes)), sizes.length - 1, rows);
  const packed = engine.upload(weights);
  wasm.loadDense(dense, packed);
  const state = engine.allocate(Float32Array, sizes[0]);
  const input = engine.window(Float32Array, state, sizes[0]);
  const output = engine.window(Float32Array, wasm.denseValues(dense, state), sizes.at(-1)!);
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
  const fused = wasm.createFused(dense, batchSize, engine.create("AdamSettings", { ...adam, learningRate }));
  wasm.copyToTarget(fused);

  const transitions = engine.create("Transitions", createBatch(batchSize, sizes[0]));
  const room = engine.read("Transitions", transitions);
  return {
    ...predictor,
    update(batch) {
      engine.overwrite(room.states, batch.states);
      engine.overwrite(room.actions, batch.actions);
      engine.overwrite(room.rewards, batch.rewards);
      engine.overwrite(room.nextStates, batch.nextStates);
      engine.overwrite(room.discounts, batch.discounts);
      return wasm.fusedUpdate(fused, transitions);
    },
    copyToTarget: () => wasm.copyToTarget(fused),
    snapshot() {
      wasm.storeDense(dense, packed);
      return { ...start, weights: engine.copy(Float32Array, packed, start.weights.length) };
    },
  };
}
