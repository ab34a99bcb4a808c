// Scores of chances against outcomes, which are 1 or 0.

/** The mean, over the positives, of the precision down to each. Tied scores share the precision at the end of the tie. */
export function averagePrecision(scores: ArrayLike<number>, outcomes: ArrayLike<number>): number {
  const order = Array.from({ length: scores.length }, (_, i) => i).sort((a, b) => scores[b] - scores[a]);
  let [positives, counted, sum] = [0, 0, 0];
  order.forEach((i, rank) => {
    positives += outcomes[i];
    if (scores[order[rank + 1]] === scores[i]) return;
    sum += ((positives - counted) * positives) / (rank + 1);
    counted = positives;
  });
  return sum / positives;
}

/** The largest difference between the mean chance and the share of positives, over the tenths that have 200 cases. */
export function calibrationError(chances: ArrayLike<number>, outcomes: ArrayLike<number>): number {
  const tenths = Array.from({ length: 10 }, () => ({ cases: 0, excess: 0 }));
  for (let i = 0; i < chances.length; i++) {
    const tenth = tenths[Math.min(9, Math.floor(10 * chances[i]))];
    tenth.cases++;
    tenth.excess += chances[i] - outcomes[i];
  }
  return Math.max(
    ...tenths.filter(({ cases }) => cases >= 200).map(({ cases, excess }) => Math.abs(excess) / cases),
  );
}
