// Delays against an independent C++ implementation of the same model, and against closed forms.
import { test } from "uvu";
import * as assert from "uvu/assert";
import paper from "../../src/validation/beam-reference.json" with { type: "json" };
import { BEAM_CASES } from "../reference/beam-cases.ts";
import others from "../reference/beam-delays.json" with { type: "json" };
import { assertClose, assertEstimate } from "../support/assert.ts";
import { A1, delayOf, rowsOf } from "./support.ts";

const STATIC = { type: "static" };
const fixed = (...edgesDeg) => ({ type: "fixed", edgesDeg });
const BEST = fixed(-34, -15, 0, 15, 32, 176);

test("the paper's six cases give the reference delays", async () => {
  const schemes = { static: STATIC, random: { type: "random" }, a1: A1 };
  for (const { traffic, ...delays } of paper.tableIII) {
    const rows = await rowsOf(schemes, { replications: 4000, traffic });
    for (const [label, { mean, error }] of Object.entries(delays))
      assertEstimate(delayOf(rows[label]), mean, error, JSON.stringify([label, traffic]));
  }
});

test("other layouts, receivers and cells give the reference delays", async () => {
  for (const [name, { layoutsDeg, ...keys }] of Object.entries(BEAM_CASES)) {
    const scheme = layoutsDeg.length > 1 ? { type: "random", layoutsDeg } : fixed(...layoutsDeg[0]);
    const rows = await rowsOf({ scheme }, { replications: 4000, ...keys });
    assertEstimate(delayOf(rows.scheme), others[name].mean, others[name].error, name);
  }
});

test("a1 serves the reference's shares within 5, 10 and 15 slots", async () => {
  const { curves, metrics } = (await rowsOf({ A1 }, { replications: 10_000 })).A1;
  // An episode's share varies by under 0.04, so four standard errors of the difference are 0.0018.
  for (const { slots, share } of paper.fig5)
    assertClose(curves.delayCdf.y[curves.delayCdf.x.indexOf(slots - 1)], share, 0.0018);
  // 89.3% have a delay of 9 or less, so the 90th percentile is 10.
  assert.equal(metrics.p90DelaySlots, { mean: 10, low: 10, high: 10 });
});

/** The chance that a standard normal exceeds z, by the midpoint rule. */
function tail(z) {
  let sum = 0;
  for (let x = z + 0.0025; x < 9; x += 0.005) sum += Math.exp((-x * x) / 2);
  return (sum * 0.005) / Math.sqrt(2 * Math.PI);
}

/** The mean over the disc of f(p), p being a lone device's chance at unit gain under Table II. */
function overDisc(f, noiseDbm = -110) {
  const chance = (share) => tail((noiseDbm - (41 - 120.9 - 37.6 * Math.log10(10 * Math.sqrt(share)))) / 8);
  return Array.from({ length: 400 }, (_, i) => f(chance((i + 0.5) / 400))).reduce((a, b) => a + b) / 400;
}

// With 1,024 preambles and a threshold of -40 dB, only the noise can defeat an attempt.
const alone = (noiseDbm, beams) => ({
  stopBacklog: 0,
  cell: { preambles: 1024, beams },
  receiver: { sinrDb: -40, noiseDbm: noiseDbm + 40 },
});

test("noise alone costs the mean of 1/p - 1: 1.74 slots at unit gain, and about 2.1 through narrow beams", async () => {
  const expected = overDisc((p) => 1 / p - 1);
  assertClose(expected, 1.74, 0.005);
  assertEstimate(delayOf((await rowsOf({ STATIC }, alone(-110, 1))).STATIC), expected);
  assertClose(delayOf((await rowsOf({ BEST }, { ...alone(-110, 6), stopBacklog: 10 })).BEST).mean, 2.1, 0.1);
});

test("shadowing has a normal tail: devices 3.4 deviations short of the noise wait as long as it says", async () => {
  const keys = { ...alone(-90, 1), replications: 300, traffic: { arrivalRate: 100 }, maxSlots: 100_000 };
  assertEstimate(
    delayOf((await rowsOf({ STATIC }, keys)).STATIC),
    overDisc((p) => 1 / p - 1, -90),
  );
});

test("shadowing fixed for each device strands those that it puts out of range", async () => {
  const keys = alone(-110, 1);
  const cell = { ...keys.cell, shadowingDb: 0, fixedShadowingDb: 8 };
  const { metrics } = (await rowsOf({ STATIC }, { ...keys, cell, maxSlots: 3 })).STATIC;
  assertEstimate(
    metrics.unservedShare,
    overDisc((p) => 1 - p),
  );
});

test("with no capture, a slot serves the devices that are alone on their preamble", async () => {
  // All devices lie at one distance, so any two on a preamble fall short of 3 dB.
  const cell = { beams: 1, preambles: 37, radiusKm: 1, minDistanceM: 1000, shadowingDb: 0 };
  const keys = {
    cell,
    receiver: { sinrDb: 3 },
    traffic: { arrivalRate: 50 },
    maxSlots: 1,
    replications: 20_000,
  };
  // The mean of (1 - 1/M)^(n - 1) over Poisson n; empty episodes are too rare to count.
  const served = Math.exp(-50 / 37) / (1 - 1 / 37);
  assertEstimate((await rowsOf({ STATIC }, keys)).STATIC.metrics.unservedShare, 1 - served);
});

test.run();
