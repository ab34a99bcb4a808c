import fc from "fast-check";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { gapErrors, survey } from "../../bench/surveys.ts";
import { createRandom } from "../../src/kernels/random.ts";
import { completeMatrix } from "../../src/completion/index.ts";
import { assertClose, assertRefused } from "../support/assert.ts";
import { longTest } from "../support/needs.ts";

async function judge(table) {
  const result = await completeMatrix(table.matrix);
  return { ...result, trueDb: gapErrors(table, result.values).rmseDb };
}

test("a dense table is filled to near its 2 dB of noise, and the printed error is the true one", async () => {
  const table = survey(2000, 20, 0.6);
  const { trueDb, rmseDb, values } = await judge(table);
  assert.ok(trueDb > 2 && trueDb < 2.8, `${trueDb}`);
  // Hiding a tenth of the cells costs a few per cent, and 5,000 heavy-tailed errors give an RMSE good to 2%.
  assertClose(rmseDb.blend / trueDb, 1.03, 0.08);
  assert.ok(rmseDb.als < 0.7 * rmseDb.columnMean);
  assert.ok(table.matrix.values.every((y, cell) => Number.isNaN(y) || values[cell] === y));
});

longTest("a wide table with 3% of its cells has under 0.6 of the column means' error", async () => {
  const { trueDb, rmseDb } = await judge(survey(2000, 400, 0.03));
  assert.ok(trueDb < 0.6 * rmseDb.columnMean, `${trueDb} against ${rmseDb.columnMean}`);
});

longTest("a table too long to search in full is filled no worse than a short one", async () => {
  const [short, long] = [await judge(survey(1500, 12, 0.7)), await judge(survey(20_000, 12, 0.7))];
  assert.ok(long.trueDb < short.trueDb, `${long.trueDb} against ${short.trueDb}`);
});

test("where a device's rows share their gaps, the printed error is that of a new link, not of a repeat", async () => {
  const table = survey(1000, 16, 0.5, { repeats: 10, shadowingDb: 4, noiseDb: 1 });
  const random = createRandom({ seed: 2 });
  // With a twentieth of the rest lost, rows of a device no longer have the very same gaps.
  for (const lost of [0, 0.05]) {
    const values = table.matrix.values.map((y) => (random.uniform() < lost ? NaN : y));
    const { trueDb, rmseDb, gaps, inBlocks } = await judge({ ...table, matrix: { ...table.matrix, values } });
    assert.equal([gaps, inBlocks], ["not-measured", true]);
    // Cells held out at random would give a seventh. 800 links give each error to 3%.
    assertClose(rmseDb.blend / trueDb, 1, 0.15);
    assert.ok(trueDb < 0.9 * rmseDb.columnMean);
  }
});

longTest("receivers that were off for days are filled from the other days", async () => {
  const table = survey(1200, 20, 1, { days: 4, offShare: 0.3, stepM: 15, shadowingDb: 2 });
  const { trueDb, rmseDb, gaps } = await judge(table);
  assert.is(gaps, "not-measured");
  assert.ok(trueDb < 0.65 * rmseDb.columnMean, `${trueDb} against ${rmseDb.columnMean}`);
  assertClose(rmseDb.blend / trueDb, 1, 0.2);
});

test("no error is given where no receiver spans two days, or the cells are too few", async () => {
  const { matrix } = survey(200, 8, 1);
  const values = matrix.values.map((y, cell) => (cell < 800 === cell % 8 < 4 ? y : NaN));
  const result = await completeMatrix({ ...matrix, values }, { gaps: "not-measured" });
  assert.equal([result.rmseDb.blend, result.values.some(Number.isNaN)], [null, false]);
  const tiny = await completeMatrix({ rows: 3, columns: 2, values: [-60, -70, -65, NaN, -80, -91] });
  assert.is(tiny.rmseDb.blend, null);
});

test("pure noise is not claimed to be predictable", async () => {
  const values = createRandom({ seed: 1 })
    .normals(6000)
    .map((y, cell) => (cell % 7 === 0 ? NaN : 5 * y - 80));
  const { rmseDb } = await completeMatrix({ rows: 600, columns: 10, values });
  assertClose(rmseDb.blend / rmseDb.columnMean, 1, 0.01);
});

