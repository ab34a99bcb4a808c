// Finds each row's nearest rows. A short table is searched in full. A long one is cut into groups of similar rows,
// several times over, and each row is compared with its own groups only: so the time is linear in the rows.
import type { Cells, Factorisation } from "../../../kernels/factorisation.ts";
import { type Random, createRandom } from "../../../kernels/random.ts";
import { shuffledIndices } from "./cells.ts";
import type { Job } from "./low-rank.ts";

const GROUP_ROWS = 2048;
const CUTS = 3;
const ROWS_A_PAUSE = 256;

/** Halves `rows` at the median of their factors along the line through two of them, until the groups are small. */
function* groupsOf(
  rows: Int32Array,
  factors: Float32Array,
  rank: number,
  random: Random,
): Generator<Int32Array> {
  if (rows.length <= GROUP_ROWS) return yield rows;
  const [from, to] = [0, 0].map(() => rows[random.integer(rows.length)] * rank);
  const along = new Float32Array(rows.length);
  for (let k = 0; k < rank; k++) {
    const direction = factors[to + k] - factors[from + k];
    for (let i = 0; i < rows.length; i++) along[i] += factors[rows[i] * rank + k] * direction;
  }
  const half = rows.length >> 1;
  const sorted = along.toSorted();
  // Rows that tie with the median fill the lower half up, so that equal rows still split evenly.
  let ties = half - sorted.indexOf(sorted[half]);
  const parted = new Int32Array(rows.length);
  for (let i = 0, low = 0, high = half; i < rows.length; i++) {
    const isLow = along[i] < sorted[half] || (along[i] === sorted[half] && ties-- > 0);
    parted[isLow ? low++ : high++] = rows[i];
  }
  yield* groupsOf(parted.subarray(0, half), factors, rank, random);
  yield* groupsOf(parted.subarray(half), factors, rank, random);
}

/** Estimates `cells`, whose first row is `firstRow`, with these weights on the six estimates that `blendCells` lists. */
export type Blender = (weights: Float32Array, cells: Cells, firstRow?: number) => Float32Array;

/**
 * Finds neighbours for the rows that `wanted` passes. `start` is that of the entries that were factorised,
 * and `variance` is the squared error of the factorisation on other cells.
 */
export async function findNeighbours(
  job: Job,
  factorisation: Factorisation,
  start: Int32Array,
  variance: number,
  wanted: (row: number) => boolean,
): Promise<Blender> {
  const { engine } = job;
  const { wasm } = engine;
  const { address, rank, size } = factorisation;
  const random = createRandom({ seed: job.seed, stream: "neighbours" });
  // In a shuffled order, few donors displace one already in a list.
  const rows = shuffledIndices(size.rows, random).filter((row) => start[row + 1] > start[row]);
  const factors = factorisation.read("rows").slice();
  const cut = (): Int32Array[] => [...groupsOf(rows, factors, rank, random)];
  const groups = rows.length <= CUTS * GROUP_ROWS ? [rows] : Array.from({ length: CUTS }, cut).flat();

  const lists = wasm.createNeighbours(size.rows);
  const scratch = wasm.mark();
  for (const group of groups) {
    const donors = engine.upload(group);
    const described = wasm.describeDonors(address, donors, group.length, variance);
    for (const [i, row] of group.filter(wanted).entries()) {
      wasm.searchDonors(lists, address, row, donors, group.length, described);
      if (i % ROWS_A_PAUSE === 0) await job.pause();
    }
    wasm.rewind(scratch);
  }

  return (weights, cells, firstRow = 0) =>
    factorisation.atCells(cells, (out, count, cellStart, column) =>
      wasm.blendCells(out, lists, address, engine.upload(weights), firstRow, count, cellStart, column),
    );
}
