import fc from "fast-check";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { accessProbability, predictedDetectionRate } from "../../src/cran/derived.ts";
import { simulateFrames } from "../../src/cran/frames.ts";
import { cran } from "../../src/cran/model.ts";
import { presets } from "../../src/presets/index.ts";
import { namesIn } from "../../src/report/names.ts";
import { run } from "../../src/study/run.ts";
import { assertClose, assertEstimate, assertProportion, assertRefused } from "../support/assert.ts";
import { scenarioWith } from "./dense.ts";

const baseline = { type: "baseline" };
const rowsOf = async (keys) => (await run({ model: "cran", schemes: { baseline }, ...keys })).rows;
const rowOf = async (keys) => (await rowsOf(keys))[0];
const small = { network: { sites: 12, sideM: 110 }, access: { arrivalRate: 60 }, replications: 2, frames: 2 };

test("p* and eq. 10 have their known values", () => {
  const known = { 0.1: 0.08798916, 0.15: 0.05955515, 0.2: 0.04500741, 0.3: 0.03023464, 0.5: 0.01825206 };
  for (const [overhead, expected] of Object.entries(known)) {
    for (const load of [{}, { activeDevices: 506 }]) {
      assertClose(
        accessProbability(scenarioWith({ access: { ...load, overhead: +overhead } }).access),
        expected,
        5e-9,
      );
    }
  }
  assertClose(506 * predictedDetectionRate(scenarioWith().access), 500.94, 1e-9);
  assertClose(
    506 * predictedDetectionRate(scenarioWith({ access: { probability: 0.02 } }).access),
    438.894505,
    5e-7,
  );
});

// The references come from test/reference/cran_numbers.py, on one layout, so their error is a layout's deviation.
test("detection and the baseline's end points match a dense simulation at four overheads", async () => {
  const replications = 12;
  const keys = { replications, frames: 2, network: { farM: 170 } };
  const oneLayout = ({ mean, high }) => ((high - mean) / 2.2) * Math.sqrt(replications);
  for (const [access, expected] of [
    [{ overhead: 0.05 }, { detectionRate: 0.725, measuredShare: 0.175, maxFalseAlarm: 0.2685 }],
    [{ overhead: 0.1 }, { detectionRate: 0.953, measuredShare: 0.423, maxFalseAlarm: 0.0927 }],
    [
      { overhead: 0.2 },
      { detectionRate: 0.985, measuredShare: 0.734, maxFalseAlarm: 0.0166, strongLinksPerDevice: 16.4 },
    ],
    [{ overhead: 0.5 }, { detectionRate: 0.99, measuredShare: 0.942, maxFalseAlarm: 0.0016 }],
    [{ probability: 0.02 }, { detectionRate: 0.861 }],
    [{ probability: 0.3 }, { detectionRate: 0.709 }],
  ]) {
    const { metrics } = await rowOf({ ...keys, access: { activeDevices: 506, ...access } });
    for (const [name, value] of Object.entries(expected))
      assertEstimate(metrics[name], value, oneLayout(metrics[name]), name);
    assert.ok(metrics.detectionRate.low < metrics.predictedDetectionRate.mean);
    assert.is(metrics.meanDelayFrames.mean, null);
  }
});

// Every device reaches the one sector, so a sender is alone in a slot with probability (1 − p)^(K − 1).
const oneSector = { network: { sites: 1, sectors: 1, sideM: 10 }, channel: { blockersPerM2: 0 } };

test("one sector is slotted ALOHA", async () => {
  const access = { activeDevices: 20, pilotSlots: 10, probability: 0.1 };
  const { metrics } = await rowOf({ ...oneSector, access, replications: 30, frames: 30 });
  assertEstimate(metrics.detectionRate, 1 - (1 - 0.1 * 0.9 ** 19) ** 10);
});

test("with rare collisions the delay is geometric, and the queue obeys Little's law", async () => {
  const access = { arrivalRate: 2, pilotSlots: 2000, probability: 1e-4 };
  const { metrics } = await rowOf({ ...oneSector, access, replications: 40, frames: 30 });
  const rate = 1 - (1 - 1e-4) ** 2000;
  assertEstimate(metrics.meanDelayFrames, 1 / rate);
  assertEstimate(metrics.activeDevices, 2 / rate);
});

test("the queue is stable at an overhead of 0.1, and not at 0.05", async () => {
  const [low, high] = await rowsOf({ frames: 1, sweep: { "access.overhead": [0.05, 0.1] } });
  assert.equal([low.used.queueStable, high.used.queueStable], [false, true]);
  assert.match(low.notes.join(), /did not become steady in 4 of 4/);
});

