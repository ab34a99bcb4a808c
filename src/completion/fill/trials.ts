// Tries the estimates on held-out cells, and weights those cells so that they stand for the table's real gaps.
import type { Positions } from "../../kernels/factorisation.ts";
import { createRandom } from "../../kernels/random.ts";
import { Estimate } from "../../wasm/module.ts";
import { filterEntries } from "../cells.ts";
import type { Job } from "../job.ts";
import { type Trial, tierOf } from "./blend.ts";
import { type Settings, createEstimator } from "./estimates.ts";
import type { Fold } from "./folds.ts";

/** Of a fold in blocks, only rows with about this many held-out cells are tried. */
const TRIED_IN_BLOCKS = 1500;
/** This much weight stays where it is, for each unit that moves. Otherwise the error would rest on a few blocks. */
const KEPT_SHARE = { column: 1, tier: 0.01 };
/** A class with few trials is not trusted to stand for many gaps: it counts as having this many more. */
const EXTRA_TRIALS = 5;

/** What makes a cell easy or hard to estimate. */
type Cell = Pick<Trial, "column" | "record">;

export function describeCells(cells: Positions, records: Float32Array): Cell[] {
  return Array.from(cells.column, (column, k) => ({
    column,
    record: records.subarray(k * Estimate.size, (k + 1) * Estimate.size),
  }));
}

/** Cells held out at random are not like gaps in blocks: they can weigh the estimates, but show no true error. */
export async function tryFolds(
  job: Job,
  folds: Iterable<Fold>,
  settings: Settings,
): Promise<{ trials: Trial[]; areLikeGaps: boolean }> {
  const random = createRandom({ seed: job.seed, stream: "trials" });
  const trials: Trial[] = [];
  let areLikeGaps = true;
  for (const { training, heldOut, inBlocks } of folds) {
    areLikeGaps &&= inBlocks === settings.inBlocks;
    const share = settings.inBlocks ? TRIED_IN_BLOCKS / heldOut.value.length : 1;
    const isChosen = new Uint8Array(heldOut.value.length);
    random.uniforms(training.rows).forEach((draw, row) => {
      if (draw < share) isChosen.fill(1, heldOut.start[row], heldOut.start[row + 1]);
    });
    const tried = filterEntries(heldOut, (k) => isChosen[k] === 1);
    const isTried = (row: number): boolean => tried.start[row + 1] > tried.start[row];
    const records = await job.engine.scoped(async () =>
      (await createEstimator(job, training, settings, isTried))(tried),
    );
    describeCells(tried, records).forEach(({ column, record }, k) =>
      trials.push({ column, record, value: tried.value[k], weight: 1 }),
    );
  }
  return { trials, areLikeGaps };
}

/** Moves weight between classes of trials, until each has nearly the share that it has among `gaps`. */
function rake(trials: Trial[], gaps: Cell[], keptShare: number, classOf: (cell: Cell) => number): void {
  const total = trials.reduce((sum, { weight }) => sum + weight, 0);
  const [wanted, had] = [new Map<number, number>(), new Map<number, number>()];
  const add = (shares: Map<number, number>, key: number, share: number): unknown =>
    shares.set(key, (shares.get(key) ?? 0) + share);
  for (const gap of gaps) add(wanted, classOf(gap), 1 / gaps.length);
  for (const trial of trials) add(had, classOf(trial), trial.weight / total);
  const extra = EXTRA_TRIALS / trials.length;
  for (const trial of trials) {
    const key = classOf(trial);
    trial.weight *= keptShare + ((wanted.get(key) ?? 0) + extra) / (had.get(key)! + extra);
  }
}

/** Makes the trials like a sample of the gaps: in their columns and their support. */
export function weighLikeGaps(trials: Trial[], gaps: Cell[]): void {
  rake(trials, gaps, KEPT_SHARE.column, ({ column }) => column);
  rake(trials, gaps, KEPT_SHARE.tier, ({ record }) => tierOf(record));
}
