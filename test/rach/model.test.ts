import fc from "fast-check";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { rach } from "../../src/rach/model.ts";
import { run } from "../../src/study/run.ts";
import { assertClose, assertEstimate, assertRefused } from "../support/assert.ts";
import { FLAWLESS, metricsOf, rowOf } from "./support.ts";

const custom = (module) => ({ barring: { type: "custom", module } });
const small = { replications: 3, traffic: { devices: 2000, periodS: 0.5 } };
const FATES = [
  "successProbability",
  "congestionLossShare",
  "coverageLossShare",
  "errorLossShare",
  "waitingShare",
];

const oneOf = (...values) => fc.constantFrom(...values);
const some = (keys) => fc.record(keys, { requiredKeys: [], noNullPrototype: true });
const load = oneOf("auto", 0.01, 1, 35, 1e6);

const scenarios = fc.record({
  model: fc.constant("rach"),
  seed: fc.nat(),
  replications: fc.integer({ min: 1, max: 3 }),
  cutoffS: oneOf(0, 0.05, 30),
  connectedShare: oneOf(0.001, 0.5, 1),
  traffic: fc.record({
    devices: oneOf(0, 1, 3, 4, 5, 31, 32, 63, 700),
    shape: oneOf("beta", "uniform", "burst"),
    periodS: oneOf("auto", 0, 0.001, 1, 1e8),
    alpha: oneOf(1, 3, 100),
    beta: oneOf(1, 4, 100),
    sectorShares: oneOf([1], [0, 0, 1], [20, 1, 1, 1, 1, 1]),
  }),
  rach: some({
    occasionMs: oneOf(1, 7, 10_240),
    preambles: oneOf(1, 2, 5, 1024),
    maxTransmissions: oneOf(1, 2, 200),
    detectionExponent: oneOf(0, 0.01, 100),
    backoffMs: oneOf(0, 1, 960, 600_000),
    responseDelayMs: oneOf(0, 1000),
    responseWindowMs: oneOf(1, 1000),
    grantsPerResponse: oneOf(1, 1024),
    msg3DelayMs: oneOf(0, 1000),
    msg4DelayMs: oneOf(0, 1000),
    repeatProbability: oneOf(0, 1e-300, 0.9, 1),
    harqTransmissions: oneOf(1, 32),
    contentionTimerMs: oneOf(1, 10_240),
  }),
  cell: some({ radiusKm: oneOf(0.001, 1000), shadowingDb: oneOf(8, 20), penetrationDb: oneOf(20, 200) }),
  receiver: some({ anyBeam: fc.boolean(), cancellation: fc.boolean(), sinrDb: oneOf(-40, 40) }),
  planner: some({ beams: oneOf(1, 3), replanTransmissions: oneOf(1, 50) }),
  schemes: fc.record({
    scheme: some({
      lateCollisions: fc.boolean(),
      beams: oneOf(1, 2, 6, 13, [-30, 0, 30], "adaptive"),
      barring: fc.oneof(
        fc.record({
          type: oneOf("fixed"),
          factor: oneOf(0.01, 0.5, 1),
          timeS: oneOf(0, 4, 512),
          spread: oneOf(0, 1),
        }),
        fc.record({ type: oneOf("ideal"), load }),
        fc.record({ type: oneOf("estimated"), load, gain: oneOf(0.001, 1), overloadCut: oneOf(0.001, 1) }),
      ),
    }),
  }),
});

test("any scenario ends with finite results, and every device is accounted for", async () => {
  const property = fc.asyncProperty(scenarios, async (scenario) => {
    const [{ metrics, curves }] = (await run(scenario)).rows;
    assert.equal(
      Object.keys(metrics),
      Object.keys(rach.metrics).filter((name) => !/movedUp|deviceShare/.test(name)),
    );
    for (const { mean, reason } of Object.values(metrics)) assert.ok(Number.isFinite(mean) || reason);
    assert.ok(Object.values(curves).map(Object.values).flat(2).every(Number.isFinite));
    const { devices } = scenario.traffic;
    if (devices === 0) return assert.is(metrics.successProbability.reason, "there are no devices");
    assertClose(
      FATES.reduce((sum, name) => sum + metrics[name].mean, 0),
      1,
      1e-9,
      "the fates of the devices",
    );
    // Devices out of coverage may still be trying too.
    const [backlog, waiting] = [curves.backlog.y.at(-1) / devices, metrics.waitingShare.mean];
    assert.ok(
      backlog > waiting - 1e-9 && backlog < waiting + metrics.coverageLossShare.mean + 1e-9,
      "the last backlog",
    );
    if (curves.delayCdf) assert.is(curves.delayCdf.y.at(-1), 1);
  });
  await fc.assert(property, { seed: 1, numRuns: 400 });
});

test("a scheme's row depends on neither the other schemes nor earlier runs, and the saved scenario repeats it", async () => {
  const scheme = { beams: "adaptive", barring: { type: "estimated" } };
  const alone = await rowOf(scheme, small);
  const result = await run({ model: "rach", ...small, schemes: { scheme, other: { beams: 3 } } });
  assert.equal(result.rows[0], alone);
  assert.equal((await run(JSON.parse(JSON.stringify(result.scenario)))).rows, result.rows);
});

