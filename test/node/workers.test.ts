import { writeFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { InputError } from "../../src/base/errors.ts";
import { runStudy, withWorkers } from "../../src/node/index.ts";
import { planStudy, run } from "../../src/study/run.ts";
import { assertRefused } from "../support/assert.ts";
import { STUDIES, SWEEP, cli, folderWith, gatedStudy, start, until, withModule } from "./support.ts";

const moduleOf = (code) => join(folderWith({ "own.mjs": code }), "own.mjs");
const rejection = (promise) =>
  promise.then(
    () => assert.unreachable("expected a rejection"),
    (error) => error,
  );

test("workers give the same bytes as the calling thread, for every model, also when runs share them", async () => {
  const studies = Object.values(STUDIES);
  const shared = await withWorkers(3, (executor) =>
    Promise.all(studies.map((study) => run(study, { executor }))),
  );
  for (const [i, study] of studies.entries()) {
    assert.ok((await planStudy(study)).jobs > 1, `study ${i} is split`);
    assert.is(JSON.stringify(shared[i]), JSON.stringify(await run(study)));
  }
});

test("by default, only work that pays for workers gets them, even at a single point", async () => {
  const widthFor = (replications) =>
    withWorkers(
      undefined,
      async (executor) => (await executor(await planStudy({ model: "beam", replications }))).width,
    );
  assert.is(await widthFor(100), 1);
  assert.ok((await widthFor(1e8)) >= availableParallelism());
  await assertRefused(() => runStudy(SWEEP, { workers: 0 }), /workers is 0/);
});

test("training is seen live from workers as from the calling thread", async () => {
  const stepsWith = async (workers) => {
    const steps = [];
    await runStudy(STUDIES.training, { workers, onTraining: (step) => steps.push(step) });
    return steps.toSorted((a, b) => a.index - b.index);
  };
  const steps = await stepsWith(2);
  assert.is(steps.length, 2 * 8);
  assert.equal(steps, await stepsWith(1));
});

test("a scenario that holds a function stays on the calling thread", async () => {
  let calls = 0;
  const controller = () => (calls++, [0, 90, 180]);
  await runStudy(withModule(controller, { sweep: { seed: [1, 2] } }), { workers: 2 });
  assert.ok(calls > 0);
});

test("an InputError from a worker keeps its class and key", async () => {
  const error = await rejection(runStudy(withModule(moduleOf("export default () => [5, 1];"))));
  assert.instance(error, InputError);
  assert.is(error.key, "schemes.own.module");
  assert.match(error.message, /^schemes\.own\.module: returned \[5,1\]/);
});

test("a faulty module gives one line and the right exit code", async () => {
  const faults = [
    ["export default () => process.exit(0);", 1, /exited with code 0.*process\.exit/],
    ["\nexport default () => null.edges;", 1, /own\.mjs, line 2: TypeError/],
    ["export default () => { throw undefined; };", 1, /own\.mjs: undefined/],
    ["await new Promise(() => setTimeout(() => { throw new Error('late'); }));", 1, /crashed: late/],
    ["export default 3;", 2, /default export is 3/],
    [undefined, 2, /own\.mjs: no such module/],
  ];
  for (const [code, exitCode, message] of faults) {
    const folder = folderWith({ "study.json": withModule("own.mjs"), ...(code && { "own.mjs": code }) });
    const { code: found, stdout, stderr } = await cli(folder, ["study.json"]);
    assert.match(stderr, message);
    assert.equal([found, stdout, stderr.split("\n").length], [exitCode, "", 2]);
  }
});

test("what a module prints stays out of the result", async () => {
  const code = "console.log('hello'); export default () => [0, 90, 180];";
  const { stdout, stderr } = await cli(folderWith({ "s.json": withModule("own.mjs"), "own.mjs": code }), [
    "s.json",
    "--json",
  ]);
  assert.is(JSON.parse(stdout).rows.length, 1);
  assert.match(stderr, /^(hello\n)+$/);
});

test("an edit to a module, or to a file that it imports, counts in the next run", async () => {
  const folder = folderWith({ "own.mjs": "export { default } from './édges.mjs';" });
  const scenario = withModule(join(folder, "own.mjs"));
  await withWorkers(1, async (executor) => {
    for (const edges of [
      [0, 90, 180],
      [-30, 0, 30],
    ]) {
      writeFileSync(join(folder, "édges.mjs"), `export default () => ${JSON.stringify(edges)};`);
      assert.equal((await run(scenario, { executor })).rows, (await run(withModule(() => edges))).rows);
    }
  });
});

test("the calling thread refuses a module that it has loaded in another version", async () => {
  const module = moduleOf("export default () => [0, 90, 180];");
  const mixed = {
    ...withModule(module),
    schemes: { a: { type: "custom", module }, b: { type: "custom", module: () => [0, 90] } },
  };
  await runStudy(mixed);
  writeFileSync(module, "export default () => [0, 45, 180];");
  await assertRefused(() => runStudy(mixed), /was edited/);
});

test("a pool serves the next run after one is cancelled, fails or loses a worker", async () => {
  const expected = await run(SWEEP);
  await withWorkers(2, async (executor) => {
    const stop = new AbortController();
    const endless = { model: "beam", replications: 1e9 };
    const cancelled = run(endless, { executor, signal: stop.signal, onProgress: () => stop.abort("enough") });
    assert.is(await rejection(cancelled), "enough");
    const failing = run(endless, { executor, onProgress: () => assert.unreachable("listener") });
    assert.is((await rejection(failing)).message, "listener");
    assert.equal(await run(SWEEP, { executor }), expected);

    const module = moduleOf("export default (_, { beams }) => (beams === 2 ? process.exit(1) : [0, 90]);");
    assert.match(
      (await rejection(run(withModule(module, { cell: { beams: 2 } }), { executor }))).message,
      /exited/,
    );
    assert.is((await run(withModule(module), { executor })).rows.length, 1);
  });
});

for (const [where, ulimit] of [
  ["", undefined],
  [" under ulimit -v", "-v 4000000"],
]) {
  test(`Ctrl-C stops a module that never returns${where}`, async () => {
    const study = gatedStudy();
    const { child, done } = start(study.folder, ["study.json"], ulimit);
    await until(() => study.visits().includes("4"));
    child.kill("SIGINT");
    assert.equal(await done, { code: 130, signal: null, stdout: "", stderr: "rachlab: interrupted\n" });
  });
}

test("under ulimit -v, workers give the same rows, and killing the command ends all of it", async () => {
  // Checking this study takes a WebAssembly memory, which must leave room for the workers to start.
  const folder = folderWith({ "study.json": STUDIES.cran });
  const { stdout } = await cli(folder, ["study.json", "--json", "--workers", "2"], "-v 3200000");
  assert.is(JSON.stringify(JSON.parse(stdout).rows), JSON.stringify((await run(STUDIES.cran)).rows));

  const study = gatedStudy();
  const { child, done } = start(study.folder, ["study.json"], "-v 4000000");
  await until(() => study.visits().includes("4"));
  child.kill("SIGKILL");
  // The pipes close only when no process holds them.
  assert.is((await done).signal, "SIGKILL");
});

test.run();
