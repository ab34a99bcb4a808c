import { at, get, padded } from "../math/lanes";
import { allocateArray, create } from "../core/addresses";
import { product } from "./product";

/** y = x·W + b, then ReLU unless it is the last layer. */
@unmanaged
export class Layer {
  inputs: i32;
  units: i32;
  /** `units` in whole vectors: the row length of the weights and outputs, whose padding stays zero. */
  stride: i32;
  /** Where f32[inputs + 1][stride] starts among the network's weights: the rows of W, then b. */
  offset: i32;
  /** f32[rows][stride], from the latest forward pass. */
  outputs: usize;
  previous: Layer | null;
  next: Layer | null;
}

/** A stack of fully connected layers. */
@unmanaged
export class Dense {
  first: Layer;
  last: Layer;
  /** f32[count] */
  weights: usize;
  count: i32;
}

/** `sizes` is i32[layers + 1], the inputs first. A pass may take up to `rows` states. */
export function createDense(sizes: usize, layers: i32, rows: i32): usize {
  const network = create<Dense>();
  for (let l = 0; l < layers; l++) {
    const layer = create<Layer>();
    layer.inputs = get<i32>(sizes, l);
    layer.units = get<i32>(sizes, l + 1);
    layer.stride = padded(layer.units);
    layer.offset = network.count;
    layer.outputs = allocateArray<f32>(rows, layer.stride);
    network.count += (layer.inputs + 1) * layer.stride;
    if (l == 0) network.first = layer;
    else {
      layer.previous = network.last;
      network.last.next = layer;
    }
    network.last = layer;
  }
  network.weights = allocateArray<f32>(network.count);
  return changetype<usize>(network);
}

/** Runs `states`, f32[rows][inputs], through the layers with these weights. Returns the last layer's outputs. */
export function forward(network: Dense, weights: usize, states: usize, rows: i32): usize {
  let x = states;
  let xStride = network.first.inputs;
  for (let layer: Layer | null = network.first; layer; layer = layer.next) {
    const kernel = at<f32>(weights, layer.offset);
    const stride = layer.stride;
    const bias = at<f32>(kernel, layer.inputs * stride);
    product(layer.outputs, x, xStride, kernel, rows, stride, layer.inputs, bias, layer.next != null);
    x = layer.outputs;
    xStride = stride;
  }
  return x;
}

/** The address of the outputs for one state. It is the same in every call. */
export function denseValues(dense: usize, state: usize): usize {
  const network = changetype<Dense>(dense);
  return forward(network, network.weights, state, 1);
}

function exchange(network: Dense, packed: usize, inward: bool): void {
  for (let layer: Layer | null = network.first; layer; layer = layer.next) {
    const bytes = at<f32>(0, layer.units);
    for (let row = 0; row <= layer.inputs; row++, packed += bytes) {
      const own = at<f32>(network.weights, layer.offset + row * layer.stride);
      memory.copy(inward ? own : packed, inward ? packed : own, bytes);
    }
  }
}

/** Takes the weights from `packed`, which holds W and b of each layer in turn, without padding. */
export function loadDense(dense: usize, packed: usize): void {
  exchange(changetype<Dense>(dense), packed, true);
}

export function storeDense(dense: usize, packed: usize): void {
  exchange(changetype<Dense>(dense), packed, false);
}
