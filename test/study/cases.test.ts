import { readFileSync, readdirSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { capacity } from "../../src/capacity/capacity.ts";
import { loadScenario, runStudy } from "../../src/node/index.ts";
import { figuresOf } from "../../src/report/figures.ts";
import { planStudy, run } from "../../src/study/run.ts";
import { cli, folderWith, gatedStudy, start } from "../node/support.ts";
import { assertRefused } from "../support/assert.ts";
import { toyLog, toyScenario } from "../support/toy.ts";

const SMALL = { model: "rach", replications: 2, traffic: { devices: 50 }, schemes: { plain: {} } };
const withTable = (cases, rest = {}) => ({ ...SMALL, cases, ...rest });
const listOf = async (cases, rest) => (await planStudy(withTable(cases, rest))).scenario.cases;
const metricsOf = ({ rows }) => rows.map(({ metrics }) => metrics);

test("cases of a network that names no schemes run as it is, also from their saved scenario", async () => {
  const cell = { schemes: undefined, network: { standard: "nbiot" }, traffic: { devices: 5 } };
  for (const column of ["cell.penetrationDb", "schemes.plain.rach.backoffMs"]) {
    const result = await run(JSON.parse(JSON.stringify(withTable(`name,${column}\nA,0\nB,\n`, cell))));
    assert.equal(Object.keys(result.scenario.schemes), ["plain"]);
    assert.equal(metricsOf(await run(result.scenario)), metricsOf(result));
  }
});

test("a spreadsheet's error, and a number that may be grouped, are refused", async () => {
  await assertRefused(() => listOf("name,traffic.devices\nA,#N/A\n"), /line 2.*spreadsheet's error/);
  await assertRefused(() => listOf("name;traffic.periodS\nA;1.800\nB;600\n"), /thousands separator/);
  assert.is((await listOf("name;traffic.periodS\nA;1.800\nB;0.5\n"))[0]["traffic.periodS"], 1.8);
  assert.is((await listOf("name;traffic.periodS\nA;1,800\nB;600\n"))[0]["traffic.periodS"], 1.8);
});

test("capacity refuses a key that has no effect", async () => {
  const burst = { ...SMALL, traffic: { devices: 50, shape: "burst" } };
  const question = { vary: "traffic.periodS", require: "successProbability>=0.9" };
  await assertRefused(() => capacity(burst, question), /no effect.*uniform/);
});

test("each case gives the rows of its own scenario, at every point of the sweep", async () => {
  const cases = "name,traffic.devices,rach.preambles\nnorth,200,\nsouth,,8\n";
  const { rows } = await run(withTable(cases, { sweep: { seed: [1, 2] } }));
  const alone = [{ traffic: { devices: 200 } }, { rach: { preambles: 8 } }];
  for (const [i, { point, metrics }] of rows.entries()) {
    const seed = 1 + (i % 2);
    assert.equal(point, { case: i < 2 ? "north" : "south", seed });
    assert.equal([metrics], metricsOf(await run({ ...SMALL, ...alone[i >> 1], seed })));
  }
  assert.is(rows.length, 4);
});

test("a cell holds a number, a word, a flag, a list or a group, however a spreadsheet saved it", async () => {
  const expected = [
    { name: "007", "traffic.alpha": 2.5, "traffic.shape": "burst", "schemes.plain.lateCollisions": true },
    { name: "b", "traffic.sectorShares": [1, 2.5], "schemes.plain.barring": { type: "fixed" } },
  ];
  const header =
    "name,traffic.alpha,traffic.shape,schemes.plain.lateCollisions,traffic.sectorShares,schemes.plain.barring";
  const clean = `${header}\n007,2.5,burst,true,,\nb,,,,"[1, 2.5]",{type: fixed}\n`;
  const saved = `\uFEFFMy cells\r\n\r\n${header.toUpperCase().replaceAll(",", ";")};;# notes\r\n007;2,5; Burst;TRUE;NA;;;by the sea\r\n;;;\r\nb;-;;;[1, 2.5];{type: fixed}\r\n`;
  assert.equal(await listOf(clean), expected);
  assert.equal(await listOf(saved), expected);
  assert.equal(await listOf("name,schemes.plain.barring.type\na,None\n"), [
    { name: "a", "schemes.plain.barring.type": "none" },
  ]);
});

test("a fault names its case and line, unless the scenario has it without any case", async () => {
  for (const [cases, message, rest] of [
    ["name,traffic.devices\na,5\n\nb,-1\n", /^case "b" \(line 4\): traffic\.devices: is -1/],
    [
      "name,traffic.device\na,5\n",
      /^case "a" \(line 2\): traffic\.device: unknown key. Did you mean "devices"/,
    ],
    ["name,region\na,north\n", /the column "region" is no key/],
    ["name,seed\na,1\nTotal,1\n", /line 3: name is "Total", but that looks like the foot/],
    ["name,traffic.devices\na,null\n", /traffic\.devices: is "null"/],
    [
      "name,traffic.devices\na,30.000\n",
      /line 2: traffic\.devices is "30.000", but seems to have a thousands/,
    ],
    ['name,traffic.sectorShares\na,"[1, 2"\n', /line 2: traffic\.sectorShares/],
    ["name,seed\na,1\na,2\n", /^case "a" \(line 3\): has the same name as case "a" \(line 2\)/],
    ["name,seed\n,1\n", /line 2 has no name/],
    ["cell,seed\na,1\n", /needs a column named name/],
    ["name,seed\n", /has no cases/],
    ["name,seed,Seed\na,1,2\n", /two columns are named "seed"/],
    ["name,model\na,beam\n", /model: cannot differ between cases/],
    [
      "name,traffic.devices,traffic.file\na,5,\nb,5,[0]\n",
      /^case "b".*traffic\.devices: would be undone by traffic\.file/,
    ],
    ["name,seed\na,1\n", /seed: would be undone by the sweep of seed/, { sweep: { seed: [1] } }],
    ["name,seed\na,1\n", /^deadline: unknown key/, { deadline: 1 }],
    ["name,seed\na,1\n", /no case is named "b"/, { case: "b" }],
    ["cells.csv", /names the file "cells.csv", but no files are read here/],
    [[], /must name a CSV file, or be a list/],
  ])
    await assertRefused(() => planStudy(withTable(cases, rest)), message);
  const jams = toyScenario(({ x }) => ({ jams: x === 2 }), { cases: "name,knobs.x\na,1\nb,2\n" });
  await assertRefused(() => run(jams), /^case "b" \(line 3\): knobs: jammed/);
});

test("a saved scenario gives every case the same keys again, and saves as itself", async () => {
  const cells = {
    "traffic.devices": [7, 50],
    "traffic.sectorShares.1": [3],
    "traffic.file": [[0, 1]],
    "schemes.acb.barring": [{ type: "none" }, { type: "ideal" }],
    "schemes.plain.barring.type": ["fixed", "estimated"],
    "schemes.adaptive.barring.gain": [0.5],
    "schemes.beams.receiver.sinrDb": [3],
  };
  const entries = Object.entries(cells).map(([path, values]) => [path, fc.constantFrom(...values)]);
  const oneCase = fc
    .record(Object.fromEntries(entries), { requiredKeys: [], noNullPrototype: true })
    .filter((values) => !(values["traffic.devices"] && values["traffic.file"]));
  const traffic = fc.constantFrom({}, { devices: 9, sectorShares: [5, 6] }, { file: [2, 4] });
  const property = fc.asyncProperty(
    fc.array(oneCase, { minLength: 1, maxLength: 3 }),
    traffic,
    async (some, traffic) => {
      const cases = some.map((values, i) => ({ name: `c${i}`, ...values }));
      const first = await planStudy({ model: "rach", traffic, cases });
      const again = await planStudy(JSON.parse(JSON.stringify(first.scenario)));
      for (const point of cases.keys())
        assert.equal(again.study.scenarioAt(point), first.study.scenarioAt(point));
      assert.is(JSON.stringify(again.scenario), JSON.stringify(first.scenario));
      assert.is(first.scenario.planner.beams, 6);
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 200 });
});

test("files are found beside the table, and a saved result holds them", async () => {
  const folder = folderWith({
    "study.json": withTable("data/cells.csv"),
    "data/cells.csv": "name,traffic.file,traffic.timeUnit\na,logs/a.csv,s\nb,logs/a.csv,ms\nc,,\n",
    "data/logs/a.csv": "time\n0\n1001\n2503\n",
  });
  const result = await runStudy(join(folder, "study.json"), { out: join(folder, "out") });
  assert.equal(
    result.scenario.cases.map((one) => one["traffic.file"]?.timesS.at(-1)),
    [2503, 2.503, undefined],
  );
  rmSync(join(folder, "data/logs"), { recursive: true });
  await assertRefused(
    () => runStudy(join(folder, "study.json")),
    /^case "a" \(line 2\): .*a\.csv: no such file/,
  );
  renameSync(join(folder, "data"), join(folder, "gone"));
  assert.equal((await runStudy(join(folder, "out/result.json"))).rows, result.rows);
});

test("--set holds in every case, and `case` picks some", async () => {
  const scenario = withTable(
    "name,traffic.devices,traffic.sectorShares,schemes.b.beams\n1,5,[1],2\n2,6,[2],3\n",
  );
  const casesWith = async (...settings) => (await planStudy(await loadScenario(scenario, settings))).study;
  const set = await casesWith("traffic.devices=9", "traffic.sectorShares=[1, 1]", "schemes.b=null", "case=2");
  const { traffic, schemes } = set.scenarioAt(0);
  assert.equal(
    [set.points, set.valuesAt(0), traffic.devices, traffic.sectorShares, Object.keys(schemes)],
    [1, { case: "2" }, 9, [1, 1], ["plain"]],
  );
  const inner = (await casesWith("traffic={shape: burst}", "traffic.sectorShares.0=8")).scenarioAt(1).traffic;
  assert.equal([inner.devices, inner.shape, inner.sectorShares], [6, "burst", [8]]);
});

const manyCases = (count, path, valueOf) =>
  Array.from({ length: count }, (_, i) => ({ name: `c${i}`, [path]: valueOf(i) }));

test("of many cases only the worst have curves, and the model is told", async () => {
  const scenario = toyScenario(({ x }) => ({ success: x }), {
    cases: manyCases(101, "knobs.x", (i) => Math.abs(i - 50.25) / 100),
  });
  const drawn = ({ rows }) => rows.filter(({ curves }) => curves).map(({ point }) => point.case);
  toyLog.blocks.length = 0;
  assert.equal(drawn(await run(scenario, { require: "success>=0.4" })), ["c50", "c51", "c49", "c52"]);
  assert.equal([toyLog.blocks.length, toyLog.blocks.filter(({ curves }) => curves).length], [105, 4]);
  assert.equal(drawn(await run(scenario)), ["c0", "c1", "c2", "c3"]);
  assert.is(drawn(await run({ ...scenario, cases: scenario.cases.slice(1) })).length, 100);
  const sweep = { "knobs.y": Array.from({ length: 200 }, (_, i) => i) };
  assert.is(drawn(await run({ ...scenario, cases: null, sweep })).length, 200);
});

test("the figures of many cases are those of the worst, and workers give the same rows", async () => {
  const scenario = withTable(
    manyCases(120, "traffic.devices", (i) => (i === 70 ? 3000 : 20 + i)),
    { traffic: { shape: "burst" } },
  );
  const require = "successProbability>=0.9";
  const result = await runStudy(scenario, { require, workers: 2 });
  assert.is(JSON.stringify(result), JSON.stringify(await run(scenario, { require })));
  const [alone] = (await run({ ...scenario, case: "c70" })).rows;
  assert.equal([result.rows[0].metrics, result.rows[0].curves], [alone.metrics, alone.curves]);
  const figures = await figuresOf(result);
  assert.match(figures.find(({ id }) => id.startsWith("point-")).title, "Case c70");
  assert.match(figures[0].caption, "The worst 12 of 120 cases");
});

test("a study of cases resumes after Ctrl-C", async () => {
  const study = gatedStudy();
  const { sweep } = JSON.parse(readFileSync(join(study.folder, "study.json"), "utf8"));
  const cases = manyCases(6, "cell.preambles", (i) => sweep["cell.preambles"][i]);
  const args = ["study.json", "--set", "sweep=null", "--set", `cases=${JSON.stringify(cases)}`, "--json"];
  const running = start(study.folder, [...args, "--out", "out", "--workers", "1"]);
  await study.held("out", 3);
  running.child.kill("SIGINT");
  await running.done;
  study.open();
  const resumed = await cli(study.folder, [...args, "--out", "out"]);
  assert.not.match(study.visits(), /[23]/);
  assert.is(resumed.stdout, (await cli(study.folder, args)).stdout);
  assert.is(JSON.parse(resumed.stdout).rows.length, 6);
  assert.ok(readdirSync(join(study.folder, "out")).includes("report.html"));
});

test("capacity answers for each case", async () => {
  const scenario = toyScenario(({ x, y }) => ({ success: x <= y ? 1 : 0, jams: y === 7 }), {
    cases: "name,knobs.y,knobs.x\nsmall,20,5\nlarge,60,\n",
  });
  const question = { vary: "knobs.x", require: "success>=0.5", min: 0, max: 100 };
  assert.equal(
    (await capacity(scenario, question)).rows.map(({ point, capacity }) => [point.case, capacity]),
    [
      ["small", 20],
      ["large", 60],
    ],
  );
  await assertRefused(
    () => capacity({ ...scenario, cases: "name,knobs.y\nbad,7\n" }, question),
    /^case "bad" \(line 2\)/,
  );
});

test.run();