test("devices are conserved, and those in outage do not queue", () => {
  const scenario = scenarioWith({
    frames: 20,
    network: { sites: 5 },
    access: { arrivalRate: 100, pilotSlots: 20 },
  });
  const frames = [...simulateFrames(scenario).frames];
  frames.forEach(({ counts, frame, positions }, f) => {
    assert.is(counts.active, counts.detected + counts.outage + counts.waiting);
    if (f > 0) assert.is(counts.active, counts.arrived + frames[f - 1].counts.waiting);
    assert.equal([frame.reports.devices, positions.x.length], [counts.detected, counts.detected]);
    assert.ok(counts.outage > 10 && counts.outage <= counts.arrived);
  });
});

test("the coin's miss rate lies on its straight line, at either form of operating point", async () => {
  const { metrics, used } = await rowOf({ replications: 1, frames: 1 });
  assertClose(
    metrics.missRate.mean,
    (1 - metrics.measuredShare.mean) * (1 - 0.001 / metrics.maxFalseAlarm.mean),
    1e-12,
  );
  const same = await rowOf({ replications: 1, frames: 1, falseLinksPerDevice: used.falseLinksPerDevice });
  assertClose(same.metrics.missRate.mean, metrics.missRate.mean, 1e-12);
  const above = await rowOf({ replications: 1, frames: 1, falseAlarm: 0.2 });
  assert.is(above.metrics.missRate.mean, null);
  assert.match(above.metrics.missRate.reason, /above maxFalseAlarm/);
});

test("a scheme's row repeats exactly, whatever the warm-up and the other schemes", async () => {
  const centroid = { type: "centroid" };
  const alone = await rowOf({ ...small, schemes: { centroid } });
  const schemes = { centroid, wide: { type: "als", window: 4, rank: 5 }, belief: { type: "belief" } };
  assert.equal(await rowOf({ ...small, warmupFrames: 1, schemes }), alone);
  assert.not.equal(await rowOf({ ...small, seed: 2, schemes: { centroid } }), alone);
  const capturing = { ...small, receiver: { captureDb: 8 } };
  assert.equal(await rowOf({ ...capturing, schemes }), await rowOf({ ...capturing, schemes: { centroid } }));
});

test("α moves the baseline along its line (eq. 4), and β moves a factorisation between the same ends (eq. 8)", async () => {
  const als = (betaDb) => ({ type: "als", sweeps: 3, betaDb });
  const coin = (alpha) => ({ type: "baseline", alpha });
  const schemes = {
    none: coin(0),
    some: coin(0.3),
    all: coin(1),
    high: als(100),
    usual: als(-17),
    low: als(-100),
  };
  const { rows, scenario } = await run({ model: "cran", replications: 1, frames: 1, schemes });
  const [none, some, all, high, usual, low] = rows.map(({ metrics }) => [
    metrics.decidedMissRate.mean,
    metrics.decidedFalseAlarm.mean,
  ]);
  const { measuredShare, maxFalseAlarm } = rows[0].metrics;
  assert.equal([none, all, high, low], [[1 - measuredShare.mean, 0], [0, maxFalseAlarm.mean], none, all]);
  // Of the unknown links, over 1,500 are strong and over 2,000 weak.
  assertProportion(1500 * (1 - some[0] / none[0]), 1500, 0.3);
  assertProportion((2000 * some[1]) / all[1], 2000, 0.3);
  assert.ok(usual[0] > 0 && usual[0] < none[0] / 2 && usual[1] > 0 && usual[1] < all[1] / 2);
  assert.ok(cran.presentation(scenario, rows).decidedMissRate.headline);
  assert.not(cran.presentation(scenarioWith(), rows).decidedMissRate.headline);
});

test("notes say why outage is high and why links are ruled out; the safe far distance loses none", async () => {
  const notes = async (keys) => (await rowOf({ replications: 1, frames: 1, ...keys })).notes.join(" ");
  assert.match(
    await notes({ network: { sideM: 1500 } }),
    /reaches at most 70 m, the sites are about 150 m apart.*breakpointM: 47, scatterersPerM2: 0.000226/,
  );
  assert.match(await notes({ network: { farM: 80 } }), /known to be weak.*farM of 80 m/);
  assert.is(await notes({ receiver: { captureDb: 10 } }), "");
  assert.is(await notes({ channel: { shadowingDb: 8 }, access: { activeDevices: 500 } }), "");
});

test("what cannot be run is refused by key", async () => {
  const line = [0, 1, 2].map((i) => ({ id: `${i}`, xM: i, yM: i }));
  for (const [keys, pattern] of [
    [{ network: { sectors: 8, antennas: 4 } }, /^network.sectors: is 8/],
    [{ network: { sites: line } }, /^network.marginM: .*in a line/],
    [{ network: { sites: [...line, line[1]], marginM: 9 } }, /two sites named "1"/],
    [{ network: { sideM: 1e6 } }, /^channel.scatterersPerM2: gives about 5.0e\+9 scatterers/],
    [{ network: { sites: 100_000 } }, /steps of work a frame/],
    [{ access: { overhead: 50 } }, /^access.overhead: .*25000 pilot slots/],
    [
      { ...oneSector, frames: 1000, access: { arrivalRate: 5, probability: 1 } },
      /queue has grown to \d+ devices/,
    ],
  ]) {
    await assertRefused(() => rowOf(keys), pattern);
  }
});

