import { test } from "uvu";
import * as assert from "uvu/assert";
import { averagePrecision, calibrationError } from "../../bench/chance-scores.ts";
import { gapErrors, survey } from "../../bench/surveys.ts";
import { completeMatrix } from "../../src/completion/index.ts";
import { createRandom } from "../../src/kernels/random.ts";
import { assertClose, assertRefused } from "../support/assert.ts";
import { longTest } from "../support/needs.ts";

const floorOf = ({ values }) => values.reduce((least, y) => (y < least ? y : least), Infinity);
const heardIn = (values) => values.map((y) => Number(!Number.isNaN(y)));
const weak = survey(1000, 13, 1, { heardShare: 0.4 });

test("gaps that were not heard are found, filled below the floor better than by any constant, and given no error", async () => {
  const { gaps, values, rmseDb, gapCells, filledCells } = await completeMatrix(weak.matrix);
  assert.equal([gaps, rmseDb.blend, gapCells.notHeard], ["not-heard", null, filledCells]);
  const floorDb = floorOf(weak.matrix);
  weak.matrix.values.forEach((y, cell) =>
    assert.ok(Number.isNaN(y) ? values[cell] < floorDb : values[cell] === y),
  );
  const [own, zero] = [values, values.map(() => 0)].map((filled) => gapErrors(weak, filled));
  assert.ok(own.rmseDb < Math.sqrt(zero.rmseDb ** 2 - zero.biasDb ** 2), `${own.rmseDb}`);
  assertClose(own.biasDb, 0, 2);
});

longTest("the kind that is given overrides the one that would be found", async () => {
  const asMeasured = await completeMatrix(weak.matrix, { gaps: "not-measured" });
  assert.is(asMeasured.gaps, "not-measured");
  assert.ok(gapErrors(weak, asMeasured.values).biasDb > 5);
  const table = survey(200, 6, 0.7);
  const asWeak = await completeMatrix(table.matrix, { gaps: "not-heard" });
  assert.equal([asWeak.gaps, asWeak.gapCells.notMeasured], ["not-heard", 0]);
  assert.ok(gapErrors(table, asWeak.values).biasDb < -5);
});

longTest("the kind is found in short, wide and uneven tables", async () => {
  const shapes = [
    ["not-measured", 30, 5, 0.7, {}],
    ["not-measured", 300, 4, 0.5, {}],
    ["not-measured", 400, 8, 0.9, { days: 4, offShare: 0.3, stepM: 5 }],
    ["not-heard", 80, 8, 1, { heardShare: 0.5 }],
    ["not-heard", 150, 60, 1, { heardShare: 0.1, floorSpreadDb: 3, shadowingDb: 4 }],
    ["not-heard", 500, 10, 1, { heardShare: 0.93, floorSpreadDb: 1 }],
  ];
  for (const [kind, rows, columns, share, options] of shapes) {
    for (const seed of [1, 2, 3]) {
      const { gaps } = await completeMatrix(survey(rows, columns, share, { ...options, seed }).matrix);
      assert.is(gaps, kind, JSON.stringify({ rows, columns, seed, gaps }));
    }
  }
});

test("a sharp floor shows the kind where rows say nothing about each other", async () => {
  const normals = createRandom({ seed: 1 }).normals(1200);
  const values = normals.map((y) => (y < 0 ? NaN : 6 * y - 100));
  const result = await completeMatrix({ rows: 200, columns: 6, values });
  assert.is(result.gaps, "not-heard");
  // The lower half of a normal distribution has its mean 0.8 deviations down. 600 values give that to 0.15 dB.
  assertClose(
    gapErrors({ matrix: { values }, truth: normals.map((y) => 6 * y - 100) }, result.values).biasDb,
    0,
    0.8,
  );
});

longTest("in a table of losses, what was not heard lies above", async () => {
  const losses = { ...weak.matrix, values: weak.matrix.values.map((y) => 14 - y) };
  const { gaps, values } = await completeMatrix(losses);
  assert.is(gaps, "not-heard");
  assert.ok(
    gapErrors(
      weak,
      values.map((y) => 14 - y),
    ).rmseDb < 4,
  );
});

