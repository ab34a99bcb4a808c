import fc from "fast-check";
import { test } from "uvu";
import * as assert from "uvu/assert";
import busiestSector from "../../examples/busiest-sector.mjs";
import { episodeCost } from "../../src/beam/cost.ts";
import { BeamEnvironment } from "../../src/beam/environment.ts";
import { beam } from "../../src/beam/model.ts";
import { radioSettings } from "../../src/beam/setting.ts";
import { withRadio } from "../../src/radio/kept.ts";
import { equalEdges } from "../../src/radio/layout.ts";
import { run } from "../../src/study/run.ts";
import { assertClose, assertRefused } from "../support/assert.ts";
import { A1, BOTH, delayOf, playOut, rowsOf } from "./support.ts";

const STATIC = { type: "static" };
const BUILT_IN = { static: STATIC, random: { type: "random" }, adaptive: { type: "adaptive" } };
const custom = (module) => ({ type: "custom", module });

test("a seed fixes the rows, whatever other schemes run beside them", async () => {
  const keys = { replications: 300, traffic: { hotspot: "random" } };
  const rows = await rowsOf(BUILT_IN, keys);
  assert.equal(await rowsOf(BUILT_IN, keys), rows);
  assert.equal((await rowsOf({ adaptive: BUILT_IN.adaptive }, keys)).adaptive.metrics, rows.adaptive.metrics);
  assert.not.equal((await rowsOf(BUILT_IN, { ...keys, seed: 2 })).static.metrics, rows.static.metrics);
});

test("schemes meet the same devices, so one layout by four routes differs by exactly 0", async () => {
  const edgesDeg = equalEdges(6);
  const routes = {
    fixed: { type: "fixed", edgesDeg },
    random: { type: "random", layoutsDeg: [edgesDeg, edgesDeg] },
    custom: custom((_, { random }) => (random.uniform(), edgesDeg)),
  };
  const rows = await rowsOf({ STATIC, ...routes }, { replications: 50, traffic: { arrivalSlots: 3 } });
  for (const label in routes)
    assert.equal(rows[label].difference.metrics.meanDelaySlots, { mean: 0, low: 0, high: 0 });
});

test("a scheme's receiver keys replace only those that it gives", async () => {
  const keys = { replications: 50 };
  const own = await rowsOf(
    { a: { ...STATIC, receiver: { anyBeam: true } } },
    { ...keys, receiver: { sinrDb: 3 } },
  );
  const shared = await rowsOf({ a: STATIC }, { ...keys, receiver: { sinrDb: 3, anyBeam: true } });
  assert.equal(own.a.metrics, shared.a.metrics);
});

test("the example controller beats static beams, with any number of beams and sectors", async () => {
  const rows = await rowsOf(
    { STATIC, own: custom(busiestSector) },
    { replications: 200, traffic: { hotspot: "random" } },
  );
  assert.ok(delayOf(rows.own).high < 4);
  for (const [beams, sectors] of [
    [1, 6],
    [2, 6],
    [3, 2],
    [6, 1],
  ]) {
    await rowsOf({ own: custom(busiestSector) }, { replications: 2, cell: { beams }, traffic: { sectors } });
  }
});

test("a controller's stream starts afresh in each episode, and it may change the number of beams", async () => {
  const firsts = [];
  const wild = (_, { slot, random }) => {
    if (slot === 0) firsts.push(random.uniform());
    return equalEdges(1 + random.integer(20));
  };
  await rowsOf({ a: custom(wild), b: custom(wild) }, { replications: 3 });
  assert.equal(firsts.slice(3, 6), firsts.slice(0, 3));
  assert.is(new Set(firsts).size, 3);
});

