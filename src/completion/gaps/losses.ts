// Receptions that were lost for another reason than weakness, such as a collision or a short outage.
// They show where the rest of the row says that a link is well clear of the floor, and it is missing all the same.
import type { PowerMatrix } from "../cells.ts";
import { levelOf } from "./chances.ts";
import type { Judgement } from "./network.ts";

/** In deviations of the judged power. */
const CLEAR_OF_FLOOR = 3;
/** Where a receiver is seldom heard, the judged power has little to go by. */
const LEAST_CHANCE = 0.3;
/** A column's share leans towards the table's as if by this many cells, and the table's towards 0. */
const PRIOR_CELLS = 50;

/** For each column, the share of the links that it could hear and did not report. */
export function lossShares(
  { columns, values }: PowerMatrix,
  { logOdds, powerDb }: Judgement,
  chances: Float64Array,
  floorsDb: Float64Array,
  off: Uint8Array,
): Float64Array {
  const [squares, measured, clear, lost] = [0, 0, 0, 0].map(() => new Float64Array(columns));
  for (let cell = 0; cell < values.length; cell++) {
    if (Number.isNaN(values[cell])) continue;
    squares[cell % columns] += (values[cell] - powerDb[cell]) * (values[cell] - powerDb[cell]);
    measured[cell % columns]++;
  }
  const clearDb = floorsDb.map(
    (floorDb, j) => floorDb + CLEAR_OF_FLOOR * Math.sqrt(squares[j] / measured[j]),
  );
  for (let cell = 0; cell < values.length; cell++) {
    const j = cell % columns;
    if (off[cell] || !(powerDb[cell] > clearDb[j]) || chances[levelOf(logOdds[cell])] < LEAST_CHANCE)
      continue;
    clear[j]++;
    lost[j] += Number(Number.isNaN(values[cell]));
  }
  const total = (counts: Float64Array): number => counts.reduce((sum, count) => sum + count);
  const usual = total(lost) / (total(clear) + PRIOR_CELLS);
  return lost.map((count, j) => (count + PRIOR_CELLS * usual) / (clear[j] + PRIOR_CELLS));
}
