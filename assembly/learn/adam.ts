import { Span, allocate } from "../core";
import { LANES, mulAdd4 } from "../math/lanes";

/** A moment that decays below this becomes 0: denormal numbers would slow every later step. */
const TINY: f32 = 1e-30;

/** The keys of the same names in src/learn/settings.ts. */
@unmanaged
export class AdamSettings {
  learningRate: f64;
  beta1: f64;
  beta2: f64;
  epsilon: f64;
}

/** The optimiser of `count` weights. */
@unmanaged
export class Adam {
  /** Moving averages of the gradient and of its square. */
  first: Span<f32> = allocate<f32>(this.count);
  second: Span<f32> = allocate<f32>(this.count);
  /** β₁ᵗ and β₂ᵗ after t steps. */
  power1: f64 = 1;
  power2: f64 = 1;

  constructor(
    public settings: AdamSettings,
    public count: i32,
  ) {}
}

export function createAdam(settings: AdamSettings, count: i32): Adam {
  return new Adam(settings, count);
}

/** w ← w − rate · m̂ / (√v̂ + ε), with m̂ = m / (1 − β₁ᵗ) and v̂ = v / (1 − β₂ᵗ) (Kingma and Ba, 2015). */
export function adamStep(adam: Adam, weights: Span<f32>, gradient: Span<f32>): void {
  const settings = adam.settings;
  adam.power1 *= settings.beta1;
  adam.power2 *= settings.beta2;
  const root = Math.sqrt(1 - adam.power2);
  const rate = f32x4.splat(<f32>((settings.learningRate * root) / (1 - adam.power1)));
  const epsilon = f32x4.splat(<f32>(settings.epsilon * root));
  const keep1 = f32x4.splat(<f32>settings.beta1),
    take1 = f32x4.splat(<f32>(1 - settings.beta1));
  const keep2 = f32x4.splat(<f32>settings.beta2),
    take2 = f32x4.splat(<f32>(1 - settings.beta2));
  const tiny = f32x4.splat(TINY);
  const first = adam.first,
    second = adam.second;
  for (let i = 0, count = adam.count; i < count; i += LANES) {
    const g = gradient.load4(i);
    const m = mulAdd4(keep1, first.load4(i), f32x4.mul(take1, g));
    const v = mulAdd4(keep2, second.load4(i), f32x4.mul(take2, f32x4.mul(g, g)));
    first.store4(i, v128.andnot(m, f32x4.lt(f32x4.abs(m), tiny)));
    second.store4(i, v128.andnot(v, f32x4.lt(v, tiny)));
    const step = f32x4.div(f32x4.mul(rate, m), f32x4.add(f32x4.sqrt(v), epsilon));
    weights.store4(i, f32x4.sub(weights.load4(i), step));
  }
}
