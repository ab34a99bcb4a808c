import { Span, allocate } from "../core";
import { LANES, padded } from "../math/lanes";
import { gemm } from "../math/gemm";
import { transpose } from "../math/transpose";
import { Adam, AdamSettings, adamStep } from "./adam";
import { Dense, Layer, forward } from "./dense";
import { product, skipsZeros } from "./product";

/** Transitions to learn from. States are [rows][inputs]; the rest have one value a row. */
@unmanaged
export class Transitions {
  states: Span<f32>;
  actions: Span<i32>;
  rewards: Span<f32>;
  nextStates: Span<f32>;
  discounts: Span<f32>;
}

/** A learner for a network that takes `rows` states a pass. */
@unmanaged
export class Fused {
  /** θ⁻ and ∂L/∂θ, laid out as the network's own weights θ. */
  target: Span<f32> = allocate<f32>(this.network.count);
  gradient: Span<f32> = allocate<f32>(this.network.count);
  /** By row: the place of its best next action among the outputs, and the value that Q(s, a) should have. */
  best: Span<i32> = allocate<i32>(this.rows);
  goals: Span<f32> = allocate<f32>(this.rows);
  /** [rows][stride]: ∂L/∂(x·W + b) of one layer, and room for that of the layer before. */
  delta: Span<f32>;
  spare: Span<f32>;
  /** Room for Wᵀ or xᵀ of any layer. */
  transposed: Span<f32>;

  constructor(
    public network: Dense,
    public rows: i32,
    public adam: Adam,
  ) {
    let widest = 0;
    let largest = 0;
    for (let l = 0; l < network.depth; l++) {
      const layer = network.layers[l];
      widest = max(widest, layer.stride);
      largest = max(largest, max(layer.stride, padded(rows)) * padded(layer.inputs));
    }
    this.delta = allocate<f32>(rows, widest);
    this.spare = allocate<f32>(rows, widest);
    this.transposed = allocate<f32>(largest);
  }
}

export function createFused(network: Dense, rows: i32, adam: AdamSettings): Fused {
  return new Fused(network, rows, new Adam(adam, network.count));
}

export function copyToTarget(fused: Fused): void {
  fused.target.copy(fused.network.weights, fused.network.count);
}

/** goal = r + γ · Q(s′, argmax Q(s′, ·; θ); θ⁻) */
function setGoals(fused: Fused, batch: Transitions): void {
  const network = fused.network,
    rows = fused.rows;
  const actions = network.last.units,
    stride = network.last.stride;
  const q = forward(network, network.weights, batch.nextStates, rows);
  for (let i = 0; i < rows; i++) {
    let best = i * stride;
    for (let a = best + 1, end = best + actions; a < end; a++) {
      best = select<i32>(a, best, q[a] > q[best]);
    }
    fused.best[i] = best;
  }
  const targetQ = forward(network, fused.target, batch.nextStates, rows);
  for (let i = 0; i < rows; i++) {
    const future = targetQ[fused.best[i]];
    fused.goals[i] = batch.rewards[i] + batch.discounts[i] * future;
  }
}

/** Sums the rows of δ into `biasGradient`, having first zeroed δ wherever the layer's ReLU was off. */
function gate(layer: Layer, delta: Span<f32>, rows: i32, biasGradient: Span<f32>): void {
  const stride = layer.stride,
    outputs = layer.outputs;
  const floor = f32x4.splat(layer.hasRelu ? 0 : -Infinity);
  for (let j = 0; j < stride; j += LANES) {
    let sum = f32x4.splat(0);
    for (let i = j, end = rows * stride; i < end; i += stride) {
      const passed = v128.and(delta.load4(i), f32x4.gt(outputs.load4(i), floor));
      delta.store4(i, passed);
      sum = f32x4.add(sum, passed);
    }
    biasGradient.store4(j, sum);
  }
}

/** From the last layer's δ, fills the gradient: ∂L/∂W = xᵀ·δ, and ∂L/∂x = δ·Wᵀ for the layer before. */
function backward(fused: Fused, states: Span<f32>): void {
  const rows = fused.rows;
  const transposed = fused.transposed;
  let delta = fused.delta,
    spare = fused.spare;
  for (let l = fused.network.depth - 1; l >= 0; l--) {
    const layer = fused.network.layers[l];
    const previous = l > 0 ? fused.network.layers[l - 1] : null;
    const inputs = layer.inputs,
      stride = layer.stride;
    const x = previous ? previous.outputs : states;
    const xStride = previous ? previous.stride : inputs;
    const gradient = fused.gradient.from(layer.offset);
    gate(layer, delta, rows, gradient.from(inputs * stride));
    if (skipsZeros(rows, stride)) {
      transpose(transposed, padded(rows), x, xStride, rows, inputs);
      product(gradient, transposed, padded(rows), delta, inputs, stride, rows, null, false);
    } else {
      gemm(gradient, stride, x, 1, xStride, delta, stride, inputs, stride, rows);
    }
    if (!previous) return;

    transpose(transposed, xStride, fused.network.weights.from(layer.offset), stride, inputs, layer.units);
    product(spare, delta, stride, transposed, rows, xStride, layer.units, null, false);
    const used = delta;
    delta = spare;
    spare = used;
  }
}

/** One double-DQN update: the loss mean((Q(s, a; θ) − goal)²), its gradient and an Adam step. Returns the loss. */
export function fusedUpdate(fused: Fused, batch: Transitions): f64 {
  const network = fused.network,
    rows = fused.rows,
    stride = network.last.stride;
  setGoals(fused, batch);

  const q = forward(network, network.weights, batch.states, rows);
  fused.delta.clear(rows * stride);
  let squares = 0.0;
  for (let i = 0; i < rows; i++) {
    const taken = i * stride + batch.actions[i];
    const error = q[taken] - fused.goals[i];
    fused.delta[taken] = (2 * error) / <f32>rows;
    squares += <f64>error * <f64>error;
  }
  backward(fused, batch.states);
  adamStep(fused.adam, network.weights, fused.gradient);
  return squares / <f64>rows;
}
