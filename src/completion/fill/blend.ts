// Weighs several estimates of the same cells against each other, on cells whose values were held out.
// The best weights depend on how many of a row's neighbours have the cell, so each tier of support has its own.
import { Estimate } from "../../wasm/module.ts";

/** One held-out cell. */
export interface Trial {
  column: number;
  value: number;
  record: Float32Array;
  /** How much it counts: the real gaps that it stands for. */
  weight: number;
}

/** A record's estimates come before its support. */
const ESTIMATES: number = Estimate.support;
const TIER_EDGES = [0.03, 0.7];
const TIERS = TIER_EDGES.length + 1;
/** The other tiers together count as this many trials of a tier's own. */
const BORROWED_TRIALS = 30;
const ROUNDS = 300;

/** The tier of the record that starts at `place`. */
export function tierOf(records: Float32Array, place = 0): number {
  const support = records[place + Estimate.support];
  return Number(support > TIER_EDGES[0]) + Number(support > TIER_EDGES[1]);
}

export function blended(weights: Float64Array[], records: Float32Array, place = 0): number {
  const own = weights[tierOf(records, place)];
  let sum = 0;
  for (let a = 0; a < ESTIMATES; a++) sum += own[a] * records[place + a];
  return sum;
}

/** Weighted sums of products of the estimates, with the value as a last one. */
interface Gram {
  trials: number;
  weight: number;
  products: Float64Array[];
}

function gramsOf(trials: Trial[]): Gram[] {
  const grams = Array.from({ length: TIERS }, () => ({
    trials: 0,
    weight: 0,
    products: Array.from({ length: ESTIMATES }, () => new Float64Array(ESTIMATES + 1)),
  }));
  for (const { value, record, weight } of trials) {
    const gram = grams[tierOf(record)];
    gram.trials++;
    gram.weight += weight;
    for (let a = 0; a < ESTIMATES; a++) {
      const row = gram.products[a];
      for (let b = 0; b < ESTIMATES; b++) row[b] += weight * record[a] * record[b];
      row[ESTIMATES] += weight * record[a] * value;
    }
  }
  return grams;
}

/** For each tier, the weights, none negative, with the least squared error: by exact steps along each in turn. */
export function bestWeights(
  trials: Trial[],
  isUsed: (estimate: number) => boolean = () => true,
): Float64Array[] {
  const grams = gramsOf(trials).map((gram) => ({ ...gram, weight: gram.weight || 1 }));
  return grams.map((own) => {
    const shares = grams.map(
      (gram) =>
        (gram.trials / gram.weight) * (gram === own ? 1 : Math.min(1, BORROWED_TRIALS / trials.length)),
    );
    const products = own.products.map((row, a) =>
      row.map((_, b) => grams.reduce((sum, gram, tier) => sum + shares[tier] * gram.products[a][b], 0)),
    );
    const weights = new Float64Array(ESTIMATES);
    for (let round = 0; round < ROUNDS; round++) {
      for (let a = 0; a < ESTIMATES; a++) {
        if (!isUsed(a)) continue;
        let slope = products[a][ESTIMATES];
        for (let b = 0; b < ESTIMATES; b++) slope -= products[a][b] * weights[b];
        // One imagined cell of unit size pulls each weight to zero, which keeps it sane in a tiny table.
        weights[a] = Math.max(0, weights[a] + (slope - weights[a]) / (products[a][a] + 1));
      }
    }
    return weights;
  });
}

/** The weighted root mean square error of an estimate, which is told the place of each trial. */
export function rmse(trials: Trial[], estimate: (record: Float32Array, place: number) => number): number {
  let [squares, total] = [0, 0];
  trials.forEach(({ value, record, weight }, place) => {
    const error = estimate(record, place) - value;
    squares += weight * error * error;
    total += weight;
  });
  return Math.sqrt(squares / total);
}

/** The error of the blend, where each half of the trials is judged with the weights of the other half. */
export function blendRmse(trials: Trial[], isUsed?: (estimate: number) => boolean): number {
  const halves = [1, 0].map((half) =>
    bestWeights(
      trials.filter((_, place) => place % 2 === half),
      isUsed,
    ),
  );
  return rmse(trials, (record, place) => blended(halves[place % 2], record));
}
