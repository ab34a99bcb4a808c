// A user's module must give the same rows however the jobs are shared out, or be refused.
import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { runStudy, withWorkers } from "../../src/node/index.ts";
import { run } from "../../src/study/run.ts";
import { assertProportion, assertRefused } from "../support/assert.ts";
import { folderWith, withModule } from "./support.ts";

const moduleOf = (code, others) => join(folderWith({ "own.mjs": code, ...others }), "own.mjs");
const STATEFUL = /^schemes\.own: its module gave another result when a replication was played again/;

/** Of several jobs each, and with a scheme beside the module's. */
const STUDIES = {
  beam: (module) => ({
    model: "beam",
    replications: 3000,
    schemes: { static: { type: "static" }, own: { type: "custom", module } },
  }),
  rach: (module) => ({
    model: "rach",
    replications: 24,
    schemes: { plain: {}, own: { barring: { type: "custom", module } } },
  }),
  cran: (module) => ({
    model: "cran",
    replications: 3,
    frames: 2,
    network: { sites: 30, sideM: 170 },
    access: { arrivalRate: 100 },
    schemes: { windowed: { type: "als", rank: 4, window: 3 }, own: { type: "custom", module } },
  }),
};

/** For each model, a function with a count of its calls in `state`. */
const COUNTING = {
  beam: "(_, { slot }) => { START; return [0, 20 + (state.n = (state.n ?? 0) + 1) % 97, 180]; }",
  rach: "({ memory }) => { START; return 1 / (1 + (state.n = (state.n ?? 0) + 1) % 97); }",
  cran: "({ unknown }, { memory }) => { START; state.n = (state.n ?? 0) + 1; return unknown.sector.map((s) => (s * state.n) % 97); }",
};
const DOCUMENTED = { beam: "if (slot === 0) state = {}", rach: "state = memory", cran: "state = memory" };
const RANDOM = {
  beam: "() => [0, 10 + 100 * Math.random(), 180]",
  rach: "() => Math.random()",
  cran: "({ unknown }) => Array.from(unknown.sector, () => Math.random())",
};

async function functionOf(path) {
  return (await import(path)).default;
}

async function assertSameEverywhere(study, path) {
  const { rows } = await run(study(await functionOf(path)));
  assert.equal((await runStudy(study(path), { workers: 2 })).rows, rows);
}

for (const [model, study] of Object.entries(STUDIES)) {
  const counting = (start) =>
    moduleOf(`let state = {}; export default ${COUNTING[model].replace("START", start)};`);

  test(`${model}: state that outlasts a replication is refused, on any number of workers and as a function`, async () => {
    const path = counting("");
    for (const workers of [1, 2]) await assertRefused(() => runStudy(study(path), { workers }), STATEFUL);
    await assertRefused(async () => run(study(await functionOf(path))), STATEFUL);
  });

  test(`${model}: state that starts afresh in each replication runs`, () =>
    assertSameEverywhere(study, counting(DOCUMENTED[model])));

  test(`${model}: Math.random follows the seed`, () =>
    assertSameEverywhere(study, moduleOf(`export default ${RANDOM[model]};`)));
}

const A = "[-30, 0, 30, 150, 180, 210]";
const B = "[0, 90, 180]";
const SWEPT = { sweep: { "cell.beams": [3, 4, 6] } };
const equalBeams = "Array.from({ length: beams }, (_, i) => (360 * i) / beams)";

for (const [kind, [code, rest, others]] of Object.entries({
  "ends after the first call": [`let n = 0; export default () => (n++ < 1 ? ${A} : ${B});`],
  "goes round in two episodes": [
    `let n = 0; export default (_, { slot }) => ((n += !slot) % 2 ? ${A} : ${B});`,
    { replications: 100 },
  ],
  "shows only late": [
    `let n = 0; export default (_, { slot }) => ((n += !slot) < 3000 ? ${A} : ${B});`,
    { replications: 6000 },
  ],
  "comes from the first point": [
    `let kept; export default (_, { beams }) => (kept ??= ${equalBeams});`,
    SWEPT,
  ],
  "is drawn as the module loads": [
    "const edges = [0, 10 + 300 * Math.random()]; export default () => edges;",
  ],
  "lies in an imported file": [
    `import { next } from "./count.cjs"; export default () => (next() < 9 ? ${A} : ${B});`,
    {},
    { "count.cjs": "let n = 0; exports.next = () => n++;" },
  ],
})) {
  test(`state that ${kind} is refused`, () =>
    assertRefused(() => runStudy(withModule(moduleOf(code, others), rest), { workers: 1 }), STATEFUL));
}

test("each module of a sweep is checked, and so is one that a shared pool has used before", async () => {
  const [plain, counting] = [
    `export default () => ${A};`,
    `let n = 0; export default () => (n++ < 9 ? ${A} : ${B});`,
  ].map((code) => moduleOf(code));
  const sweep = { "schemes.own.module": [plain, counting, plain] };
  await assertRefused(() => runStudy(withModule(plain, { sweep })), STATEFUL);

  const latching = moduleOf(`let kept; export default (_, { beams }) => (kept ??= ${equalBeams});`);
  await withWorkers(1, async (executor) => {
    await run(withModule(latching), { executor });
    await assertRefused(() => run(withModule(latching, { cell: { beams: 3 } }), { executor }), STATEFUL);
  });
});

test("a cache is harmless, and so is a module that cannot be loaded twice", async () => {
  const { rows } = await runStudy(
    withModule(moduleOf(`export default (_, { beams }) => ${equalBeams};`), SWEPT),
  );
  const cached = `const kept = {}; export default (_, { beams }) => (kept[beams] ??= ${equalBeams});`;
  const once = `if (globalThis.loaded) throw new Error("twice"); globalThis.loaded = true; ${cached}`;
  for (const code of [cached, once])
    assert.equal((await runStudy(withModule(moduleOf(code), SWEPT))).rows, rows);
});

test("an edit to a module does not disturb a study that has loaded it", async () => {
  const path = moduleOf(`let edges = ${A}; export default () => edges;`);
  const scenario = withModule(path, { replications: 20_000 });
  const { rows } = await runStudy(scenario);
  const onProgress = ({ share }) => share > 0.3 && appendFileSync(path, `edges = ${B};`);
  assert.equal((await runStudy(scenario, { workers: 1, onProgress })).rows, rows);
});

test("the check plays few replications again, and leaves Math.random as it was", async () => {
  const [stock, draws] = [Math.random, []];
  const controller = (_, { slot }) => (slot === 0 && draws.push(Math.random()), [0, 90, 180]);
  await run(withModule(controller, { replications: 5000 }));
  assert.is(Math.random, stock);
  assert.ok(draws.length > 5000 && draws.length < 5050, `${draws.length} episodes`);
  // No block repeats the numbers of another.
  assert.is(new Set(draws).size, 5000);
  assertProportion(draws.filter((draw) => draw < 0.25).length, draws.length, 0.25);
});

test.run();
