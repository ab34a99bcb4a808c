// Finds values that stand for "missing" but were not named as such.
import { InputError } from "../../base/errors.ts";
import { checkMeasured } from "../limits.ts";
import type { ScannedMatrix } from "./scan.ts";

/** What loggers and public data sets write for a gap. */
const COMMON = new Set([
  0, -1, 99, -99, 100, -100, -101, -105, -110, -120, 127, -127, -128, -140, -150, 200, -200, 255, 999, -999,
]);
const NEARBY_DB = 5;
const APART_DB = 40;

interface Pile {
  value: number;
  count: number;
}

/**
 * The commonest suspicious value, if any: one far commoner than every value near it. Whole-number readings
 * repeat too, but so do their neighbours. Less is needed at either end of the range, and for a well-known marker.
 * `sorted` holds the measured values in rising order.
 */
function findMarker(sorted: Float64Array, real: Set<number>): Pile | undefined {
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

/** Values at an end of the range that lie close together and far from all others, as a marker with a fault or noise does. */
function findStrays(sorted: Float64Array, markers: number[]): number[] {
  return [sorted, sorted.toReversed()].flatMap((values) => {
    const count = values.findIndex((value) => Math.abs(value - values[0]) > NEARBY_DB);
    if (count < 0 || Math.abs(values[count] - values[count - 1]) < APART_DB) return [];
    const strays = [...new Set(values.subarray(0, count))];
    const isNear = (marker: number): boolean => strays.some((value) => Math.abs(value - marker) <= NEARBY_DB);
    return markers.some(isNear) ? strays : [];
  });
}

/** Refuses a matrix with a value that looks like a marker. `lines` has the line of each row. */
export function checkMarkers(
  name: string,
  { columns, values }: ScannedMatrix,
  lines: number[],
  { missing = [], real = [] }: { missing?: (string | number)[]; real?: number[] },
): void {
  const measured = values.filter((value) => !Number.isNaN(value));
  checkMeasured(measured.length, name);
  const piled = findMarker(measured.sort(), new Set(real))?.value;
  const strays = findStrays(measured, [...missing.map(Number), piled ?? NaN]).filter(
    (value) => !real.includes(value),
  );
  const found = piled === undefined || strays.includes(piled) ? strays : [piled];
  if (found.length === 0) return;
  const suspects = new Set(found);
  const line = lines[Math.floor(values.findIndex((value) => suspects.has(value)) / columns)];
  const cells = `${measured.filter((value) => suspects.has(value)).length} of ${measured.length} cells`;
  const each = (option: string): string => found.map((value) => `${option} ${value}`).join(" ");
  throw new InputError(
    found.length === 1
      ? `${name}, line ${line}: ${found[0]} looks like a marker for a gap; it is in ${cells}. If it is one, give ${each("--missing")}; if it was measured, give ${each("--real")}.`
      : `${name}, line ${line}: ${found.join(", ")} lie far from all other values, like markers for a gap; they are in ${cells}. If they are, give ${each("--missing")}; if they were measured, give ${each("--real")}.`,
  );
}
