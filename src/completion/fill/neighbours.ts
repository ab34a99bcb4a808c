import type { Factorisation } from "../../kernels/factorisation.ts";
import { createRandom } from "../../kernels/random.ts";
import type { Handle } from "../../wasm/module.ts";
import { shuffledIndices } from "../cells.ts";
import type { Job } from "../job.ts";
import { groupRows } from "./groups.ts";

/** Donors are searched in blocks that stay in the processor's cache. */
const DONORS_A_BLOCK = 528;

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
): Promise<Handle<"Neighbours">> {
  const { engine } = job;
  const { wasm } = engine;
  const { handle, size } = factorisation;
  const random = createRandom({ seed: job.seed, stream: "neighbours" });
  // In a shuffled order, few donors displace one already in a list.
  const rows = shuffledIndices(size.rows, random).filter((row) => start[row + 1] > start[row]);
  const groups = groupRows(rows, factorisation, random);

  const neighbours = wasm.createNeighbours(handle);
  for (const group of groups) {
    const seekers = group.filter(wanted);
    for (let first = 0; first < group.length; first += DONORS_A_BLOCK) {
      const block = group.subarray(first, first + DONORS_A_BLOCK);
      engine.scoped(() => {
        const donors = wasm.describeDonors(handle, engine.upload(block), block.length, variance);
        for (const row of seekers) wasm.searchDonors(neighbours, row, donors);
      });
      await job.pause();
    }
  }
  return neighbours;
}
