// Delays against an independent C++ implementation of the same model, and against closed forms.
import { test } from "uvu";
import * as assert from "uvu/assert";
import { equalEdges } from "../../src/radio/layout.ts";
import { assertClose, assertEstimate } from "../support/assert.ts";
import { A1, BOTH, delayOf, rowsOf } from "./support.ts";

const STATIC = { type: "static" };
const fixed = (...edgesDeg) => ({ type: "fixed", edgesDeg });
const BEST = fixed(-34, -15, 0, 15, 32, 176);

test("the paper's six cases give the reference delays", async () => {
  for (const [arrivalRate, hotspotRatio, best, ...delays] of [
    [150, 2, fixed(-32, -15, -2, 15, 34, 184), 3.455, 3.749, 3.314, 2.969],
    [150, 5, fixed(-32, -15, 0, 15, 32, 172), 3.737, 3.879, 3.253, 2.845],
    [150, 20, fixed(-34, -15, 2, 15, 32, 196), 3.991, 3.986, 3.247, 2.786],
    [300, 2, fixed(-32, -15, 0, 15, 32, 172), 4.973, 5.274, 4.502, 3.946],
    [300, 5, fixed(-32, -15, 0, 15, 32, 176), 5.64, 5.58, 4.498, 3.716],
    [300, 20, BEST, 6.243, 5.861, 4.576, 3.617],
  ]) {
    const schemes = { static: STATIC, random: { type: "random" }, a1: A1, best };
    const rows = await rowsOf(schemes, { replications: 4000, traffic: { arrivalRate, hotspotRatio } });
    Object.keys(schemes).forEach((label, i) =>
      assertEstimate(
        delayOf(rows[label]),
        delays[i],
        0.004,
        JSON.stringify([label, arrivalRate, hotspotRatio]),
      ),
    );
  }
});

// A reference given to two decimals has a rounding error of up to 0.005 as well.
const ROUNDED = 0.005;

test("anyBeam and cancellation give the reference delays", async () => {
  for (const [scheme, ...delays] of [
    [STATIC, 5.26, 4.48, 3.8],
    [A1, 4.45, 3.24, 3.14],
    [BEST, 3.47, 2.62, 2.52],
  ]) {
    const receivers = [{ anyBeam: true }, { cancellation: true }, BOTH];
    const rows = await rowsOf(
      Object.fromEntries(receivers.map((receiver, i) => [i, { ...scheme, receiver }])),
    );
    delays.forEach((delay, i) => assertEstimate(delayOf(rows[i]), delay, ROUNDED));
  }
});

test("alignment matters: an edge through the hot sector, and a1 with the hot sector elsewhere", async () => {
  const { edge } = await rowsOf({ edge: fixed(0, 60, 120, 180, 240, 300) });
  assertEstimate(delayOf(edge), 5.05, ROUNDED);
  for (const [hotspot, delay] of [
    [3, 4.57],
    [1, 7.36],
    ["random", 6.43],
  ]) {
    assertEstimate(
      delayOf((await rowsOf({ A1 }, { traffic: { hotspot } })).A1),
      delay,
      ROUNDED,
      `hotspot ${hotspot}`,
    );
  }
});

test("settings far from the paper's give the reference delays", async () => {
  const twoLayouts = {
    type: "random",
    layoutsDeg: [
      [0, 45, 90],
      [-20, 20, 180],
    ],
  };
  for (const [delay, error, stopBacklog, sectorRates, scheme, cell, receiver] of [
    [3.8052, 0.0032, 0, [90, 10, 40], STATIC, { beams: 3, preambles: 20, radiusKm: 5 }, {}],
    [
      3.2764,
      0.0034,
      3,
      [120],
      fixed(10, 100, 130, 300),
      { preambles: 12, radiusKm: 3, shadowingDb: 4 },
      { sinrDb: -3 },
    ],
    [
      1.3434,
      0.001,
      0,
      [5, 60, 0, 20, 1, 1, 30, 8],
      fixed(...equalEdges(12)),
      { shadowingDb: 12 },
      { sinrDb: 4, noiseDbm: -120, anyBeam: true },
    ],
    [
      6.7984,
      0.0098,
      5,
      [40, 40, 40, 40, 40],
      fixed(0, 10, 20, 30, 100, 140, 200, 260, 300),
      { preambles: 7 },
      { sinrDb: 2, noiseDbm: -140, cancellation: true },
    ],
    // The reference gives 1.9191 ± 0.0219 with empty episodes counted as 0. A share e^-1.5 of them are empty.
    [2.4703, 0.0282, 0, [1, 0.5], STATIC, { beams: 2 }, {}],
    [2.3522, 0.0074, 20, [200, 30, 30, 30], twoLayouts, { preambles: 16, radiusKm: 2 }, BOTH],
  ]) {
    const rows = await rowsOf(
      { scheme },
      { replications: 5000, stopBacklog, traffic: { sectorRates }, cell, receiver },
    );
    assertEstimate(delayOf(rows.scheme), delay, error, JSON.stringify(sectorRates));
  }
});

test("a1 serves 64.4%, 89.3% and 98.1% within 5, 10 and 15 slots", async () => {
  const { curves, metrics } = (await rowsOf({ A1 }, { replications: 10_000 })).A1;
  // An episode's share varies by under 0.04, so four standard errors are 0.0016; the reference is rounded to 0.0005.
  for (const [slots, share] of [
    [5, 0.644],
    [10, 0.893],
    [15, 0.981],
  ]) {
    assertClose(curves.delayCdf.y[curves.delayCdf.x.indexOf(slots - 1)], share, 0.0021);
  }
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
