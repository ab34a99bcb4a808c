import { execFileSync, spawnSync } from "node:child_process";
import { join, resolve } from "node:path";
import fc from "fast-check";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { capacity, run, tune } from "../../src/index.ts";
import { formatCapacity } from "../../src/report/capacity.ts";
import { formatTune } from "../../src/report/tune.ts";
import { folderWith } from "../node/support.ts";
import { assertClose, assertRefused } from "../support/assert.ts";
import { toyLog, toyScenario } from "../support/toy.ts";

const upTo = (count) => Array.from({ length: count }, (_, i) => i);
const QUICK = { require: "success>=0.9", minimise: "delay" };
const best = async (scenario, vary, question = QUICK) =>
  (await tune(scenario, { vary, ...question })).rows[0];
const alongX = (count) => ({ "knobs.x": upTo(count) });

test("the best setting of a large grid is found at the edge of a requirement, from a tenth of its replications", async () => {
  const vary = { "knobs.x": upTo(16), "knobs.y": upTo(8), "knobs.z": upTo(13) };
  const centres = fc.tuple(fc.nat(15), fc.nat(7), fc.nat(12), fc.integer({ min: 3, max: 30 }));
  const property = fc.asyncProperty(centres, async ([a, b, c, edge]) => {
    const truth = ({ x, y, z }) => ({
      delay: 100 + (x - a) ** 2 + (y - b) ** 2 + (z - c) ** 2,
      success: Math.min(1, 0.905 + (edge - x - y - z) / 100),
    });
    const all = upTo(16 * 8 * 13).map((i) => truth({ x: i % 16, y: (i >> 4) % 8, z: i >> 7 }));
    const least = Math.min(...all.filter(({ success }) => success > 0.9).map(({ delay }) => delay));
    toyLog.blocks.length = 0;
    const { values } = await best(toyScenario(truth, { noise: 1 }), vary);
    const found = truth({ x: values["knobs.x"], y: values["knobs.y"], z: values["knobs.z"] });
    assert.ok(found.success > 0.9 && found.delay <= 1.01 * least, `${found.delay} for ${least}`);
    assert.ok(toyLog.blocks.reduce((sum, { count }) => sum + count, 0) < (all.length * 20) / 10);
  });
  await fc.assert(property, { seed: 1, numRuns: 12 });
});

// The best of 60 equal settings looks about 2.3 standard errors better than it is. Over 16 seeds, that would be 9.
test("the winner's figure is not flattered by the search", async () => {
  let sum = 0;
  for (const seed of upTo(16)) {
    const scenario = toyScenario(() => ({ delay: 0 }), { noise: 1, seed });
    sum += (await best(scenario, alongX(60))).metrics.delay.mean;
  }
  assertClose(sum / 16, 0, 4 / Math.sqrt(16 * 20));
});

test("a winner that fails on fresh replications gives way to the runner-up, or to none", async () => {
  const failing = (count) =>
    toyScenario(({ x }, { seed }) => ({ delay: x, success: seed === 1 && x < count ? 0.5 : 1 }));
  const second = await best(failing(2), alongX(5));
  assert.equal([second.status, second.values], ["found", { "knobs.x": 2 }]);
  assert.match(second.notes[0], "2 settings that led the search");
  const none = await best(failing(5), alongX(5));
  assert.equal([none.status, none.values, none.set], ["none", null, []]);
});

test("where nothing qualifies, it names the nearest and says whether that was too close to call", async () => {
  const peak = (top) => toyScenario(({ x }) => ({ success: top - Math.abs(x - 333) / 2000 }));
  const result = await tune(peak(0.8), { vary: alongX(1000), ...QUICK });
  assert.equal([result.rows[0].status, result.rows[0].nearest], ["none", { "knobs.x": 333 }]);
  assert.match(formatTune(result), /Nearest[^]*knobs.x +0 +333[^]*No setting tried meets/);
  assert.match((await best(peak(0.9), alongX(1000))).notes[0], "could be shown");
});

