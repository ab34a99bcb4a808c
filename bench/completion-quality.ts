// How well `links complete` fills tables, how honest its error is, and how its time grows.
//   npx tsx bench/completion-quality.ts [simulated] [time] [--powder FILE] [--sigfox FILE] [--cases FOLDER]
// With no word and no file, it runs `simulated`. docs/completion.md says where the public tables are from.
import { join } from "node:path";
import { parseArgs } from "node:util";
import { columnMeans, measuredCells } from "../src/completion/cells.ts";
import { readPowerTable } from "../src/completion/files/read.ts";
import { type CompletedMatrix, completeMatrix } from "../src/completion/index.ts";
import type { TableReading } from "../src/completion/options.ts";
import { createRandom } from "../src/kernels/random.ts";
import { readText } from "../src/node/files.ts";
import { averagePrecision, calibrationError } from "./chance-scores.ts";
import { knnImputerSeconds } from "./outside.ts";
import { type Survey, gapErrors, survey } from "./surveys.ts";

type Matrix = Survey["matrix"];
type Puzzle = Pick<Survey, "matrix" | "truth">;

const file = { type: "string" } as const;
const { values: paths, positionals: words } = parseArgs({
  options: { powder: file, sigfox: file, cases: file },
  allowPositionals: true,
});
const DRAWS = 8;
const fixed = (value: number | null): string => value?.toFixed(2) ?? "none";
const mean = (values: number[]): number => values.reduce((sum, value) => sum + value) / values.length;

async function read(path: string, reading: TableReading = {}): Promise<Matrix> {
  return (await readPowerTable(await readText(path), reading, path)).matrix;
}

function hide(matrix: Matrix, isHidden: (cell: number) => boolean): Puzzle {
  return {
    matrix: { ...matrix, values: matrix.values.map((db, cell) => (isHidden(cell) ? NaN : db)) },
    truth: matrix.values,
  };
}

function hideShare(matrix: Matrix, share: number): Puzzle {
  const draws = createRandom({ seed: 1, stream: "hidden cells" }).uniforms(matrix.values.length);
  return hide(matrix, (cell) => draws[cell] < share);
}

/** Prints one line on the gaps that `counts` passes. */
function judge(
  name: string,
  puzzle: Puzzle,
  result: CompletedMatrix,
  counts?: (cell: number) => unknown,
): { trueDb: number; meansDb: number } {
  const { matrix } = puzzle;
  const means = columnMeans(measuredCells(matrix).entries, matrix.columns);
  const meansDb = gapErrors(
    puzzle,
    matrix.values.map((_, cell) => means[cell % matrix.columns]),
    counts,
  ).rmseDb;
  const { rmseDb: trueDb, biasDb } = gapErrors(puzzle, result.values, counts);
  console.log(
    `${name}: ${result.gaps}; printed ${fixed(result.rmseDb.blend)}, true ${fixed(trueDb)}, bias ${fixed(biasDb)}, column means ${fixed(meansDb)}`,
  );
  return { trueDb, meansDb };
}

const solve = async (name: string, puzzle: Puzzle): Promise<unknown> =>
  judge(name, puzzle, await completeMatrix(puzzle.matrix));

async function simulated(): Promise<void> {
  const tables: Record<string, Parameters<typeof survey>> = {
    "5,000 x 29, half present": [5000, 29, 0.5],
    "4,000 x 400, 3% present": [4000, 400, 0.03],
    "3,000 x 30, three rows a device": [3000, 30, 0.3, { repeats: 3, shadowingDb: 5 }],
    "3,000 x 25, off for days": [3000, 25, 0.8, { days: 6, offShare: 0.3 }],
    "60 x 6, 60% heard": [60, 6, 1, { heardShare: 0.6, floorSpreadDb: 3 }],
    "2,000 x 200, 5% heard": [2000, 200, 1, { heardShare: 0.05, shadowingDb: 4 }],
    "3,000 x 20, half heard, off for days": [3000, 20, 1, { heardShare: 0.5, days: 4, offShare: 0.3 }],
  };
  for (const [name, settings] of Object.entries(tables)) await solve(name, survey(...settings));
}

async function seconds(matrix: Matrix): Promise<number> {
  const start = performance.now();
  await completeMatrix(matrix);
  return (performance.now() - start) / 1000;
}

async function time(): Promise<void> {
  const kinds = {
    random: [0.5, {}],
    blocks: [1, { days: 6, offShare: 0.3 }],
    "not heard": [1, { heardShare: 0.4 }],
  } as const;
  for (const [name, [share, options]] of Object.entries(kinds)) {
    for (const rows of [10_000, 40_000, 160_000])
      console.log(
        `${name}, ${rows} x 29: ${fixed(await seconds(survey(rows, 29, share, options).matrix))} s`,
      );
  }
}

/** Hides each receiver's day with a chance of 15%, but never its last. */
function hideDays(matrix: Matrix, dayOf: string[], seed: number): Puzzle {
  const { columns, values } = matrix;
  const random = createRandom({ seed, stream: "hidden days" });
  const hidden = Array.from({ length: columns }, (_, j) => {
    const days = [...new Set(dayOf.filter((__, row) => !Number.isNaN(values[row * columns + j])))];
    return new Set(days.filter(() => random.uniform() < 0.15).slice(0, days.length - 1));
  });
  return hide(matrix, (cell) => hidden[cell % columns].has(dayOf[Math.floor(cell / columns)]));
}

