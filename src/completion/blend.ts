// Weighs several estimates of the same cells against each other, on cells whose values were held out.

/** One held-out cell. */
export interface Trial {
  value: number;
  estimates: number[];
}

const ROUNDS = 300;

/** The weights, none negative, with the least squared error: by exact steps along each in turn. */
export function bestWeights(trials: Trial[], count: number): Float32Array {
  const gram = Array.from({ length: count }, () => new Float64Array(count));
  const target = new Float64Array(count);
  for (const { value, estimates } of trials) {
    for (let a = 0; a < count; a++) {
      target[a] += value * estimates[a];
      for (let b = 0; b < count; b++) gram[a][b] += estimates[a] * estimates[b];
    }
  }
  const weights = new Float64Array(count);
  for (let round = 0; round < ROUNDS; round++) {
    gram.forEach((row, a) => {
      const slope = row.reduce((rest, product, b) => rest - product * weights[b], target[a]);
      // One imagined cell of unit size pulls each weight to zero, which keeps it sane in a tiny table.
      weights[a] = Math.max(0, weights[a] + (slope - weights[a]) / (row[a] + 1));
    });
  }
  return Float32Array.from(weights);
}

export function squaredError(trials: Trial[], weights: ArrayLike<number>): number {
  return trials.reduce((sum, { value, estimates }) => {
    const error = estimates.reduce((rest, estimate, a) => rest - estimate * weights[a], value);
    return sum + error * error;
  }, 0);
}

/** The squared error of the blend, where each half of the cells is judged with the weights of the other half. */
export function blendError(trials: Trial[], count: number): number {
  const [even, odd] = [0, 1].map((half) => trials.filter((_, i) => i % 2 === half));
  return squaredError(even, bestWeights(odd, count)) + squaredError(odd, bestWeights(even, count));
}