test("a receiver that was off is told from one that did not hear, and gets its chance of hearing", async () => {
  const table = survey(1200, 14, 1, { heardShare: 0.5, days: 3, offShare: 0.25 });
  const { gaps, gapCells, values, chances, rmseDb } = await completeMatrix(table.matrix, { chances: true });
  assert.equal([gaps, rmseDb.blend], ["both", null]);
  const isOff = (cell) => table.notMeasured[cell] === 1;
  const off = [...values.keys()].filter(isOff);
  assertClose(gapCells.notMeasured / off.length, 1, 0.1);
  // Taken as not heard, they would be 8 dB too low.
  assertClose(gapErrors(table, values, isOff).biasDb, 0, 1.5);
  assert.ok(gapErrors(table, values, (cell) => !isOff(cell)).rmseDb < 3.5);
  const floorDb = floorOf(table.matrix);
  const excess = off.reduce((sum, cell) => sum + chances[cell] - Number(table.truth[cell] >= floorDb), 0);
  assertClose(excess / off.length, 0, 0.08);
});

longTest(
  "a receiver that is silent because a drive or a device is far from it is not taken as off",
  async () => {
    for (const options of [{ stepM: 6 }, { repeats: 25 }, { storeys: 3, widthM: 200 }]) {
      const { matrix } = survey(1500, 18, 1, { heardShare: 0.35, shadowingDb: 4, ...options });
      assert.is((await completeMatrix(matrix)).gapCells.notMeasured, 0);
    }
  },
);

longTest("strong links that were lost at random are not filled below the floor", async () => {
  for (const keptShare of [0.8, 0.95]) {
    const table = survey(1000, 13, keptShare, { heardShare: 0.5 });
    const { gaps, values } = await completeMatrix(table.matrix);
    const floorDb = floorOf(table.matrix);
    const strong = [...values.keys()].filter(
      (cell) => table.notMeasured[cell] && table.truth[cell] > floorDb + 10,
    );
    assert.is(gaps, "both");
    assert.ok(strong.filter((cell) => values[cell] > floorDb).length > 0.7 * strong.length);
  }
});

longTest(
  "chances hold for new messages from the same places, and their score is that of hidden cells",
  async () => {
    // Every device sends twice, and only its first row is given.
    const twice = survey(3000, 13, 1, { heardShare: 0.4, repeats: 2, noiseDb: 4 }).matrix.values;
    const [values, again] = [0, 1].map((half) =>
      twice.filter((_, cell) => Math.floor(cell / 13) % 2 === half),
    );
    const matrix = { rows: 1500, columns: 13, values };
    const { chances, chanceScore } = await completeMatrix(matrix, { chances: true });
    // A tenth has about 1,000 cells, so a standard error of 1.6 points, and the calibration as much again.
    assert.ok(calibrationError(chances, heardIn(again)) < 0.06);

    const isHidden = createRandom({ seed: 1 })
      .uniforms(values.length)
      .map((draw) => Number(draw < 0.2));
    const thinned = values.map((y, cell) => (isHidden[cell] ? NaN : y));
    const result = await completeMatrix({ ...matrix, values: thinned }, { chances: true });
    const inGaps = (all) => all.filter((_, cell) => Number.isNaN(thinned[cell]));
    const precision = averagePrecision(inGaps(result.chances), inGaps(heardIn(values)));
    assert.ok(precision > 1.5 * chanceScore.byReceiverAlone);
    // The printed score leaves each row its other cells, so it is a little higher.
    assertClose(chanceScore.averagePrecision - precision, 0.05, 0.07);
  },
);

test("with no weak gaps, a chance is the receiver's share of the rows outside its outages", async () => {
  const { matrix } = survey(600, 6, 0.7);
  const values = matrix.values.map((y, cell) => (cell % 6 === 0 && cell < 1800 ? NaN : y));
  const { chances, chanceScore } = await completeMatrix({ ...matrix, values }, { chances: true });
  assert.is(chanceScore, null);
  for (const chance of chances.subarray(0, 6)) assertClose(chance, 0.7, 4 * Math.sqrt(0.21 / 300));
});

test("losses are known by a sharp ceiling, and are never filled as the strongest links", async () => {
  const values = createRandom({ seed: 1 })
    .normals(1200)
    .map((y) => (y < 0 ? NaN : 120 - 6 * y));
  const result = await completeMatrix({ rows: 200, columns: 6, values });
  assert.ok(result.values.every((db, cell) => !Number.isNaN(values[cell]) || db > 120));
  await assertRefused(
    () => completeMatrix({ rows: 3, columns: 2, values: [60, 70, 65, NaN, 80, 91] }, { gaps: "not-heard" }),
    /losses or gains/,
  );
});

test.run();
