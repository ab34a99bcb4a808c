// The estimates that are blended, as the records of assembly/completion/estimates.ts.
import type { Positions, SparseMatrix } from "../../kernels/factorisation.ts";
import { createRandom } from "../../kernels/random.ts";
import { Estimate } from "../../wasm/module.ts";
import { shuffledIndices } from "../cells.ts";
import type { Job } from "../job.ts";
import { type LowRank, fitLowRank, quickSweeps } from "./low-rank.ts";
import { findNeighbours } from "./neighbours.ts";

export interface Settings {
  lowRank: LowRank;
  /** Only gaps in blocks need the holders' estimates. They are zero otherwise. */
  inBlocks: boolean;
}

/** Gives the records of `cells`, whose first row is `firstRow`. */
export type Estimator = (cells: Positions, firstRow?: number) => Float32Array;

/** Holders are sought among about this many rows. A column needs no more than the most, and gets the least if it can. */
const DONORS = 2048;
const HOLDERS = { least: 32, most: 1024 };

/** A random choice of rows, in which a rare column has as many holders as a common one. */
function chooseDonors({ rows, columns, entries }: SparseMatrix, seed: number): Int32Array {
  const density = entries.value.length / (rows * columns);
  const wanted = Math.min(Math.max(DONORS * density, HOLDERS.least), HOLDERS.most);
  const holders = new Int32Array(columns);
  return shuffledIndices(rows, createRandom({ seed, stream: "holders" })).filter((row) => {
    const own = entries.column.subarray(entries.start[row], entries.start[row + 1]);
    if (own.every((j) => holders[j] >= wanted)) return false;
    for (const j of own) holders[j]++;
    return true;
  });
}

/** For the rows that `wanted` passes. It lives in the engine's arena, until the caller's scope ends. */
export async function createEstimator(
  job: Job,
  matrix: SparseMatrix,
  { lowRank, inBlocks }: Settings,
  wanted: (row: number) => boolean,
): Promise<Estimator> {
  const { engine } = job;
  const { wasm } = engine;
  const factorisation = await fitLowRank(job, matrix, lowRank, inBlocks ? quickSweeps(matrix) : undefined);
  const { handle } = factorisation;
  const neighbours = await findNeighbours(job, factorisation, matrix.entries.start, lowRank.error, wanted);
  const donors = inBlocks && chooseDonors(matrix, job.seed);
  const holders =
    donors &&
    wasm.listHolders(
      handle,
      wasm.describeDonors(handle, engine.upload(donors), donors.length, lowRank.error),
    );

  return ({ start, column }, firstRow = 0) =>
    engine.scoped(() => {
      const cells = engine.create("Positions", { lines: start.length - 1, start, index: column });
      const records = engine.allocate(Float32Array, Estimate.size * column.length);
      wasm.estimateEntries(records, neighbours, cells, firstRow);
      if (holders) wasm.estimateFromHolders(records, holders, cells, firstRow);
      return engine.copy(Float32Array, records, Estimate.size * column.length);
    });
}