test("a controller that returns no layout is named, with what it returned", async () => {
  for (const [result, pattern] of [
    [undefined, /schemes\.own\.module: returned undefined for the backlog \[\d/],
    [[0, NaN], /edge 1 is NaN/],
    [[10, 5], /edges must rise/],
    [[0, 360], /less than 360/],
    ["12", /edge 0/],
    [Promise.resolve([0]), /a list of 1 to 128 edges/],
  ]) {
    await assertRefused(() => rowsOf({ own: custom(() => result) }), pattern);
  }
});

test("truncation shows, and what is undefined is null with a reason", async () => {
  const cut = (await rowsOf({ A1 }, { replications: 20, maxSlots: 3 })).A1;
  assert.is(cut.metrics.truncatedShare.mean, 1);
  assert.match(cut.notes[0], /100% of episodes were cut off at maxSlots \(3\)/);

  const empty = (await rowsOf({ A1 }, { replications: 5, traffic: { arrivalRate: 0 } })).A1;
  for (const name of ["meanDelaySlots", "p50DelaySlots", "unservedShare"]) {
    assert.is(empty.metrics[name].mean, null, name);
    assert.match(empty.metrics[name].reason, /no device/);
  }

  const deaf = (await rowsOf({ A1 }, { replications: 5, maxSlots: 10, receiver: { noiseDbm: 100 } })).A1;
  assert.equal([deaf.metrics.unservedShare.mean, deaf.metrics.p90DelaySlots.mean], [1, null]);
  assert.is(delayOf(deaf).mean, null);

  const once = (await rowsOf({ A1 }, { replications: 1 })).A1;
  assert.equal([delayOf(once).low, once.metrics.p50DelaySlots.low], [null, null]);
});

test("cut-off episodes give no mean or difference, and only percentiles that the cut does not move", async () => {
  const keys = { replications: 200, stopBacklog: 0, cell: { fixedShadowingDb: 8 } };
  const [short, long] = [
    await rowsOf({ STATIC, A1 }, { ...keys, maxSlots: 40 }),
    await rowsOf({ STATIC, A1 }, { ...keys, maxSlots: 2000 }),
  ];
  for (const { A1 } of [short, long]) {
    assert.match(delayOf(A1).reason, "cut off");
    assert.is(A1.difference.metrics.meanDelaySlots.mean, null);
  }
  // Over the served devices alone, p90 would be several slots less at the earlier cut.
  assertClose(short.A1.metrics.p90DelaySlots.mean, long.A1.metrics.p90DelaySlots.mean, 1);
  assert.is(short.A1.metrics.p99DelaySlots.mean, null);

  const deaf = { ...STATIC, receiver: { noiseDbm: 100 } };
  const { A1: whole } = await rowsOf({ deaf, A1 }, { replications: 5, maxSlots: 300, stopBacklog: 10 });
  assert.ok(delayOf(whole).mean > 0);
  assert.match(whole.difference.metrics.meanDelaySlots.reason, "deaf has none");
});

test("an episode with no arrivals is left out of the mean delay", async () => {
  const delayAt = async (arrivalRate, replications) =>
    delayOf((await rowsOf({ STATIC }, { replications, stopBacklog: 0, traffic: { arrivalRate } })).STATIC);
  // Nine episodes in ten are empty at 0.1. Devices hardly meet at either rate, so the delays are the same.
  const [rare, few] = [await delayAt(0.1, 50_000), await delayAt(5, 5000)];
  assertClose(rare.mean, few.mean, 2 * Math.hypot(rare.high - rare.mean, few.high - few.mean));
});

test("100,000 devices jam the cell, which ends the episode and is said; 10,000 get through", async () => {
  const rowOf = async (arrivalRate, keys = {}) =>
    (await rowsOf({ STATIC }, { replications: 1, traffic: { arrivalRate }, ...keys })).STATIC;
  const jammed = await rowOf(1e5);
  assert.is(jammed.metrics.truncatedShare.mean, 1);
  assert.ok(jammed.curves.delayCdf.x.length < 210);
  assert.match(jammed.notes[0], /jammed in 100% of episodes/);
  assert.not.match(jammed.notes.join(), /maxSlots/);
  assert.is((await rowOf(1e4)).metrics.truncatedShare.mean, 0);

  const playedOn = await rowOf(1e5, { maxSlots: 20, jam: { attempts: 1, successShare: 0 } });
  assert.match(playedOn.notes[0], /cut off at maxSlots/);
});

test("tables kept from earlier runs change no row", async () => {
  const keys = { replications: 30, cell: { radiusKm: 7.5 }, traffic: { hotspot: "random" } };
  const schemes = { ...BUILT_IN, own: custom(busiestSector) };
  const cold = await rowsOf(schemes, keys);
  // The same radio with other devices, layouts and planners; then enough other radios to displace it.
  const others = { A1, fine: { type: "adaptive", gridPoints: 96 }, ...BUILT_IN };
  await rowsOf(others, { ...keys, seed: 2, traffic: { arrivalRate: 2000 } });
  assert.equal(await rowsOf(schemes, keys), cold);
  await rowsOf(others, { replications: 1, sweep: { "cell.radiusKm": [1, 2, 3, 4, 5, 6, 7, 8, 9] } });
  assert.equal(await Promise.all([rowsOf(schemes, keys), rowsOf(schemes, keys)]), [cold, cold]);
});

test("runs on many cells share one memory, since address space may be short", async () => {
  const engines = new Set();
  for (let radiusKm = 1; radiusKm <= 20; radiusKm++) {
    const { options } = new BeamEnvironment({ cell: { radiusKm } });
    await withRadio(radioSettings(options), async ({ engine }) => engines.add(engine));
  }
  assert.is(engines.size, 1);
});

test("the estimated length of an episode follows load, link and jams, within a factor of 4", () => {
  for (const options of [
    {},
    { traffic: { arrivalRate: 5000 } },
    { traffic: { arrivalRate: 1e5 } },
    { traffic: { arrivalRate: 20, arrivalSlots: 500 } },
    { cell: { penetrationDb: 200 } },
    { cell: { shadowingDb: 0 } },
    { cell: { fixedShadowingDb: 20 } },
  ]) {
    const environment = new BeamEnvironment(options);
    environment.reset(1);
    const ratio = episodeCost(environment.options).slots / playOut(environment, 0).length;
    assert.ok(ratio > 1 / 4 && ratio < 4, `${JSON.stringify(options)}: ${ratio}`);
  }
});

test("a percentile's interval covers the true one in at least 95% of small runs", async () => {
  const truth = (
    await rowsOf({ A1 }, { replications: 5000, cell: { preambles: 8 }, traffic: { arrivalRate: 100 } })
  ).A1;
  const { mean } = truth.metrics.p90DelaySlots;
  const seeds = Array.from({ length: 200 }, (_, i) => 2 + i);
  const small = { replications: 10, cell: { preambles: 8 }, traffic: { arrivalRate: 100 }, stopBacklog: 10 };
  const { rows } = await run({ model: "beam", ...small, schemes: { A1 }, sweep: { seed: seeds } });
  const estimates = rows.map((row) => row.metrics.p90DelaySlots);
  // Four standard errors below 190 of 200. The estimates themselves must often miss, or this would show nothing.
  assert.ok(estimates.filter(({ low, high }) => low <= mean && mean <= high).length >= 178);
  assert.ok(estimates.filter((estimate) => estimate.mean === mean).length < 150);
});

test("what spans several keys, or is too large, is refused by key", async () => {
  for (const [keys, pattern] of [
    [{ traffic: { hotspot: 6 } }, /traffic\.hotspot: is 6.*0 to 5/],
    [{ traffic: { arrivalSlots: 20 }, maxSlots: 10 }, /traffic\.arrivalSlots: is 20/],
    [{ traffic: { arrivalRate: 1e6, arrivalSlots: 11 } }, /traffic\.arrivalRate: gives 11000000 devices/],
    [{ traffic: { arrivalRate: 1e6 }, maxSlots: 1e6 }, /maxSlots: is 1000000.*at most 100000/],
    [{ traffic: { sectorRates: [1], sectors: 3 } }, /traffic\.sectorRates/],
    [{ cell: { radiusKm: 0.01, minDistanceM: 11 } }, /cell\.minDistanceM: is 11/],
    [
      { schemes: { a: { type: "fixed", edgesDeg: [0, 0] } } },
      /schemes\.a\.edgesDeg: is \[0,0\]: edges must rise/,
    ],
  ]) {
    await assertRefused(() => rowsOf(undefined, keys), pattern);
  }
});

test("a long episode can be cancelled between its slots", async () => {
  const signal = AbortSignal.timeout(50);
  const scenario = {
    model: "beam",
    replications: 1,
    traffic: { arrivalRate: 1e6 },
    jam: { successShare: 0 },
  };
  assert.is(await run(scenario, { signal }).catch((error) => error), signal.reason);
});

const extremes = (low, high) =>
  fc.oneof(fc.constantFrom(low, high), fc.double({ min: low, max: high, noNaN: true }));

test("any accepted scenario gives finite metrics, a rising CDF and finite figures", async () => {
  const some = (keys) => fc.record(keys, { requiredKeys: [] });
  const scenarios = fc.record({
    replications: fc.constantFrom(1, 3),
    maxSlots: fc.constantFrom(4, 30),
    stopBacklog: fc.constantFrom(0, 10),
    traffic: some({
      arrivalRate: fc.constantFrom(0, 0.3, 1, 70),
      hotspotRatio: extremes(0, 1e9),
      sectors: fc.constantFrom(1, 2, 7, 64),
      hotspot: fc.constant("random"),
      arrivalSlots: fc.constantFrom(1, 4),
      driftDegPerSlot: extremes(-360, 360),
    }),
    cell: some({
      preambles: fc.constantFrom(1, 1024),
      beams: fc.constantFrom(1, 2, 9, 33),
      radiusKm: extremes(0.001, 1000),
      shadowingDb: extremes(0, 20),
      fixedShadowingDb: extremes(0, 20),
      pathLossDb: extremes(0, 300),
      pathLossExponent: extremes(1, 6),
      maxElements: fc.constantFrom(1, 256),
      elementSpacing: extremes(0.05, 0.5),
      arrayGain: fc.boolean(),
      frontToBackDb: extremes(0, 100),
    }),
    receiver: some({
      noiseDbm: extremes(-300, 100),
      sinrDb: extremes(-40, 40),
      anyBeam: fc.boolean(),
      cancellation: fc.boolean(),
    }),
  });
  function checkEstimate(backlog, { slot }) {
    assert.ok(backlog.every((waiting) => waiting >= 0 && waiting < Infinity));
    return slot % 2 === 0 ? A1.edgesDeg : [0];
  }
  const schemes = {
    ...BUILT_IN,
    estimated: { type: "adaptive", sees: "receiver" },
    own: { type: "custom", sees: "receiver", module: checkEstimate },
  };
  const sound = fc.asyncProperty(scenarios, async (keys) => {
    const { scenario, rows } = await run({ model: "beam", ...keys, schemes });
    for (const { metrics, curves } of rows) {
      for (const { mean, reason } of Object.values(metrics))
        assert.ok(mean === null ? reason : mean >= 0 && mean < Infinity);
      const shares = curves.delayCdf?.y ?? [1];
      assert.equal(
        shares,
        shares.toSorted((a, b) => a - b),
      );
      assert.ok(metrics.truncatedShare.mean > 0 ? shares.at(-1) <= 1 : shares.at(-1) === 1);
    }
    for (const { layers } of await beam.figures(scenario, rows)) {
      assert.ok(layers.every(({ x, y }) => x.length === y.length && [...x, ...y].every(Number.isFinite)));
    }
  });
  await fc.assert(sound, { seed: 1, numRuns: 80 });
});

test("figures show the delay CDF, and each different layout once", async () => {
  const schemes = { ...BUILT_IN, A1, best: { ...STATIC, receiver: BOTH } };
  const { scenario, rows } = await run({ model: "beam", replications: 10, schemes });
  const [cdf, ...patterns] = await beam.figures(scenario, rows);
  assert.equal(
    cdf.layers.map((layer) => layer.series),
    Object.keys(schemes),
  );
  const titles = ["static", "random, layout 1", "random, layout 2", "random, layout 3", "adaptive"];
  assert.equal(
    patterns.map(({ title }) => title),
    titles.map((title) => `Beam patterns: ${title}`),
  );
  const beam0 = patterns[0].layers.find((layer) => layer.series === "Beam 0");
  assert.equal([beam0.x[0], beam0.x[90], beam0.x[180]].map(Math.round), [10, 0, -10]);
});

test.run();