test("any small matrix keeps its measured cells, and gets finite estimates and chances", async () => {
  const cell = fc.oneof(
    fc.constant(NaN),
    fc.constantFrom(-70, 0),
    fc.double({ min: -1000, max: 1000, noNaN: true }),
  );
  const matrices = fc
    .tuple(fc.integer({ min: 1, max: 9 }), fc.integer({ min: 1, max: 6 }))
    .chain(([rows, columns]) =>
      fc
        .array(cell, { minLength: rows * columns, maxLength: rows * columns })
        .map((values) => ({ rows, columns, values })),
    );
  const property = fc.asyncProperty(
    matrices,
    fc.constantFrom("auto", "not-heard", "not-measured"),
    async (matrix, given) => {
      const measured = matrix.values.filter((y) => !Number.isNaN(y));
      if (measured.length < 2) return assertRefused(() => completeMatrix(matrix), /measured cells/);
      fc.pre(given !== "not-heard" || Math.min(...measured) <= 0);
      const { values, chances, gaps, emptyColumns, rmseDb, filledCells } = await completeMatrix(matrix, {
        gaps: given,
        chances: true,
      });
      assert.ok(Object.values(rmseDb).every((db) => db === null || Number.isFinite(db)));
      const [rows, columns] = [matrix.rows, matrix.columns - emptyColumns.length];
      assert.is(measured.length + filledCells, rows * columns);
      values.forEach((y, k) => {
        if (!Number.isNaN(matrix.values[k])) assert.is(y, matrix.values[k]);
        else if (emptyColumns.includes(k % matrix.columns)) assert.ok(Number.isNaN(y));
        else if (gaps !== "not-measured") assert.ok(Math.abs(y) <= 1000);
        else assert.ok(y >= Math.min(...measured) && y <= Math.max(...measured));
        if (!Number.isNaN(y)) assert.ok(chances[k] >= 0 && chances[k] <= 1);
      });
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 130 });
});

test("thousands of identical rows still split into groups", async () => {
  const values = Float64Array.from({ length: 27_000 }, (_, cell) =>
    cell % 100 === 0 ? NaN : -60 - (cell % 3),
  );
  const filled = (await completeMatrix({ rows: 9000, columns: 3, values })).values;
  assert.ok(filled.every((y, cell) => y === -60 - (cell % 3)));
});

test("bad matrices are refused, and a cancelled call does not affect the next", async () => {
  await assertRefused(() => completeMatrix({ rows: 2, columns: 2, values: [1, 2, 3] }), /has 3 entries/);
  await assertRefused(
    () => completeMatrix({ rows: 1, columns: 3, values: [1, 2, null] }),
    /values\[2\]: is null/,
  );
  await assertRefused(() => completeMatrix({ rows: 2e6, columns: 3, values: [] }), /2000000 rows/);
  const { matrix } = survey(100, 8, 0.6);
  await assertRefused(() => completeMatrix(matrix, { gap: "not-heard" }), /Did you mean "gaps"/);
  const before = await completeMatrix(matrix);
  const stop = new AbortController();
  const error = await completeMatrix(matrix, { signal: stop.signal, onProgress: () => stop.abort() }).catch(
    (thrown) => thrown,
  );
  assert.is(error.name, "AbortError");
  assert.equal(await completeMatrix(matrix), before);
});

test("with few receivers and one outage, every seed holds cells out in blocks", async () => {
  const { matrix } = survey(200, 3, 1, { repeats: 10, shadowingDb: 6, noiseDb: 0.5 });
  const values = matrix.values.map((y, cell) => (cell % 3 === 0 && cell >= 480 ? NaN : y));
  for (let seed = 1; seed <= 5; seed++) {
    const { rmseDb } = await completeMatrix({ ...matrix, values }, { gaps: "not-measured", seed });
    // The shadowing of a new link cannot be foretold, and is 6 dB. A block has only four devices, so it may show less.
    assert.ok(rmseDb.blend > 3, `${seed}: ${rmseDb.blend}`);
  }
});

test.run();
