import { Span, allocate, reserve } from "../core";
import { padded } from "../math/lanes";
import { product } from "./product";

/** y = x·W + b, then ReLU unless it is the last layer. */
@unmanaged
export class Layer {
  /** `units` in whole vectors: the row length of the weights and outputs, whose padding stays zero. */
  stride: i32 = padded(this.units);
  /** [rows][stride], from the latest forward pass. */
  outputs: Span<f32>;

  /** `offset` is where its [inputs + 1][stride] weights start among the network's: the rows of W, then b. */
  constructor(
    public inputs: i32,
    public units: i32,
    public offset: i32,
    public hasRelu: bool,
    rows: i32,
  ) {
    this.outputs = allocate<f32>(rows, padded(units));
  }
}

/** A stack of `depth` fully connected layers, with `count` weights in all. */
@unmanaged
export class Dense {
  layers: Span<Layer>;
  depth: i32;
  last: Layer;
  weights: Span<f32>;
  count: i32;
}

/** `sizes` has the inputs, then the units of each layer. A pass may take up to `rows` states. */
export function createDense(sizes: Span<i32>, depth: i32, rows: i32): Dense {
  const layers = reserve<Layer>(depth);
  let count = 0;
  for (let l = 0; l < depth; l++) {
    layers[l] = new Layer(sizes[l], sizes[l + 1], count, l + 1 < depth, rows);
    count += (sizes[l] + 1) * layers[l].stride;
  }
  return { layers, depth, last: layers[depth - 1], weights: allocate<f32>(count), count };
}

/** Runs `states`, [rows][inputs], through the layers with these weights. Returns the last layer's outputs. */
export function forward(network: Dense, weights: Span<f32>, states: Span<f32>, rows: i32): Span<f32> {
  let x = states;
  let xStride = network.layers[0].inputs;
  for (let l = 0; l < network.depth; l++) {
    const layer = network.layers[l];
    const kernel = weights.from(layer.offset);
    const bias = kernel.from(layer.inputs * layer.stride);
    product(layer.outputs, x, xStride, kernel, rows, layer.stride, layer.inputs, bias, layer.hasRelu);
    x = layer.outputs;
    xStride = layer.stride;
  }
  return x;
}

/** The outputs for one state. It is the same span in every call. */
export function denseValues(network: Dense, state: Span<f32>): Span<f32> {
  return forward(network, network.weights, state, 1);
}

function exchange(network: Dense, packed: Span<f32>, inward: bool): void {
  for (let l = 0; l < network.depth; l++) {
    const layer = network.layers[l];
    for (let row = 0; row <= layer.inputs; row++, packed = packed.from(layer.units)) {
      const own = network.weights.from(layer.offset + row * layer.stride);
      if (inward) own.copy(packed, layer.units);
      else packed.copy(own, layer.units);
    }
  }
}

/** Takes the weights from `packed`, which holds W and b of each layer in turn, without padding. */
export function loadDense(network: Dense, packed: Span<f32>): void {
  exchange(network, packed, true);
}

export function storeDense(network: Dense, packed: Span<f32>): void {
  exchange(network, packed, false);
}
