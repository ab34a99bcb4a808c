import { t975 } from "./student.ts";

/** A sample reduced to what its mean and interval need. `squares` sums the squared deviations from the mean. */
export type Moments = [count: number, mean: number, squares: number];

/** A mean with its 95% interval. What cannot be given is null, and `reason` says why a mean is. */
export interface Estimate {
  mean: number | null;
  low: number | null;
  high: number | null;
  reason?: string;
}

export const noEstimate = (reason: string): Estimate => ({ mean: null, low: null, high: null, reason });

/** The moments of the values that are defined: NaN marks a replication in which a metric has no value. */
export function momentsOf(values: ArrayLike<number>): Moments {
  let [count, mean, squares] = [0, 0, 0];
  for (let i = 0; i < values.length; i++) {
    const value = values[i];
    if (Number.isNaN(value)) continue;
    const step = value - mean;
    mean += step / ++count;
    squares += step * (value - mean);
  }
  return [count, mean, squares];
}

/** The moments of two samples together (Chan, Golub and LeVeque). */
export function mergeMoments(a: Moments, b: Moments): Moments {
  if (a[0] === 0 || b[0] === 0) return a[0] === 0 ? b : a;
  const count = a[0] + b[0];
  const step = b[1] - a[1];
  return [count, a[1] + (step * b[0]) / count, a[2] + b[2] + (step * step * a[0] * b[0]) / count];
}

/** Half the width of the 95% t interval of the mean; NaN with fewer than two values. */
export function halfWidth([count, , squares]: Moments): number {
  return count < 2 ? NaN : t975(count - 1) * Math.sqrt(squares / (count - 1) / count);
}

/**
 * The estimate from one sample, or from several runs on the same replications (independently trained policies).
 * Runs share their sampling error, so the spread between them cannot show it: the two add in quadrature.
 */
export function estimateOf(runs: readonly Moments[], whyUndefined: string): Estimate {
  if (runs.some(([count]) => count === 0)) return noEstimate(whyUndefined);
  const across = runs.length > 1 ? momentsOf(runs.map(([, mean]) => mean)) : runs[0];
  const between = runs.length > 1 ? halfWidth(across) : 0;
  const within = runs.reduce((sum, run) => sum + halfWidth(run), 0) / runs.length;
  const half = Math.sqrt(between * between + within * within);
  const mean = across[1];
  return Number.isNaN(half) ? { mean, low: null, high: null } : { mean, low: mean - half, high: mean + half };
}