test("any small scenario ends with finite metrics and figures, or a clear refusal", async () => {
  const some = (choices) =>
    fc.record(
      Object.fromEntries(Object.entries(choices).map(([name, values]) => [name, fc.constantFrom(...values)])),
      { requiredKeys: [] },
    );
  const cases = fc.record({
    sites: fc.constantFrom(1, 2, 9),
    load: fc.constantFrom(
      { arrivalRate: 0 },
      { arrivalRate: 15 },
      { activeDevices: 0 },
      { activeDevices: 1 },
      { activeDevices: 40 },
    ),
    network: some({
      sideM: [1, 60],
      marginM: [0.001, 30],
      sectors: [1, 7, 64],
      antennas: [1, 100],
      antennaSpacing: [0.01, 10],
      thresholdDb: [-200, -18.1, 50],
      farM: [0, 1e9],
    }),
    channel: some({
      breakpointM: [0.01, 1e5],
      exponent: [1.5, 10],
      scattering: [0, 1],
      scatterersPerM2: [0],
      pathFloorDb: [-200, 0],
      blockersPerM2: [0, 0.1],
      blockerRadiusM: [0, 1000],
      shadowingDb: [30],
      shadowingCutoff: [1, 6],
    }),
    access: some({ pilotSlots: [1, 129], probability: [1e-6, 1], detectionTarget: [0.01, 0.999999] }),
    receiver: some({
      gainNoiseDb: [30],
      falseCollisions: [1e-12, 0.3, 1],
      captureDb: [0, 100],
      sumWeakLinks: [true],
      weakRangeDb: [0, 100],
    }),
    falseAlarm: fc.constantFrom(0, 0.001, 1),
  });
  const schemes = {
    baseline,
    centroid: { type: "centroid" },
    belief: { type: "belief" },
    als: { type: "als", rank: 7 },
  };
  const holds = async ({ sites, load, network, access, ...rest }) => {
    const keys = {
      ...rest,
      network: { sites, ...network },
      access: { ...load, ...access, settlingFrames: 4 },
      schemes,
      replications: 1,
      frames: 2,
    };
    const rows = await rowsOf(keys).catch((error) => assert.is(error.name, "InputError", error.stack));
    if (!rows) return;
    for (const { mean, reason } of rows.flatMap((row) => Object.values(row.metrics)))
      assert.ok(mean === null ? reason : Number.isFinite(mean));
    const figures = await cran.figures(scenarioWith(keys), rows);
    JSON.stringify(
      [rows, figures],
      (name, value) => (assert.ok(typeof value !== "number" || Number.isFinite(value), name), value),
    );
  };
  await fc.assert(fc.asyncProperty(cases, holds), { seed: 1, numRuns: 80 });
});

test("figures show the network, the gains, every ROC of a sweep, and eq. 10", async () => {
  const { scenario, rows } = await run(presets["cran-fig3"]);
  const [roc, , map, gains] = await cran.figures(scenario, rows);
  assert.ok(roc.x.log && roc.layers[0].y.at(-1) > 0.999);
  assert.is(map.layers.find(({ series }) => series === "Sites").x.length, 100);
  assert.ok(
    gains.layers[0].x.length === gains.layers[0].y.length && Math.min(...gains.layers[0].y) >= -38.001,
  );

  const swept = await rowsOf({
    ...small,
    sweep: { "access.pilotSlots": [20, 40], "access.probability": [0.1, 0.05] },
  });
  const [detection, across] = cran.sweepFigures(swept, namesIn({ model: "cran" }).point);
  assert.equal(
    detection.layers.map(({ series, x }) => `${series}: ${x.join()}`),
    [20, 20, 40, 40].map((slots) => `Pilot slots ${slots}: 0.05,0.1`),
  );
  assertClose(detection.layers[1].y[0], 1 - 0.95 ** 20, 1e-12);
  assert.is(across.layers.length, 4);
});

test("a run can be cancelled while its queue settles", async () => {
  const stop = new Error("cancelled");
  const shares = [];
  const tick = async (share) => {
    if (shares.push(share) === 3) throw stop;
  };
  const scenario = scenarioWith({ ...small, schemes: { baseline } });
  assert.is(
    await cran.simulate(scenario, { first: 0, count: 1 }, {}, { tick }).catch((error) => error),
    stop,
  );
  assert.equal(shares, [0, 0, 0]);
});

test.run();
