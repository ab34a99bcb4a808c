// Compares rows at the receivers that both could have had: those that are in no long silence for either.
import { gemm } from "../../kernels/matrix.ts";
import type { PowerMatrix } from "../cells.ts";

/** A value's height counts from this far below its floor, so that a weak one differs from a gap, which has none. */
const STEP_DB = 3;
/** Two rows are compared if those receivers give this many of the seeker's cells, and this share of one row's energy. */
const LEAST_SHARED = { cells: 3, energy: 0.5 };
/** They look the same if their squared distance is within this share of the sum of their energies there. */
const MOST_DISTANCE = 0.2;

/** Some rows, each [rows][columns] but for `energy`, which is the sum of a row's squared heights. */
export interface Profiles {
  count: number;
  heights: Float32Array;
  squares: Float32Array;
  /** 1 where the cell is measured, and 1 where it is in no long silence. */
  heard: Float32Array;
  live: Float32Array;
  energy: Float32Array;
}

export function profilesOf(
  { columns, values }: PowerMatrix,
  floorsDb: Float64Array,
  silent: Uint8Array,
  rows: number[],
): Profiles {
  const [heights, squares, heard, live] = [0, 0, 0, 0].map(() => new Float32Array(rows.length * columns));
  const energy = new Float32Array(rows.length);
  rows.forEach((row, i) => {
    for (let j = 0, cell = row * columns, place = i * columns; j < columns; j++, cell++, place++) {
      live[place] = 1 - silent[cell];
      if (Number.isNaN(values[cell])) continue;
      heard[place] = 1;
      heights[place] = Math.max(values[cell] - floorsDb[j], 0) + STEP_DB;
      energy[i] += squares[place] = heights[place] * heights[place];
    }
  });
  return { count: rows.length, heights, squares, heard, live, energy };
}

/** For each seeker, the candidates that look the same, the nearest first. */
export function lookAlikes(seekers: Profiles, candidates: Profiles, depth: number): number[][] {
  const size = { rows: seekers.count, columns: candidates.count, depth, transposeB: true };
  const products = gemm(seekers.heights, candidates.heights, size);
  const own = gemm(seekers.squares, candidates.live, size);
  const other = gemm(seekers.live, candidates.squares, size);
  const cells = gemm(seekers.heard, candidates.live, size);
  const distances = new Float32Array(candidates.count);
  return Array.from(seekers.energy, (energy, i) => {
    const alike: number[] = [];
    for (let c = 0, pair = i * candidates.count; c < candidates.count; c++, pair++) {
      distances[c] = 1 - (2 * products[pair]) / (own[pair] + other[pair]);
      if (!(distances[c] <= MOST_DISTANCE) || cells[pair] < LEAST_SHARED.cells) continue;
      if (Math.max(own[pair] / energy, other[pair] / candidates.energy[c]) >= LEAST_SHARED.energy)
        alike.push(c);
    }
    return alike.sort((a, b) => distances[a] - distances[b]);
  });
}

/** For each column: its live cells, and the mean and variance of their heights. */
export function momentsOf({
  count,
  heights,
  squares,
  live,
}: Profiles): { cells: number; mean: number; variance: number }[] {
  const columns = heights.length / count;
  return Array.from({ length: columns }, (_, j) => {
    let [cells, sum, sumOfSquares] = [0, 0, 0];
    for (let place = j; place < heights.length; place += columns) {
      cells += live[place];
      sum += heights[place];
      sumOfSquares += squares[place];
    }
    const mean = sum / Math.max(cells, 1);
    return { cells, mean, variance: sumOfSquares / Math.max(cells, 1) - mean * mean };
  });
}