/** The rows of the day that has most, in the columns that were nearly always measured on it. */
function busiestDay({ columns, values }: Matrix, dayOf: string[]): Matrix {
  const [rows] = [...new Set(dayOf)]
    .map((day) => [...dayOf.keys()].filter((row) => dayOf[row] === day))
    .sort((a, b) => b.length - a.length);
  const kept = [...Array(columns).keys()].filter(
    (j) => rows.filter((row) => Number.isNaN(values[row * columns + j])).length < 0.02 * rows.length,
  );
  const cells = rows.flatMap((row) => kept.map((j) => values[row * columns + j]));
  return { rows: rows.length, columns: kept.length, values: Float64Array.from(cells) };
}

async function powder(path: string): Promise<void> {
  const matrix = await read(path, { missing: [-101], columns: ["!bus-*"] });
  const dayOf = (await readText(path))
    .trim()
    .split("\n")
    .slice(1)
    .map((line) => line.slice(0, 10));
  const { gaps, rmseDb } = await completeMatrix(matrix);
  console.log(`POWDER: ${gaps}; printed ${fixed(rmseDb.blend)}, column means ${fixed(rmseDb.columnMean)}`);
  if (words.includes("time")) {
    console.log(
      `POWDER: ${fixed(await seconds(matrix))} s; KNNImputer ${fixed(knnImputerSeconds(matrix))} s`,
    );
    return;
  }
  // The printed error is a mean over all gaps, so it is compared on a part that has no others.
  await solve("POWDER, a fifth hidden at random; printed for its own gaps too", hideShare(matrix, 0.2));
  await solve("POWDER's busiest day, a fifth hidden at random", hideShare(busiestDay(matrix, dayOf), 0.2));

  const draws: Record<"printedDb" | "trueDb" | "meansDb", number>[] = [];
  for (let seed = 1; seed <= DRAWS; seed++) {
    const puzzle = hideDays(matrix, dayOf, seed);
    const result = await completeMatrix(puzzle.matrix);
    draws.push({
      printedDb: result.rmseDb.blend!,
      ...judge(`POWDER, hidden receiver-days ${seed}`, puzzle, result),
    });
  }
  const [printedDb, trueDb, meansDb] = (["printedDb", "trueDb", "meansDb"] as const).map((name) =>
    mean(draws.map((draw) => draw[name])),
  );
  console.log(
    `  mean: printed ${fixed(printedDb)}, true ${fixed(trueDb)}, ${fixed(trueDb / meansDb)} of column means`,
  );

  const isWeak = (cell: number): boolean => matrix.values[cell] < -88;
  const cut = hide(matrix, isWeak);
  const result = await completeMatrix(cut.matrix);
  judge("POWDER cut at -88 dBm, on the cut cells", cut, result);
  console.log(
    `  ${result.gapCells.notMeasured} gaps found not measured, where ${matrix.values.filter(Number.isNaN).length} are`,
  );
  const days = hideDays(matrix, dayOf, 1).matrix;
  const both = { ...hide(days, isWeak), truth: matrix.values };
  judge("  with hidden receiver-days 1, on those", both, await completeMatrix(both.matrix), (cell) =>
    Number.isNaN(days.values[cell]),
  );
}

async function sigfox(path: string): Promise<void> {
  const matrix = await read(path, { missing: [-200] });
  const { gaps, chances, chanceScore } = await completeMatrix(matrix, { chances: true });
  const heard = matrix.values.map((db) => Number(!Number.isNaN(db)));
  console.log(
    `Sigfox: ${gaps}; printed precision ${fixed(chanceScore!.averagePrecision)}; chances are off by up to ${fixed(100 * calibrationError(chances!, heard))} points`,
  );
  for (const share of [0.2, 0.05]) {
    const { values } = hideShare(matrix, share).matrix;
    const thinned = (await completeMatrix({ ...matrix, values }, { chances: true })).chances!;
    const isGap = (_: number, cell: number): boolean => Number.isNaN(values[cell]);
    const [scores, hidden] = [thinned.filter(isGap), heard.filter(isGap)];
    // A gap whose chance is p was hidden with this chance.
    const hiddenChances = scores.map((p) => Math.min(1, (share * p) / ((1 - share) * (1 - p))));
    console.log(
      `  ${100 * share}% hidden: average precision ${fixed(averagePrecision(scores, hidden))}; ` +
        `the chances of having been hidden are off by up to ${fixed(100 * calibrationError(hiddenChances, hidden))} points`,
    );
  }
}

async function cases(folder: string): Promise<void> {
  for (const name of ["not-heard", "repeated-samples"]) {
    const truth = (await readText(join(folder, `${name}.truth.csv.gz`))).trim().split(/[,\n]/);
    await solve(name, {
      matrix: await read(join(folder, `${name}.csv.gz`)),
      truth: Float64Array.from(truth, Number),
    });
  }
}

if (words.includes("simulated") || words.length + Object.keys(paths).length === 0) await simulated();
if (words.includes("time")) await time();
if (paths.powder) await powder(paths.powder);
if (paths.sigfox) await sigfox(paths.sigfox);
if (paths.cases) await cases(paths.cases);