test("many settings that are too close to call do not hide one that qualifies", async () => {
  const scenario = toyScenario(({ x }) => ({ delay: x, success: x < 90 ? 0.9 : 0.95 }));
  assert.equal((await best(scenario, alongX(100))).values, { "knobs.x": 90 });
});

test("a present setting that is clearly worse is spared the replications that a close winner needs", async () => {
  // Only the winner's success varies, by so much that 20 replications cannot tell it from 0.9.
  const ask = (present) =>
    tune(
      toyScenario(({ x }) => (x === 0 ? present : { delay: 1, success: 0.91, successSwing: 0.04 })),
      { vary: alongX(2), ...QUICK },
    );
  for (const present of [{ delay: 0, success: 0.5 }, { delay: 2 }]) {
    toyLog.blocks.length = 0;
    const result = await ask(present);
    const fresh = toyLog.blocks.filter(({ seed, knobs }) => seed === 1 && knobs.x === 0);
    assert.is(
      fresh.reduce((sum, { count }) => sum + count, 0),
      20,
    );
    assert.match(formatTune(result), "160 fresh replications (20 for the present setting)");
  }
  const [close] = (await ask({ delay: 2, success: 0.91, successSwing: 0.04 })).rows;
  assert.equal([close.present.replications, close.present.meets], [160, true]);
});

test("refused settings are skipped and counted, also those refused only as they run", async () => {
  const scenario = toyScenario(({ x }) => ({ delay: -x, illegal: x > 7, jams: x === 7 || x === 2 }));
  const { values, settings, notes } = await best(scenario, alongX(10));
  assert.equal([values, settings], [{ "knobs.x": 6 }, { all: 10, tried: 10, refused: 4 }]);
  assert.match(notes[0], "refused 4 of the settings tried. The first: knobs: is illegal");
  await assertRefused(() => best(scenario, "knobs.x=8,9"), /^knobs: is illegal/);
  const sparse = toyScenario(({ x }) => ({ illegal: x !== 0 && x !== 502 }));
  assert.equal((await best(sparse, { "knobs.x": upTo(1000).slice(1) })).values, { "knobs.x": 502 });
});

test("a key that makes no difference keeps its present value", async () => {
  const scenario = toyScenario(({ x }) => ({ delay: -x }), { knobs: { y: 2 } });
  assert.equal((await best(scenario, ["knobs.x=0,1", "knobs.y=[0, 1, 2, 3]"])).values, {
    "knobs.x": 1,
    "knobs.y": 2,
  });
  assert.match((await best(scenario, "knobs.y=1,2,3")).notes[0], "make no difference");
});

test("each setting is trained once, on the scenario's own seed", async () => {
  toyLog.trainings.length = toyLog.blocks.length = 0;
  await best(
    toyScenario(() => ({}), { noise: 1, knobs: { x: -1 }, schemes: { one: { trains: true } } }),
    alongX(6),
  );
  assert.equal(
    toyLog.trainings.map(({ seed, x }) => [seed, x]),
    [...upTo(6), -1].map((x) => [1, x]),
  );
  assert.ok(toyLog.blocks.length > 18);
  for (const { knobs, prepared } of toyLog.blocks) assert.equal(prepared, [knobs]);
});

test("a scheme that overrides a varied key has its own key varied, and an unused key is left alone", async () => {
  const schemes = { plain: {}, own: { knobs: { x: 1 } }, deaf: {} };
  const facts = (path) => ({ unused: path === "schemes.deaf.knobs.x" });
  const scenario = toyScenario(({ x }) => ({ delay: -x, success: x <= 3 ? 1 : 0 }), { schemes, facts });
  const { rows } = await tune(scenario, { vary: alongX(6), ...QUICK });
  assert.equal(
    rows.map(({ status, values, present }) => [status, values, present.values]),
    [
      ["found", { "knobs.x": 3 }, { "knobs.x": 0 }],
      ["found", { "schemes.own.knobs.x": 3 }, { "schemes.own.knobs.x": 1 }],
      ["unused", null, {}],
    ],
  );
  const found = await capacity(scenario, { vary: "knobs.x", require: QUICK.require, min: 0, max: 8 });
  assert.equal(found.rows.map(({ scheme, capacity }) => [scheme, capacity]).slice(0, 2), [
    ["plain", 3],
    ["own", 3],
  ]);
  assert.match(found.rows[1].notes[0], "its own schemes.own.knobs.x was varied");
  await assertRefused(() => best({ ...scenario, schemes: { deaf: {} } }, alongX(6)), /can have no effect/);
});

