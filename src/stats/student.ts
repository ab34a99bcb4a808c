import { atan2 } from "../wasm/math.ts";

/** P(|T| ≤ t) for whole degrees of freedom, by the finite series of Abramowitz and Stegun 26.7.3-4. */
function centralMass(t: number, degrees: number): number {
  const cosSq = degrees / (degrees + t * t);
  const sine = t / Math.sqrt(degrees + t * t);
  const odd = degrees % 2;
  let sum = 0;
  for (let k = odd, term = 1; k <= degrees - 2; k += 2) {
    sum += term;
    term *= (cosSq * (k + 1)) / (k + 2);
  }
  if (!odd) return sine * sum;
  return (2 / Math.PI) * (atan2(t, Math.sqrt(degrees)) + sine * Math.sqrt(cosSq) * sum);
}

const exact = new Map<number, number>();

/** The 97.5% point of Student's t, to 1e-8: the factor of a two-sided 95% interval. */
export function t975(degrees: number): number {
  if (degrees > 50) {
    // The expansion about the normal's point, 26.7.5.
    const r = 1 / degrees;
    return 1.959963984540054 + r * (2.37227123 + r * (2.82249862 + r * (2.55584968 + r * 1.58953406)));
  }
  if (!exact.has(degrees)) {
    let [low, high] = [1.9, 13];
    for (let step = 0; step < 40; step++) {
      const middle = (low + high) / 2;
      if (centralMass(middle, degrees) < 0.95) low = middle;
      else high = middle;
    }
    exact.set(degrees, high);
  }
  return exact.get(degrees)!;
}
