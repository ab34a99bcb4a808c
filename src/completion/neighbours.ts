import type { Cells, Factorisation } from "../kernels/factorisation.ts";
import { createRandom } from "../kernels/random.ts";
import { shuffledIndices } from "./cells.ts";
import { groupRows } from "./groups.ts";
import type { Job } from "./low-rank.ts";

/** Donors are searched in blocks that stay in the processor's cache. */
const DONORS_A_BLOCK = 528;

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
  const { address, size } = factorisation;
  const random = createRandom({ seed: job.seed, stream: "neighbours" });
  // In a shuffled order, few donors displace one already in a list.
  const rows = shuffledIndices(size.rows, random).filter((row) => start[row + 1] > start[row]);
  const groups = groupRows(rows, factorisation, random);

  const lists = wasm.createNeighbours(size.rows);
  const scratch = wasm.mark();
  for (const group of groups) {
    const seekers = group.filter(wanted);
    for (let first = 0; first < group.length; first += DONORS_A_BLOCK) {
      const block = group.subarray(first, first + DONORS_A_BLOCK);
      const donors = engine.upload(block);
      const described = wasm.describeDonors(address, donors, block.length, variance);
      for (const row of seekers) wasm.searchDonors(lists, address, row, donors, block.length, described);
      wasm.rewind(scratch);
      await job.pause();
    }
  }

  return (weights, cells, firstRow = 0) =>
    factorisation.atCells(cells, (out, count, cellStart, column) =>
      wasm.blendCells(out, lists, address, engine.upload(weights), firstRow, count, cellStart, column),
    );
}
