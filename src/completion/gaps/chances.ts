// Turns the network's log-odds into calibrated chances, and scores them. No cell was seen by the network that judged it.
import { exp, log } from "../../wasm/math.ts";
import type { PowerMatrix } from "../cells.ts";

/** How good the chances are, on rows that were held out. */
export interface ChanceScore {
  /** Of the heard cells, if a fifth of them were hidden among the gaps. */
  averagePrecision: number;
  /** The same for a ranking by how often each receiver hears anything. */
  byReceiverAlone: number;
}

/** Log-odds are rounded to levels, so that any function of them is a short table. */
const LEVELS_A_UNIT = 32;
const MOST_LOG_ODDS = 16;
const LEVELS = 2 * MOST_LOG_ODDS * LEVELS_A_UNIT + 1;
const HIDDEN_SHARE = 0.2;
/** A step of the calibration has at least this many heard cells and this many gaps; more in a large table. */
const LEAST_OF_EACH = 20;

export const chanceOf = (logOdds: number): number => 1 / (1 + exp(-logOdds));

export const levelOf = (logOdds: number): number =>
  Math.round(LEVELS_A_UNIT * (Math.min(Math.max(logOdds, -MOST_LOG_ODDS), MOST_LOG_ODDS) + MOST_LOG_ODDS));

const logOddsAt = (level: number): number => level / LEVELS_A_UNIT - MOST_LOG_ODDS;

/** Cells that are ranked alike. */
interface Tally {
  cells: number;
  heard: number;
}

/** The tallies are in rising order of rank. */
function averagePrecision(tallies: Tally[]): number {
  let [hidden, gaps, sum] = [0, 0, 0];
  for (const { cells, heard } of tallies.toReversed()) {
    hidden += HIDDEN_SHARE * heard;
    gaps += cells - heard;
    if (heard > 0) sum += (HIDDEN_SHARE * heard * hidden) / (hidden + gaps);
  }
  return sum / hidden;
}

/** Neighbouring levels, with the sum of their cells' log-odds. */
interface Step extends Tally {
  sum: number;
}

/** Steps whose share of heard cells rises, by pooling those that break the order. */
function risingSteps(levels: Tally[]): Step[] {
  const least = Math.max(LEAST_OF_EACH, Math.sqrt(levels.reduce((sum, { heard }) => sum + heard, 0)));
  const isFull = ({ cells, heard }: Step): boolean => Math.min(heard, cells - heard) >= least;
  const steps: Step[] = [];
  function poolLastWhile(isWrong: (below: Step, above: Step) => boolean): void {
    while (steps.length > 1 && isWrong(steps.at(-2)!, steps.at(-1)!)) {
      const [below, above] = steps.splice(-2);
      steps.push({
        cells: below.cells + above.cells,
        heard: below.heard + above.heard,
        sum: below.sum + above.sum,
      });
    }
  }
  const falls = (below: Step, above: Step): boolean => below.heard * above.cells >= above.heard * below.cells;
  levels.forEach((tally, level) => {
    if (tally.cells > 0) steps.push({ ...tally, sum: tally.cells * logOddsAt(level) });
    poolLastWhile((below, above) => !isFull(below) || (isFull(above) && falls(below, above)));
  });
  poolLastWhile((below, above) => !isFull(above) || falls(below, above));
  return steps;
}

/** The chance of each level, by isotonic regression: straight lines in log-odds join the steps. */
function calibratedChances(levels: Tally[]): Float64Array {
  const knots = risingSteps(levels).map(({ cells, heard, sum }) => ({
    x: sum / cells,
    y: log((heard + 0.5) / (cells - heard + 0.5)),
  }));
  let k = 0;
  return Float64Array.from(levels, (_, level) => {
    const x = logOddsAt(level);
    while (k + 2 < knots.length && x > knots[k + 1].x) k++;
    const [from, to] = [knots[k], knots[k + 1]];
    const slope = to ? (to.y - from.y) / (to.x - from.x) : 1;
    // Below the first step the network's own slope is the best guide. Above the last, losses may level the chance off.
    if (x < from.x) return chanceOf(from.y + x - from.x);
    return chanceOf(to && x > to.x ? to.y + Math.min(slope, 1) * (x - to.x) : from.y + slope * (x - from.x));
  });
}

/** The chance of each level, and their score. Receivers that were off are left out. */
export function calibrate(
  { rows, columns, values }: PowerMatrix,
  logOdds: Float32Array,
  off: Uint8Array,
  fillable: number[],
): { chances: Float64Array; score: ChanceScore } {
  const [levels, receivers] = [LEVELS, columns].map((length) =>
    Array.from({ length }, () => ({ cells: 0, heard: 0 })),
  );
  for (let row = 0; row < rows; row++) {
    for (const j of fillable) {
      const heard = Number(!Number.isNaN(values[row * columns + j]));
      if (off[row * columns + j]) continue;
      const level = levels[levelOf(logOdds[row * columns + j])];
      level.cells++;
      level.heard += heard;
      receivers[j].cells++;
      receivers[j].heard += heard;
    }
  }
  const chances = calibratedChances(levels);
  const byRate = fillable.map((j) => receivers[j]).sort((a, b) => a.heard / a.cells - b.heard / b.cells);
  const score = {
    averagePrecision: averagePrecision(levels),
    byReceiverAlone: averagePrecision(byRate),
  };
  return { chances, score };
}
