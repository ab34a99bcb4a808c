// Whether a table's gaps are links too weak to hear. Two signs show it, and either is enough.
import type { SparseMatrix } from "../../kernels/factorisation.ts";
import { type PowerMatrix, columnCounts, quantile } from "../cells.ts";
import type { Job } from "../job.ts";
import { chanceOf } from "./chances.ts";
import { type Judgement, Network } from "./network.ts";
import { Pairs } from "./pairs.ts";

/** Long tables with random gaps or outages give under 0.03, and those with a floor from 0.1 to 0.35. */
const FADING = { least: 0.05, plain: 0.15 };
/** In standard errors. */
const SIGNIFICANCE = { overCells: 3, overColumns: 2 };
/** Enough to see the sign, in a fraction of the time of a full training. */
const QUICK = { cells: 5000, rows: 500, steps: 400 };

/** Whether the network tells gaps from measured cells at all. In a short table its chances vary even where it cannot. */
function foretellsGaps({ columns, values }: PowerMatrix, { rows, logOdds }: Judgement): boolean {
  let [covariance, variance] = [0, 0];
  for (let j = 0; j < columns; j++) {
    const pairs = new Pairs();
    for (const row of rows)
      pairs.add(logOdds[row * columns + j], Number(!Number.isNaN(values[row * columns + j])));
    covariance += pairs.xy;
    variance += (pairs.xx * pairs.yy) / pairs.count;
  }
  return covariance > SIGNIFICANCE.overCells * Math.sqrt(variance);
}

/**
 * The first sign: a receiver is weak where it is seldom heard. Over the measured cells, this is the correlation
 * within a column between the value and a draw with the cell's chance of being heard. Chances that barely vary
 * thus give little, however they line up. It is 0 where it is not significant, and negative for a table of losses.
 */
export async function fadingOf(job: Job, given: PowerMatrix, matrix: SparseMatrix): Promise<number> {
  const { rows, columns, values } = given;
  const { entries } = matrix;
  const enough = Math.max(QUICK.rows, Math.ceil((rows * QUICK.cells) / entries.value.length));
  const judged = await job.engine.scoped(() => new Network(job, matrix).judge(enough, QUICK.steps));
  const byColumn = Array.from({ length: columns }, () => new Pairs());
  for (const row of judged.rows) {
    for (const j of entries.column.subarray(entries.start[row], entries.start[row + 1]))
      byColumn[j].add(chanceOf(judged.logOdds[row * columns + j]), values[row * columns + j]);
  }
  // Each column's values are scaled to unit variance.
  const parts = byColumn
    .filter(({ yy }) => yy > 0)
    .map(({ count, meanX, xx, yy, xy }) => ({
      cells: count,
      covariance: xy / Math.sqrt(yy / count),
      ofChances: xx,
      ofDraws: count * meanX * (1 - meanX),
    }));
  const total = (term: (part: (typeof parts)[number]) => number): number =>
    parts.reduce((sum, part) => sum + term(part), 0);
  const [cells, covariance] = [total((part) => part.cells), total((part) => part.covariance)];
  const fading = covariance / Math.sqrt(cells * total(({ ofDraws }) => ofDraws));
  const isSignificant = (errors: number, variance: number): boolean =>
    Math.abs(covariance) > errors * Math.sqrt(variance);
  if (!(
    Math.abs(fading) >= FADING.least &&
    isSignificant(
      SIGNIFICANCE.overCells,
      total(({ ofChances }) => ofChances),
    )
  ))
    return 0;

  // Rows from a few devices or days are not independent, and may show a slight sign by luck. But then columns disagree.
  const scatter = total((part) => {
    const deviation = part.covariance - (covariance * part.cells) / cells;
    return deviation * deviation;
  });
  const isShared =
    Math.abs(fading) >= FADING.plain ||
    isSignificant(SIGNIFICANCE.overColumns, (scatter * parts.length) / (parts.length - 1));
  return isShared && foretellsGaps(given, judged) ? fading : 0;
}

/** The width of an end of the range, as a share of the distance between the quartiles. */
const END = 0.25;
const LEAST_AT_FLOOR = { cells: 12, share: 0.05, columns: 0.75 };

/**
 * The second sign, which needs no likeness between rows: the values stop at a sharp edge where they are still common,
 * the same in most columns.
 * A tail thins out instead, as does a receiver's noise. Values spread evenly have a second edge at the top.
 */
export function hasSharpFloor(matrix: SparseMatrix): boolean {
  const { value, column } = matrix.entries;
  const sorted = value.toSorted();
  const [least, most] = [sorted[0], sorted[sorted.length - 1]];
  const width = END * (quantile(sorted, 0.75) - quantile(sorted, 0.25));
  const within = (low: number, high: number): number =>
    sorted.reduce((count, y) => count + Number(y >= low && y <= high), 0);
  const atFloor = within(least, least + width);
  const counts = columnCounts(matrix);
  const reaching = new Set(column.filter((_, k) => value[k] <= least + width / 2));
  const withGaps = [...counts.keys()].filter((j) => counts[j] > 0 && counts[j] < matrix.rows);
  return (
    withGaps.filter((j) => reaching.has(j)).length >= Math.max(2, LEAST_AT_FLOOR.columns * withGaps.length) &&
    atFloor >= Math.max(LEAST_AT_FLOOR.cells, LEAST_AT_FLOOR.share * sorted.length) &&
    atFloor >= 4 * within(most - width, most) &&
    within(least, least + width / 2) >= atFloor / 3
  );
}
