import { InputError, quote } from "../base/errors.ts";

export const MOST = { rows: 1_000_000, columns: 10_000, cells: 60_000_000, measured: 20_000_000 };
/** No power or gain in dB is this far from zero. */
export const MOST_DB = 1000;

export function checkShape(rows: number, columns: number, name = "the matrix"): void {
  for (const [what, count] of [
    ["rows", rows],
    ["columns", columns],
    ["cells", rows * columns],
  ] as const) {
    if (Number.isInteger(count) && count >= 0 && count <= MOST[what]) continue;
    throw new InputError(
      `${name}: has ${quote(count)} ${what}, but a whole number up to ${MOST[what]} is allowed`,
    );
  }
}

export function checkMeasured(count: number, name = "the matrix"): void {
  if (count >= 2 && count <= MOST.measured) return;
  throw new InputError(`${name}: has ${count} measured cells, but needs from 2 to ${MOST.measured}`);
}