test("a replication does not depend on those run before it in its block", async () => {
  const context = { tick: async () => {} };
  for (const barring of [{ type: "fixed" }, { type: "estimated" }]) {
    // The cutoff leaves devices behind, in the calendar and in the barring pool.
    const given = { model: "rach", ...small, cutoffS: 0.1, schemes: { a: { beams: "adaptive", barring } } };
    const delays = async (first, count) =>
      (await rach.simulate(rach.schema.parse(given), { first, count }, {}, context))[0][0].values.meanDelayMs;
    assert.is((await delays(0, 3))[2], (await delays(2, 1))[0]);
  }
});

test("a rule that bars nobody gives the plain row, and sees every occasion with fresh memory", async () => {
  const times = [];
  const rule = ({ timeMs, memory }) => {
    memory.calls = (memory.calls ?? 0) + 1;
    times.push(timeMs / memory.calls);
    return 1;
  };
  const [ruled, plain] = [await rowOf(custom(rule), small), await rowOf({}, small)];
  assert.equal([ruled.metrics, ruled.curves], [plain.metrics, plain.curves]);
  assert.match(ruled.notes.at(-1), "signalling that no standard has");
  assert.equal([...new Set(times)], [5]);
});

test("a rule that would only repeat itself is spared the silence, which changes no result", async () => {
  const day = { replications: 1, traffic: { file: [...Array(300).fill(0), 40, 40, 90] } };
  const calls = [0, 0];
  const [plain, timed] = [0, 1].map((i) => (seen) => {
    calls[i] += i ? Math.sign(seen.timeMs) : 1;
    return Math.min(1, seen.passProbability * (seen.idle > 30 ? 1.01 : 0.5));
  });
  assert.equal(await rowOf(custom(plain), day), await rowOf(custom(timed), day));
  assert.ok(calls[1] > 18_000 && calls[0] < calls[1] / 10, String(calls));
});

test("a rule's own random numbers repeat with the seed", async () => {
  const rule = ({ random }) => random.uniform();
  assert.equal(await rowOf(custom(rule), small), await rowOf(custom(rule), small));
});

test("a rule that returns no probability is refused by name", async () => {
  for (const answer of [NaN, -0.1, 2, undefined, "0.5", Promise.resolve(1)]) {
    await assertRefused(
      () =>
        rowOf(
          custom(() => answer),
          small,
        ),
      /^schemes\.scheme\.barring\.module: returned .* at 5 ms/,
    );
  }
});

test("a rule that bars everyone ends at the cutoff, and the row says so", async () => {
  const { metrics, notes } = await rowOf(
    custom(() => 0),
    { ...small, cutoffS: 10 },
  );
  assert.is(metrics.waitingShare.mean, 1);
  assert.is(metrics.meanDelayMs.mean, null);
  assert.match(notes.join(), /still waiting 10 s/);
});

test("radio keys change nothing without beams, and the row says so", async () => {
  const [plain, indoors] = [
    await rowOf({}, small),
    await rowOf({}, { ...small, cell: { penetrationDb: 40 } }),
  ];
  assert.equal(indoors.metrics, plain.metrics);
  assert.match(indoors.notes.join(), /has no radio/);
  assert.not.match(plain.notes.join(), /has no radio/);
  assert.match(plain.notes.join(), /LTE/);
});

test("the time to connect is null if any replication falls short", async () => {
  const scenario = { traffic: { devices: 1 }, rach: { maxTransmissions: 1 } };
  const { timeToConnectS } = await metricsOf({}, scenario);
  assert.is(timeToConnectS.mean, null);
  assert.match(timeToConnectS.reason, /fewer than 99% .* in some replications/);
});

test("in a burst, the time to connect a share is that percentile of the delay", async () => {
  for (const [connectedShare, name] of [
    [0.1, "p10DelayMs"],
    [0.5, "p50DelayMs"],
    [0.99, "p99DelayMs"],
  ]) {
    const scenario = {
      replications: 1,
      connectedShare,
      traffic: { devices: 300, shape: "burst" },
      rach: { maxTransmissions: 200 },
    };
    const metrics = await metricsOf({}, scenario);
    assertClose(1000 * metrics.timeToConnectS.mean, 5 + metrics[name].mean, 1e-9);
  }
});

test("equal beams are the same as their edges, and adaptive beams beat them on a hot sector", async () => {
  const hot = { replications: 4, traffic: { sectorShares: [100, 1, 1, 1, 1, 1] } };
  const equal = await metricsOf({ beams: 6 }, hot);
  assert.equal(await metricsOf({ beams: [-30, 30, 90, 150, 210, 270] }, hot), equal);
  const adaptive = await metricsOf({ beams: "adaptive" }, hot);
  assert.ok(adaptive.successProbability.low > equal.successProbability.high + 0.2);
});

