import { test } from "uvu";
import * as assert from "uvu/assert";
import { metricsOf, rowOf } from "./support.ts";

const nbiot = (devices, keys = {}) => ({
  network: { standard: "nbiot" },
  cutoffS: 30,
  connectedByS: 156,
  traffic: { devices, shape: "uniform", periodS: 126 },
  ...keys,
});

test("near a collapse, intervals hold the truth, although most runs see no collapse", async () => {
  const truth = (await metricsOf({}, nbiot(1000, { replications: 1500 }))).connectedByShare.mean;
  assert.ok(truth < 0.9995);
  let flawless = 0;
  for (let seed = 2; seed < 22; seed++) {
    const { mean, low } = (await metricsOf({}, nbiot(1000, { seed, replications: 20 }))).connectedByShare;
    if (mean < 1) continue;
    flawless++;
    assert.ok(low < truth, `seed ${seed}`);
  }
  assert.ok(flawless >= 5);
});

test("a light load, a backlogged cell and a steered one keep the intervals of their devices", async () => {
  const burst = { traffic: { devices: 100, shape: "burst" }, cutoffS: 3000 };
  for (const [scheme, scenario] of [
    [{}, nbiot(500)],
    [{}, nbiot(100, burst)],
    [{ control: { type: "feedback" } }, nbiot(1000, { cutoffS: 3000 })],
  ]) {
    const { metrics, notes } = await rowOf(scheme, { replications: 20, ...scenario });
    assert.ok(metrics.successProbability.low > 0.99);
    assert.not.match(notes.join(), /collapse/);
  }
});

test("control of type none steers nothing, so its cell may collapse too", async () => {
  const busy = nbiot(1000, { replications: 20 });
  const { metrics, notes } = await rowOf({ control: { type: "none" } }, busy);
  assert.equal(metrics, await metricsOf({}, busy));
  assert.match(notes.join(), /collapse/);
});

test.run();
