// The receiver operating characteristic of a classifier that scores some cases and is certain of the rest.

/** The truth about a batch of cases. */
export interface Labels {
  /** For each scored case, 1 if it is positive, else 0. */
  positive: Uint8Array;
  /** All cases, scored or not. */
  positives: number;
  negatives: number;
  /** Cases that are accepted without a score, rightly and wrongly. The other unscored ones are rejected. */
  sureHits: number;
  sureFalseAlarms: number;
}

export interface Scored {
  labels: Labels;
  /** One for each of `labels.positive`; higher is more likely positive. */
  scores: Float32Array;
}

/** Batches pooled. A value that is undefined is NaN. */
export interface Roc {
  positives: number;
  negatives: number;
  /** P_D with no scored case accepted. */
  leastDetection: number;
  /** P_F with every scored case accepted. */
  mostFalseAlarm: number;
  /** The chance that a scored positive outranks a scored negative; a tie counts a half. */
  auc: number;
  /** P_D at a false-alarm rate. Tied cases are accepted in equal shares, and the curve is level past its end. */
  detection(falseAlarm: number): number;
  /** 1 − P_D. Undefined above `mostFalseAlarm`, where accepting everything would do and scores do not matter. */
  missRate(falseAlarm: number): number;
}

/** How many of the rising `values` are below `bound`, or with `orEqual` not above it. */
function countBelow(values: Float32Array, bound: number, orEqual: boolean): number {
  let [low, high] = [0, values.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (values[middle] < bound || (orEqual && values[middle] === bound)) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** The scores of the positives and of the negatives, each in rising order. */
function sortedByClass(batches: readonly Scored[]): [Float32Array, Float32Array] {
  const all = new Float32Array(batches.reduce((sum, { scores }) => sum + scores.length, 0));
  let [front, back] = [0, all.length];
  for (const { labels, scores } of batches) {
    for (let i = 0; i < scores.length; i++) all[labels.positive[i] ? front++ : --back] = scores[i];
  }
  return [all.subarray(0, front).sort(), all.subarray(front).sort()];
}

function areaUnder(positive: Float32Array, negative: Float32Array): number {
  let [below, notAbove, wins] = [0, 0, 0];
  for (let i = 0; i < positive.length; i++) {
    while (below < negative.length && negative[below] < positive[i]) below++;
    while (notAbove < negative.length && negative[notAbove] <= positive[i]) notAbove++;
    wins += (below + notAbove) / 2;
  }
  return wins / (positive.length * negative.length);
}

export function pooledRoc(batches: readonly Scored[]): Roc {
  const total = (name: Exclude<keyof Labels, "positive">): number =>
    batches.reduce((sum, { labels }) => sum + labels[name], 0);
  const [positives, negatives] = [total("positives"), total("negatives")];
  const [sureHits, sureFalseAlarms] = [total("sureHits"), total("sureFalseAlarms")];
  const [positive, negative] = sortedByClass(batches);
  const mostFalseAlarm = (sureFalseAlarms + negative.length) / negatives;

  function detection(falseAlarm: number): number {
    const allowed = falseAlarm * negatives - sureFalseAlarms;
    if (!(allowed >= 0)) return NaN;
    if (allowed >= negative.length) return (sureHits + positive.length) / positives;
    // The best negative that cannot be accepted whole sets the threshold.
    const threshold = negative[negative.length - 1 - Math.floor(allowed)];
    const above = (values: Float32Array): number => values.length - countBelow(values, threshold, true);
    const tied = (values: Float32Array): number =>
      countBelow(values, threshold, true) - countBelow(values, threshold, false);
    const share = (allowed - above(negative)) / tied(negative);
    return (sureHits + above(positive) + share * tied(positive)) / positives;
  }

  return {
    positives,
    negatives,
    leastDetection: sureHits / positives,
    mostFalseAlarm,
    auc: areaUnder(positive, negative),
    detection,
    missRate: (falseAlarm) => (falseAlarm <= mostFalseAlarm ? 1 - detection(falseAlarm) : NaN),
  };
}
