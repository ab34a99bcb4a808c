// Finds a value that stands for "missing" but was not named as such.

/** What loggers and public data sets write for a gap. */
const COMMON = new Set([
  0, -1, 99, -99, 100, -100, -101, -105, -110, -120, 127, -127, -128, -140, -150, 200, -200, 255, 999, -999,
]);
const NEARBY_DB = 5;
const APART_DB = 40;

export interface Pile {
  value: number;
  count: number;
}

/**
 * The commonest suspicious value, if any: one far commoner than every value near it. Whole-number readings
 * repeat too, but so do their neighbours. Less is needed at either end of the range, and for a well-known marker.
 * `sorted` holds the measured values in rising order.
 */
export function findMarker(sorted: Float64Array, real: Set<number>): Pile | undefined {
  const runEnd = (first: number): number => {
    let end = first + 1;
    while (sorted[end] === sorted[first]) end++;
    return end;
  };
  function commonestNear(first: number): number {
    let [k, most] = [first, 0];
    while (sorted[k - 1] >= sorted[first] - NEARBY_DB) k--;
    for (let end; sorted[k] <= sorted[first] + NEARBY_DB; k = end) {
      end = runEnd(k);
      if (k !== first) most = Math.max(most, end - k);
    }
    return most;
  }
  function isSuspicious(first: number, count: number): boolean {
    const value = sorted[first];
    const share = count / sorted.length;
    if (first > 0 && first + count < sorted.length)
      return count >= 10 && share >= 0.005 && count > 5 * commonestNear(first);
    const apart = Math.abs(sorted[first === 0 ? count : first - 1] - value) >= APART_DB;
    if (COMMON.has(value)) return apart || (count >= 2 && count > 2 * commonestNear(first));
    return count >= 3 && (apart || (share >= 0.001 && count > 4 * commonestNear(first)));
  }

  let pile: Pile | undefined;
  for (let first = 0, end; first < sorted.length; first = end) {
    end = runEnd(first);
    const [value, count] = [sorted[first], end - first];
    if (count > (pile?.count ?? 0) && !real.has(value) && isSuspicious(first, count)) pile = { value, count };
  }
  return pile;
}
