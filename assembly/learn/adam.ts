import { LANES, load4, mulAdd4, store4 } from "../math/lanes";
import { allocateArray, create } from "../core/addresses";

/** A moment that decays below this becomes 0: denormal numbers would slow every later step. */
const TINY: f32 = 1e-30;


@unmanaged
class Adam {
  count: i32;
  /** f32[count]: moving averages of the gradient and of its square. */
  first: usize;
  second: usize;
  rate: f64;
  beta1: f64;
  beta2: f64;
  epsilon: f64;
  /** β₁ᵗ and β₂ᵗ after t steps. */
  power1: f64;
  power2: f64;
}

export function createAdam(count: i32, rate: f64, beta1: f64, beta2: f64, epsilon: f64): usize {
  const adam = create<Adam>();
  adam.count = count;
  adam.first = allocateArray<f32>(count);
  adam.second = allocateArray<f32>(count);
  adam.rate = rate;
  adam.beta1 = beta1;
  adam.beta2 = beta2;
  adam.epsilon = epsilon;
  adam.power1 = adam.power2 = 1;
  return changetype<usize>(adam);
}

/** w ← w − rate · m̂ / (√v̂ + ε), with m̂ = m / (1 − β₁ᵗ) and v̂ = v / (1 − β₂ᵗ) (Kingma and Ba, 2015). */
export function adamStep(state: usize, weights: usize, gradient: usize): void {
  const adam = changetype<Adam>(state);
  adam.power1 *= adam.beta1;
  adam.power2 *= adam.beta2;
  const root = Math.sqrt(1 - adam.power2);
  const rate = f32x4.splat(<f32>((adam.rate * root) / (1 - adam.power1)));
  const epsilon = f32x4.splat(<f32>(adam.epsilon * root));
  const keep1 = f32x4.splat(<f32>adam.beta1),
    take1 = f32x4.splat(<f32>(1 - adam.beta1));
  const keep2 = f32x4.splat(<f32>adam.beta2),
    take2 = f32x4.splat(<f32>(1 - adam.beta2));
  const tiny = f32x4.splat(TINY);
  const first = adam.first,
    second = adam.second;
  for (let i = 0, count = adam.count; i < count; i += LANES) {
    const g = load4(gradient, i);
    const m = mulAdd4(keep1, load4(first, i), f32x4.mul(take1, g));
    const v = mulAdd4(keep2, load4(second, i), f32x4.mul(take2, f32x4.mul(g, g)));
    store4(first, i, v128.andnot(m, f32x4.lt(f32x4.abs(m), tiny)));
    store4(second, i, v128.andnot(v, f32x4.lt(v, tiny)));
    const step = f32x4.div(f32x4.mul(rate, m), f32x4.add(f32x4.sqrt(v), epsilon));
    store4(weights, i, f32x4.sub(load4(weights, i), step));
  }
}
