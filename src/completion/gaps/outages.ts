// Finds where a receiver was off, in a table whose other gaps were not heard: a long run of rows in which it is silent.
// Silence alone does not show it, for a far receiver is silent too. So a run is an outage only if
//   - the other receivers hear its rows as they hear the whole table: they come from no one district; and
//   - rows that look the same, and so come from the same places, hear the receiver as usual.
import { createRandom } from "../../kernels/random.ts";
import { log } from "../../wasm/math.ts";
import { type PowerMatrix, shuffledIndices } from "../cells.ts";
import type { Job } from "../job.ts";
import { lookAlikes, momentsOf, profilesOf } from "./profiles.ts";

/** An outage spans at least this many places: rows from one device or spot share their gaps. */
const LEAST_PLACES = 20;
/** A seeker is at a new place once the nearest look-alike from the last place is not among this many of its own. */
const SAME_PLACE = 16;
/** With the rows in a random order, a column has a run once in e⁵ tables. */
const SURPRISE = 5;
/** Rows among which look-alikes are sought. */
const CANDIDATES = 1024;
/** Evenly spaced rows seek one: at least one in this many. */
const MOST_STRIDE = 8;
const SEEKERS_A_BATCH = 64;
/** The share of an outage's seekers that must have a look-alike. */
const LEAST_MATCHED = 0.3;
/** The look-alikes' mean height, as a share of the receiver's usual one. */
const LEAST_HEIGHT = 0.5;
/** The squared shift of the other receivers' mean heights, as a share of their variance in the run. */
const MOST_SHIFT = 0.2;
const ROWS_FOR_SHIFT = 200;

/** Rows `first` to `end - 1` of a column, all gaps, and what their look-alikes say. */
interface Run {
  column: number;
  first: number;
  end: number;
  seekers: number;
  places: number;
  matched: number;
  heights: number;
}

function silentRuns({ rows, columns, values }: PowerMatrix, counts: Int32Array): Run[] {
  const least = Float64Array.from(counts, (count) =>
    count > 0 ? Math.max(LEAST_PLACES, (log(count) + SURPRISE) / -log(1 - count / (rows + 1))) : Infinity,
  );
  const runs: Run[] = [];
  const firsts = new Int32Array(columns);
  for (let end = 0; end <= rows; end++) {
    for (let column = 0; column < columns; column++) {
      if (end < rows && Number.isNaN(values[end * columns + column])) continue;
      const first = firsts[column];
      if (end - first >= least[column])
        runs.push({ column, first, end, seekers: 0, places: 0, matched: 0, heights: 0 });
      firsts[column] = end + 1;
    }
  }
  return runs;
}

/** For each column, the share of the rows that have it, its long silences aside. */
export function ratesOutsideSilences(matrix: PowerMatrix, counts: Int32Array): Float64Array {
  const rows = new Float64Array(matrix.columns).fill(matrix.rows);
  for (const { column, first, end } of silentRuns(matrix, counts)) rows[column] -= end - first;
  return rows.map((listening, j) => counts[j] / listening);
}

function maskOf({ rows, columns }: PowerMatrix, runs: Run[]): Uint8Array {
  const mask = new Uint8Array(rows * columns);
  for (const { column, first, end } of runs)
    for (let row = first; row < end; row++) mask[row * columns + column] = 1;
  return mask;
}

/** For each cell, 1 if its receiver was off. `counts` are the measured cells of each column. */
export async function findOutages(
  job: Job,
  matrix: PowerMatrix,
  counts: Int32Array,
  floorsDb: Float64Array,
): Promise<Uint8Array> {
  const { rows, columns } = matrix;
  const runs = silentRuns(matrix, counts);
  const silent = maskOf(matrix, runs);
  if (runs.length === 0) return silent;
  const order = shuffledIndices(rows, createRandom({ seed: job.seed, stream: "look-alikes" }));
  const candidates = profilesOf(matrix, floorsDb, silent, [...order.subarray(0, CANDIDATES)]);

  const stride = Math.min(Math.ceil(rows / CANDIDATES), MOST_STRIDE);
  const waiting = runs.toSorted((a, b) => b.first - a.first);
  let open: Run[] = [];
  let landmark = -1;
  for (let first = 0; first < rows; first += stride * SEEKERS_A_BATCH) {
    const seekers = Array.from({ length: SEEKERS_A_BATCH }, (_, i) => first + i * stride).filter(
      (row) => row < rows,
    );
    lookAlikes(profilesOf(matrix, floorsDb, silent, seekers), candidates, columns).forEach((alike, i) => {
      while (waiting.length > 0 && waiting.at(-1)!.first <= seekers[i]) open.push(waiting.pop()!);
      open = open.filter(({ end }) => end > seekers[i]);
      const hasMoved = alike.length > 0 && !alike.slice(0, SAME_PLACE).includes(landmark);
      if (hasMoved) [landmark] = alike;
      for (const run of open) {
        run.seekers++;
        run.places += Number(hasMoved);
        const nearest = alike.find((c) => candidates.live[c * columns + run.column]);
        if (nearest === undefined) continue;
        run.matched++;
        run.heights += candidates.heights[nearest * columns + run.column];
      }
    });
    await job.pause();
  }

  const usual = momentsOf(candidates);
  function isOutage({ column, first, end, seekers, places, matched, heights }: Run): boolean {
    if (places < LEAST_PLACES || matched < LEAST_MATCHED * seekers) return false;
    if (heights <= LEAST_HEIGHT * usual[column].mean * matched) return false;
    const length = Math.min(end - first, ROWS_FOR_SHIFT);
    const sample = Array.from({ length }, (_, i) => first + Math.floor((i * (end - first)) / length));
    let [shift, spread] = [0, 0];
    momentsOf(profilesOf(matrix, floorsDb, silent, sample)).forEach(({ cells, mean, variance }, j) => {
      shift += cells * (mean - usual[j].mean) * (mean - usual[j].mean);
      spread += cells * variance;
    });
    return shift < MOST_SHIFT * spread;
  }
  return maskOf(matrix, runs.filter(isOutage));
}
