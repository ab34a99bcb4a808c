import { gemm } from "../math/gemm";
import { LANES, at, get, load4, padded, set, store4 } from "../math/lanes";
import { transpose } from "../math/transpose";
import { allocateArray, create } from "../core/addresses";
import { adamStep, createAdam } from "./adam";
import { Dense, Layer, forward } from "./dense";
import { product, skipsZeros } from "./product";


@unmanaged
class Fused {
  network: Dense;
  adam: usize;
  rows: i32;
  /** θ⁻ and ∂L/∂θ, laid out as the network's own weights θ. */
  target: usize;
  gradient: usize;
  /** i32[rows] and f32[rows]: the best next action, and the value that Q(s, a) should have. */
  best: usize;
  goals: usize;
  /** f32[rows][stride]: ∂L/∂(x·W + b) of one layer, and room for that of the layer before. */
  delta: usize;
  spare: usize;
  /** Room for Wᵀ or xᵀ of any layer. */
  transposed: usize;
}

/** A learner for `dense`, which must take `rows` states a pass. */
export function createFused(dense: usize, rows: i32, rate: f64, beta1: f64, beta2: f64, epsilon: f64): usize {
  const network = changetype<Dense>(dense);
  let widest = 0;
  let largest = 0;
  for (let layer: Layer | null = network.first; layer; layer = layer.next) {
    widest = max(widest, layer.stride);
    largest = max(largest, max(layer.stride, padded(rows)) * padded(layer.inputs));
  }
  const fused = create<Fused>();
  fused.network = network;
  fused.adam = createAdam(network.count, rate, beta1, beta2, epsilon);
  fused.rows = rows;
  fused.target = allocateArray<f32>(network.count);
  fused.gradient = allocateArray<f32>(network.count);
  fused.best = allocateArray<i32>(rows);
  fused.goals = allocateArray<f32>(rows);
  fused.delta = allocateArray<f32>(rows, widest);
  fused.spare = allocateArray<f32>(rows, widest);
  fused.transposed = allocateArray<f32>(largest);
  return changetype<usize>(fused);
}

export function copyToTarget(learner: usize): void {
  const fused = changetype<Fused>(learner);
  memory.copy(fused.target, fused.network.weights, at<f32>(0, fused.network.count));
}

/** goal = r + γ · Q(s′, argmax Q(s′, ·; θ); θ⁻) */
function setGoals(fused: Fused, rewards: usize, nextStates: usize, discounts: usize): void {
  const network = fused.network,
    rows = fused.rows;
  const actions = network.last.units,
    stride = network.last.stride;
  const q = forward(network, network.weights, nextStates, rows);
  for (let i = 0; i < rows; i++) {
    let best = i * stride;
    for (let a = best + 1, end = best + actions; a < end; a++) {
      best = select<i32>(a, best, get<f32>(q, a) > get<f32>(q, best));
    }
    set<i32>(fused.best, i, best);
  }
  forward(network, fused.target, nextStates, rows);
  for (let i = 0; i < rows; i++) {
    const future = get<f32>(q, get<i32>(fused.best, i));
    set<f32>(fused.goals, i, get<f32>(rewards, i) + get<f32>(discounts, i) * future);
  }
}

/** Sums the rows of δ into `biasGradient`, having first zeroed δ wherever the layer's ReLU was off. */
function gate(layer: Layer, delta: usize, rows: i32, biasGradient: usize): void {
  const stride = layer.stride,
    outputs = layer.outputs;
  const floor = f32x4.splat(layer.next ? 0 : -Infinity);
  for (let j = 0; j < stride; j += LANES) {
    let sum = f32x4.splat(0);
    for (let i = j, end = rows * stride; i < end; i += stride) {
      const passed = v128.and(load4(delta, i), f32x4.gt(load4(outputs, i), floor));
      store4(delta, i, passed);
      sum = f32x4.add(sum, passed);
    }
    store4(biasGradient, j, sum);
  }
}

/** From the last layer's δ, fills the gradient: ∂L/∂W = xᵀ·δ, and ∂L/∂x = δ·Wᵀ for the layer before. */
function backward(fused: Fused, states: usize): void {
  const rows = fused.rows;
  const transposed = fused.transposed;
  let delta = fused.delta,
    spare = fused.spare;
  for (let layer: Layer | null = fused.network.last; layer; layer = layer.previous) {
    const previous = layer.previous;
    const inputs = layer.inputs,
      stride = layer.stride;
    const x = previous ? previous.outputs : states;
    const xStride = previous ? previous.stride : inputs;
    const gradient = at<f32>(fused.gradient, layer.offset);
    gate(layer, delta, rows, at<f32>(gradient, inputs * stride));
    if (skipsZeros(rows, stride)) {
      transpose(transposed, padded(rows), x, xStride, rows, inputs);
      product(gradient, transposed, padded(rows), delta, inputs, stride, rows, 0, false);
    } else {
      gemm(gradient, stride, x, 1, xStride, delta, stride, inputs, stride, rows, 0, 0, false);
    }
    if (!previous) return;

    transpose(transposed, xStride, at<f32>(fused.network.weights, layer.offset), stride, inputs, layer.units);
    product(spare, delta, stride, transposed, rows, xStride, layer.units, 0, false);
    const used = delta;
    delta = spare;
    spare = used;
  }
}

/**
 * One double-DQN update: the loss mean((Q(s, a; θ) − goal)²), its gradient and an Adam step. Returns the loss.
 * States are f32[rows][inputs], actions i32[rows], and rewards and discounts f32[rows].
 */
export function fusedUpdate(
  learner: usize,
  states: usize,
  actions: usize,
  rewards: usize,
  nextStates: usize,
  discounts: usize,
): f64 {
  const fused = changetype<Fused>(learner);
  const network = fused.network,
    rows = fused.rows,
    stride = network.last.stride;
  setGoals(fused, rewards, nextStates, discounts);

  const q = forward(network, network.weights, states, rows);
  memory.fill(fused.delta, 0, at<f32>(0, rows * stride));
  let squares = 0.0;
  for (let i = 0; i < rows; i++) {
    const taken = i * stride + get<i32>(actions, i);
    const error = get<f32>(q, taken) - get<f32>(fused.goals, i);
    set<f32>(fused.delta, taken, (2 * error) / <f32>rows);
    squares += <f64>error * <f64>error;
  }
  backward(fused, states);
  adamStep(fused.adam, network.weights, fused.gradient);
  return squares / <f64>rows;
}
