import { test } from "uvu";
import * as assert from "uvu/assert";
import { simulateFrames } from "../../src/cran/frames.ts";
import { cran } from "../../src/cran/model.ts";
import { scenarioSchema } from "../../src/cran/scenario.ts";
import { createRandom } from "../../src/kernels/random.ts";
import { presets } from "../../src/presets/index.ts";
import { run } from "../../src/study/run.ts";

const listOf = (count, place) =>
  Array.from({ length: count }, (_, b) => {
    const [xM, yM] = place(b);
    return { id: `s${b}`, xM, yM };
  });
/** 36 sites, whose hull has the square of `spacingM` for each. */
const grid = (spacingM) => listOf(36, (b) => [b % 6, Math.floor(b / 6)].map((k) => 1.2 * spacingM * k));

const compare = presets["cran-compare"];
const resultOf = (sites, keys = {}) =>
  run({
    ...compare,
    network: { ...compare.network, sites },
    schemes: { belief: { type: "belief" } },
    frames: 2,
    ...keys,
  });
const SCALED = ["breakpointM", "blockerRadiusM", "scatterersPerM2", "blockersPerM2"]
  .map((name) => `channel.${name}`)
  .concat("access.arrivalRate", "network.farM");
const usedIn = ({ rows }) => SCALED.map((path) => rows[0].used[path]);

test("sites k times as far apart get the same network at k times the scale, and the row says so", async () => {
  const [near, far] = [await resultOf(grid(31.6)), await resultOf(grid(3160))];
  assert.equal(usedIn(near), [10, 2, 0.005, 0.002, 180, 170]);
  assert.equal(usedIn(far), [1000, 200, 5e-7, 2e-7, 180, 17_000]);
  const [a, b] = [near, far].map(({ rows }) => rows[0].metrics.strongLinksPerDevice.mean);
  // Only rounding tells the two apart.
  assert.ok(Math.abs(a / b - 1) < 0.001, `${a}, ${b}`);
  assert.equal(far.rows[0].notes, []);
});

test("a key that is given wins and moves no other, and random sites keep the paper's values", async () => {
  const keys = { channel: { breakpointM: 50 }, access: { arrivalRate: 20 }, replications: 1 };
  const result = await resultOf(grid(316), keys);
  assert.equal(usedIn(result), [undefined, 20, 5e-5, 2e-5, undefined, 850]);
  const valueOf = (scenario, path) => cran.keyFacts(scenario, path.split(".")).value;
  assert.equal(
    SCALED.map((path) => valueOf(result.scenario, path)),
    [50, 20, 5e-5, 2e-5, 20, 850],
  );
  const random = scenarioSchema.parse({ model: "cran", network: { sites: 7, sideM: 900, farM: "tight" } });
  assert.equal(
    SCALED.map((path) => valueOf(random, path)),
    [10, 2, 0.005, 0.002, 500, 170],
  );
});

test("a result with scaled values runs again to the same rows, and gives its frames", async () => {
  const { scenario, rows } = await resultOf(grid(500), { replications: 1, frames: 1 });
  assert.equal((await run(scenario)).rows, rows);
  assert.is([...simulateFrames(scenario).frames][0].counts.active, rows[0].metrics.activeDevices.mean);
});

test("clustered sites are scaled to their gaps, so that nearly every device is detected", async () => {
  const random = createRandom({ seed: 1 });
  const around = ([x, y], radiusM) => [
    x + random.uniform(-radiusM, radiusM),
    y + random.uniform(-radiusM, radiusM),
  ];
  const villages = Array.from({ length: 8 }, () => around([0, 0], 5000));
  for (const sites of [
    listOf(80, (b) => around(villages[b % 8], 200)),
    listOf(90, (b) => around([0, 0], b < 70 ? 300 : 6000)),
  ]) {
    const [{ metrics, used, notes }] = (await resultOf(sites, { replications: 8 })).rows;
    assert.ok(metrics.detectionRate.mean > 0.97 && used.queueStable, `${metrics.detectionRate.mean}`);
    assert.match(notes[0], "The sites are clustered");
  }
});

test("a scenario that is changed between two simulations gives the changed network", () => {
  const scenario = scenarioSchema.parse({ model: "cran" });
  const first = simulateFrames(scenario).world.sites;
  scenario.seed++;
  assert.not.equal(simulateFrames(scenario).world.sites, first);
});

test.run();
