import { test } from "uvu";
import * as assert from "uvu/assert";
import idleCountBarring from "../../examples/idle-count-barring.mjs";
import { presets } from "../../src/presets/index.ts";
import { outsideSimulators } from "../../src/validation/published/simulators.ts";
import { tr37868 } from "../../src/validation/published/tr37868.ts";
import { run } from "../../src/study/run.ts";
import { metricsOf } from "./support.ts";
import { assertClose, assertEstimate } from "../support/assert.ts";

test("all six rows of TR 37.868 are met, and the preset runs those six", async () => {
  const preset = (await run(presets["rach-3gpp"])).rows;
  assert.is(tr37868.length, 6);
  for (const [i, { name, scenario, values }] of tr37868.entries()) {
    const [{ metrics }] = (await run(scenario)).rows;
    for (const { metric, published, tolerance } of values) {
      assertClose(metrics[metric].mean, published, tolerance, `${name}: ${metric}`);
    }
    assert.equal(preset[i].metrics, metrics);
  }
});

test("two simulators by other authors give the same success, transmissions and delays", async () => {
  for (const { name, scenario, values } of outsideSimulators) {
    const [{ metrics }] = (await run(scenario)).rows;
    for (const { metric, published, tolerance } of values) {
      assertClose(metrics[metric].mean, published, tolerance, `${name}: ${metric}`);
    }
  }
});

const fixed = { type: "fixed", factor: 0.5, timeS: 4 };
const ideal = { type: "ideal", load: 35 };
const idleCount = { type: "custom", module: idleCountBarring };
const burst = { traffic: { shape: "burst" } };
const few = { devices: 5000 };

// From an independent implementation, with 8 replications. The last printed digit is part of the text.
const REFERENCE: [string, object, object, string, string?][] = [
  ["5,000 uniform", {}, { traffic: { ...few, shape: "uniform" } }, "100", "25.4"],
  ["30,000 uniform", {}, { traffic: { shape: "uniform" } }, "100", "26.8"],
  ["5,000", {}, { traffic: few }, "100", "28.2"],
  ["10,000", {}, { traffic: { devices: 10_000 } }, "100", "33.0"],
  ["plain", {}, {}, "31.4", "67.9"],
  ["late collisions", { lateCollisions: true }, {}, "16.7", "140"],
  ["fixed barring", { barring: fixed }, {}, "97.6", "4.14e3"],
  ["ideal barring", { barring: ideal }, {}, "99.7", "2.34e3"],
  ["the idle-count rule", { barring: idleCount }, {}, "99.8", "2.25e3"],
  ["one beam", { beams: 1 }, {}, "61.3", "99"],
  ["6 beams", { beams: 6 }, {}, "85.1", "82"],
  ["12 beams", { beams: 12 }, {}, "89.2", "76"],
  ["a burst", {}, burst, "0.17"],
  ["a burst, fixed barring", { barring: fixed }, burst, "49"],
  ["a burst, the idle-count rule", { barring: idleCount }, burst, "99.7", "5.32e3"],
  ["a burst, ideal barring", { barring: ideal }, burst, "99.6", "5.8e3"],
  ["5,000 on 6 beams", { beams: 6 }, { traffic: few }, "99.6"],
  ["5,000 indoors", { beams: 6 }, { traffic: few, cell: { penetrationDb: 20 } }, "67.8"],
];

function assertPrinted(estimate, text, scale, what) {
  const [, decimals = "", exponent = 0] = /^\d+(?:\.(\d+))?(?:e(\d))?$/.exec(text);
  const roundingError = (scale * 10 ** (exponent - decimals.length)) / Math.sqrt(12);
  const samplingError = ((estimate.mean - estimate.low) / 2.09) * Math.sqrt(20 / 8);
  assertEstimate(estimate, scale * Number(text), Math.hypot(roundingError, samplingError), what);
}

for (const [name, scheme, scenario, successPercent, delayMs] of REFERENCE) {
  test(`${name}: agrees with an independent implementation`, async () => {
    const { successProbability, meanDelayMs } = await metricsOf(scheme, scenario);
    assertPrinted(successProbability, successPercent, 0.01, "success");
    if (delayMs) assertPrinted(meanDelayMs, delayMs, 1, "mean delay");
  });
}

test("estimated barring, as it comes, clears 30,000 devices from Beta traffic and from a burst", async () => {
  const barring = { type: "estimated" };
  for (const [scheme, scenario, success, delayMs] of [
    [{ barring }, {}, 0.995, 2400],
    [{ barring, beams: 6 }, {}, 0.993, 1250],
    [{ barring }, burst, 0.993, 5800],
  ]) {
    const { successProbability, meanDelayMs } = await metricsOf(scheme, scenario);
    assert.ok(successProbability.low >= success, `success is ${successProbability.mean}`);
    assert.ok(meanDelayMs.high <= delayMs, `the mean delay is ${meanDelayMs.mean}`);
  }
});

test.run();
