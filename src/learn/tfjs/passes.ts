// The forward passes of a model. For one as small as the default, tfjs-layers spends longer on its own bookkeeping
// than on arithmetic, so a plain stack of dense layers goes straight to the operations that they would call.
import * as tf from "@tensorflow/tfjs-core";
import type { LayersModel } from "@tensorflow/tfjs-layers";
import { type Network, denseSizesOf } from "../network.ts";
import { onWasm } from "./backend.ts";

export interface Passes {
  /** The outputs for `rows` states. */
  predict: (states: Float32Array, rows: number) => Float32Array;
  /** The same as a tensor, for autodiff. */
  train: (states: tf.Tensor2D) => tf.Tensor;
}

export function layersPasses(model: LayersModel): Passes {
  return {
    predict: (states, rows) =>
      onWasm(() => {
        const input = tf.tensor2d(states, [rows, states.length / rows]);
        return (model.apply(input, { training: false }) as tf.Tensor).dataSync<"float32">();
      }),
    train: (states) => model.apply(states, { training: true }) as tf.Tensor,
  };
}

function densePasses(model: LayersModel): Passes {
  const layers = model.layers.map(({ weights: [kernel, bias] }, l, { length }) => ({
    b: kernel.read(),
    bias: bias.read(),
    activation: l < length - 1 ? ("relu" as const) : ("linear" as const),
  }));
  const backend = tf.engine().registry.wasm;
  const { kernelFunc: dense } = tf.getKernel(tf._FusedMatMul, "wasm");

  function predict(states: Float32Array, rows: number): Float32Array {
    // The kernel takes batches of matrices, here of one.
    const shape = [1, rows, states.length / rows];
    let a: tf.TensorInfo = { dataId: backend.write(states, shape, "float32"), shape, dtype: "float32" };
    for (const { b, bias, activation } of layers) {
      const inputs = { a, b: { dataId: b.dataId, shape: [1, ...b.shape], dtype: b.dtype }, bias };
      const attrs = { transposeA: false, transposeB: false, activation };
      const next = dense({ inputs, backend, attrs }) as tf.TensorInfo;
      backend.disposeData(a.dataId);
      a = next;
    }
    const outputs = backend.readSync(a.dataId) as Float32Array;
    backend.disposeData(a.dataId);
    return outputs;
  }
  return {
    predict,
    train: (states) => layers.reduce<tf.Tensor>((a, layer) => tf.fused.matMul({ a, ...layer }), states),
  };
}

/** `model` must be that of `network`. */
export function passesOf(model: LayersModel, network: Network): Passes {
  return denseSizesOf(network) ? densePasses(model) : layersPasses(model);
}