test("estimated barring nearly matches ideal barring, also with few preambles", async () => {
  for (const preambles of [2, 8, 200]) {
    const scenario = { replications: 4, traffic: { devices: 5000, periodS: 2 }, rach: { preambles } };
    const [ideal, estimated] = await Promise.all(
      ["ideal", "estimated"].map((type) => metricsOf({ barring: { type } }, scenario)),
    );
    assertClose(estimated.successProbability.mean, ideal.successProbability.mean, 0.005);
    assert.ok(estimated.meanDelayMs.mean < 1.05 * ideal.meanDelayMs.mean);
  }
});

test("times from a file count from the earliest, in any order, over years", async () => {
  const file = [1e9 + 9e7, 1e9 + 0.015, 1e9, 1e9 + 0.0151];
  const scenario = { traffic: { file }, rach: { ...FLAWLESS, preambles: 1 }, connectedShare: 0.5 };
  const { metrics, used } = await rowOf({}, scenario);
  assertEstimate(metrics.meanDelayMs, 15);
  assertClose(metrics.timeToConnectS.mean, 0.03, 1e-12);
  assert.equal([used["traffic.devices"], used["traffic.periodS"]], [4, 9e7]);
});

test("what cannot be run is refused at once", async () => {
  await assertRefused(() => rowOf({}, { traffic: { sectorShares: [0, 0] } }), /^traffic\.sectorShares/);
  await assertRefused(() => rowOf({}, { traffic: { file: [0, 2e8] } }), /^traffic\.file: spans/);
  await assertRefused(() => rowOf({}, { traffic: { file: [0], devices: 5 } }), /give one of the two/);
  await assertRefused(
    () =>
      rowOf(
        custom(() => 1),
        { traffic: { periodS: 1e8 } },
      ),
    /would be called at/,
  );
});

test("the timeline has as many bins as the devices can fill", async () => {
  const binsOf = async (devices) =>
    (await rowOf({}, { replications: 2, traffic: { devices } })).curves.backlog.x.length;
  assert.ok((await binsOf(1000)) <= 21);
  assert.ok((await binsOf(30_000)) >= 110);
});

test("the timeline resolves a burst, however far from it a lone device lies", async () => {
  const burst = Array.from({ length: 3000 }, (_, i) => i / 300);
  for (const [lone, startS] of [
    [3600, 0],
    [-3600, 3600],
  ]) {
    const { curves } = await rowOf({}, { traffic: { file: [...burst, lone] } });
    const { x, y } = curves.activationsPerS;
    const busy = x.filter((_, i) => y[i] > 200 && y[i] < 400);
    assert.ok(
      busy.length > 100 && busy[0] < startS + 0.3 && busy.at(-1) < startS + 10.1,
      `${busy.length} from ${busy[0]}`,
    );
    assert.ok(x.length < 400 && Math.max(...curves.backlog.y) > 5);
  }
});

test("a sharp burst keeps its activations in the figure, on a logarithmic axis", async () => {
  const { scenario, rows } = await run({ model: "rach", replications: 2, traffic: { shape: "burst" } });
  const { y, layers } = (await rach.figures(scenario, rows)).find(({ id }) => id === "timeline");
  assert.ok(y.log);
  assert.equal([layers[0].style, layers[0].y[0]], ["activations", 30_000 / 0.005]);
});

test("the share of transmissions that collide is not diluted by an idle tail", async () => {
  const { collidedShare, collisionProbability } = await metricsOf(
    { barring: { type: "fixed" } },
    { replications: 2, traffic: { shape: "burst" } },
  );
  assert.ok(collidedShare.mean > 0.8 && collisionProbability.mean < 0.03);
  const once = {
    replications: 2000,
    traffic: { devices: 20, shape: "burst" },
    rach: { maxTransmissions: 1 },
  };
  assertEstimate((await metricsOf({}, once)).collidedShare, 1 - (1 - 1 / 54) ** 19);
});

test("while devices still wait at the cutoff, no mean is given that would follow it", async () => {
  const metricsAt = (cutoffS) =>
    metricsOf({ barring: { type: "fixed" } }, { cutoffS, traffic: { devices: 2000, periodS: 1 } });
  const [cut, whole] = [await metricsAt(20), await metricsAt(1000)];
  assert.equal([cut.meanDelayMs.mean, cut.p99DelayMs.mean], [null, null]);
  assertEstimate(cut.p90DelayMs, whole.p90DelayMs.mean, (whole.p90DelayMs.high - whole.p90DelayMs.low) / 4);
});

test("the figures hold a curve for each scheme, and none where there are no devices", async () => {
  const figuresOf = async (devices) => {
    const { scenario, rows } = await run({ model: "rach", replications: 2, traffic: { devices } });
    return rach.figures(scenario, rows);
  };
  const figures = await figuresOf(500);
  assert.equal(
    figures.map(({ id, layers }) => [id, layers.length]),
    [
      ["connected", 4],
      ["timeline", 5],
      ["backlog", 4],
      ["delay-cdf", 4],
      ["transmissions", 4],
    ],
  );
  assert.equal(await figuresOf(0), []);
});

test.run();