test("one level of a key can be varied where the scenario gives one value for all", async () => {
  const listOf = (levels) => (Array.isArray(levels) ? levels : [levels, levels]);
  const facts = (path, { levels }) =>
    path === "levels"
      ? { value: listOf(levels) }
      : { value: listOf(levels)[1], standard: { name: "L", values: [2, 4, 8] } };
  const scenario = toyScenario((_, { levels }) => ({ delay: listOf(levels)[0] - listOf(levels)[1] }), {
    levels: 4,
    facts,
  });
  const { metrics, present, set } = await best(scenario, "levels.1");
  assert.equal(
    [metrics.delay.mean, present.values, set],
    [-4, { "levels.1": 4 }, ["levels=[4,4]", "levels.1=8"]],
  );
});

test("it maximises in any spelling, takes a part's metrics, and answers for each case", async () => {
  const scenario = toyScenario(({ x, y }) => ({ delay: x, phones: x <= y ? 1 : 0 }), {
    cases: "name,knobs.y\na,2\nb 1,4\n",
  });
  const [metric, require] = ["smart-phones.delay", "smart-phones.success>=0.5"];
  for (const goal of [{ maximise: metric }, { maximize: metric }, { minimize: metric, maximise: true }]) {
    const shares = [];
    const { rows } = await tune(scenario, {
      vary: alongX(6),
      require,
      ...goal,
      onProgress: ({ share }) => shares.push(share),
    });
    assert.equal(
      rows.map(({ set }) => set),
      [
        ["case=a", "knobs.x=2"],
        ['case="b 1"', "knobs.x=4"],
      ],
    );
    assert.equal([shares, shares.at(-1)], [shares.toSorted((a, b) => a - b), 1]);
  }
});

const BURST = {
  model: "rach",
  replications: 8,
  traffic: { devices: 600, shape: "burst" },
  schemes: { plain: {}, "it's $HOME": { barring: { type: "fixed" } } },
};
const FACTOR = "schemes.it's $HOME.barring.factor";

test("the command prints the standard's names, and a command that gives its figures on any number of workers", () => {
  const cwd = folderWith({ "a study.json": BURST });
  const cli = resolve("build/cli/rachlab.js");
  const args = [
    "tune",
    join(".", "a study.json"),
    "--set",
    "seed=5",
    "--vary",
    FACTOR,
    "--vary",
    "rach.backoffMs=20,960",
  ];
  const ask = (...more) =>
    spawnSync(
      process.execPath,
      [cli, ...args, "--require", "successProbability>=99%", "--minimize", "meanDelayMs", ...more],
      { cwd, encoding: "utf8" },
    ).stdout;
  const json = ask("--json", "--workers", "1");
  assert.is(ask("--json", "--workers", "3"), json);
  const [{ values, metrics, command, present }, other] = JSON.parse(json).rows;
  assert.equal(
    [values, present.values[FACTOR], other],
    [{ [FACTOR]: 1, "rach.backoffMs": 960 }, 0.5, undefined],
  );

  const script = `rachlab() { "$NODE" "$CLI" "$@"; }; ${command} --json`;
  const env = { NODE: process.execPath, CLI: cli };
  const { rows } = JSON.parse(execFileSync("/bin/sh", ["-c", script], { cwd, env }).toString());
  assert.equal(rows.find(({ scheme }) => scheme !== "plain").metrics, metrics);
  assert.match(
    ask(),
    /ac-BarringFactor .* 0\.5 +1\n[^]*Mean delay[^]*rachlab run 'a study.json'[^]*means no barring/,
  );
});

test("it works for the beam and C-RAN models", async () => {
  const beam = { model: "beam", replications: 40, schemes: { static: { type: "static" } } };
  const { values, metrics } = await best(beam, ["cell.preambles=8,48", "receiver.cancellation"], {
    minimise: "meanDelaySlots",
  });
  assert.equal(values, { "cell.preambles": 48, "receiver.cancellation": true });
  assert.equal(metrics, (await run({ ...beam, cases: [{ name: "best", ...values }] })).rows[0].metrics);

  const cran = {
    model: "cran",
    replications: 4,
    frames: 1,
    network: { sites: 9, sideM: 95 },
    access: { activeDevices: 40 },
  };
  const { rows } = await tune(cran, { vary: "access.pilotSlots=2,100", maximise: "detectionRate" });
  assert.ok(
    rows.length > 1 &&
      rows.every((row) => row.values["access.pilotSlots"] === 100 && !("auc" in row.metrics)),
  );
});

test("a question that cannot be answered is refused with the reason", async () => {
  const question = { vary: "rach.backoffMs", require: "successProbability>=0.9", minimise: "meanDelayMs" };
  for (const [change, message] of [
    [{ require: [] }, /--minimise: meanDelayMs counts only the devices that get through/],
    [{ minimise: undefined }, /give one metric/],
    [{ maximise: "onTimeShare" }, /give one metric/],
    [{ minimise: "delay" }, /unknown metric/],
    [{ vary: [] }, /must name from 1 to 8/],
    [{ vary: "rach.backoffMs=" }, /must be PATH or PATH=LIST/],
    [{ vary: "rach.backoffMs=[]" }, /must have a list/],
    [{ vary: "traffic.devices=5,000" }, /thousands separator/],
    [{ vary: "traffic.devices" }, /no standard values, so list/],
    [{ vary: "schemes.plain.barring.type" }, /no standard values, so list/],
    [{ vary: "rach.backof" }, /Did you mean "backoffMs"/],
    [{ vary: "rach.backof=1,2" }, /Did you mean "backoffMs"/],
    [{ vary: ["rach.backoffMs", "rach.backoffMs=1"] }, /varied too/],
    [{ vary: "traffic.file=a.csv" }, /names a file/],
    [{ vary: "seed=1,2" }, /cannot be varied/],
    [{ vary: "schemes.plan.beams=1" }, /Did you mean "plain"/],
  ] as const)
    await assertRefused(() => tune(BURST, { ...question, ...change }), message);
});

test("aborting stops the search", async () => {
  const stop = new AbortController();
  const options = { ...QUICK, vary: alongX(50), signal: stop.signal, onProgress: () => stop.abort() };
  assert.is(
    (
      await tune(
        toyScenario(() => ({})),
        options,
      ).catch((thrown) => thrown)
    ).name,
    "AbortError",
  );
});

test("capacity steps through the standard's values, and takes others only where the range has none", async () => {
  const facts = () => ({ standard: { name: "Knob", values: [1, 2, 4, 8, 16] } });
  const scenario = toyScenario(({ x }) => ({ success: x <= 7 ? 1 : 0, illegal: x === 16 }), { facts });
  const ask = (range) => capacity(scenario, { vary: "knobs.x", require: QUICK.require, ...range });
  assert.match(formatCapacity(await ask({})), /standard's values of Knob from 1 to 8[^]*one +4 /);
  assert.match(formatCapacity(await ask({ max: 3 })), /2 \(all qualify\)[^]*--max searches higher/);
  assert.match(formatCapacity(await ask({ min: 5, max: 7.5 })), /one +7 [^]*standard allows/);
  const [{ capacity: factor }] = (
    await capacity(BURST, { vary: FACTOR, require: "successProbability>=0.99" })
  ).rows;
  assert.ok([0.6, 0.7, 0.75, 0.8].includes(factor), String(factor));
});

test.run();
