import { execFileSync } from "node:child_process";
import { readFileSync, readdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { digestOf } from "../../src/node/folder/digest.ts";
import { runStudy } from "../../src/node/index.ts";
import { fingerprintOf } from "../../src/node/modules.ts";
import { resultJson } from "../../src/node/result-json.ts";
import { run } from "../../src/study/run.ts";
import { assertRefused } from "../support/assert.ts";
import { STUDIES, SWEEP, cli, filesIn, folderWith, gatedStudy, start, withModule } from "./support.ts";

const TINY = { model: "beam", replications: 3, schemes: { static: { type: "static" } } };
const RESUMABLE = ["study.json", "--json", "--workers", "1", "--out", "out"];
const FINISHED = ["figures", "rachlab-study.json", "report.html", "result.json", "results.csv"];
const newFolder = () => join(folderWith(), "out");

const stops = {
  "kill -9": { stop: ({ child }) => child.kill("SIGKILL"), code: null },
  SIGTERM: { stop: ({ child }) => child.kill("SIGTERM"), code: null },
  "Ctrl-C": { stop: ({ child }) => child.kill("SIGINT"), code: 130 },
  "a worker's exit": { stop: ({ folder }) => writeFileSync(join(folder, "hold"), "exit"), code: 1 },
};
for (const [name, { stop, code }] of Object.entries(stops)) {
  test(`after ${name}, the same command does only what is missing and gives the same bytes`, async () => {
    const study = gatedStudy();
    const { child, done } = start(study.folder, RESUMABLE);
    await study.held("out", 3);
    stop({ child, folder: study.folder });
    assert.is((await done).code, code);

    study.open();
    const { stdout } = await cli(study.folder, RESUMABLE);
    assert.is(study.visits(), "456");
    assert.is(stdout, await study.expected());
    assert.is(readFileSync(join(study.folder, "out/result.json"), "utf8"), stdout);
    assert.equal(readdirSync(join(study.folder, "out")).toSorted(), FINISHED);
  });
}

test("the command writes a report on a Node that cannot require an ES module", () => {
  const cwd = folderWith({ "study.json": TINY });
  const command = ["--no-experimental-require-module", resolve("build/cli/rachlab.js"), "run", ...RESUMABLE];
  execFileSync(process.execPath, command, { cwd, stdio: "pipe" });
  assert.equal(readdirSync(join(cwd, "out")).toSorted(), FINISHED);
});

test("a second run on a folder in use is refused, and the first is unharmed", async () => {
  const study = gatedStudy();
  const first = start(study.folder, RESUMABLE);
  await study.held("out", 3);
  const second = await cli(study.folder, RESUMABLE);
  assert.is(second.code, 2);
  assert.match(second.stderr, /out: is in use by another run/);
  study.open();
  assert.is((await first.done).stdout, await study.expected());
});

test("a run that finds no room to write says so, and resumes once there is", async () => {
  const folder = folderWith({ "study.json": SWEEP });
  const expected = JSON.stringify((await run(SWEEP)).rows);
  // No file may pass this many blocks of 512 bytes: the lock fails first, then a journal, then the report.
  for (const blocks of [0, 8, 40]) {
    const { code, stderr } = await cli(folder, RESUMABLE, `-f ${blocks}`);
    assert.match(stderr, /^rachlab: \S*out\S*: cannot be written: .* largest size allowed; make room/);
    assert.is(code, 1);
  }
  assert.is(JSON.stringify(JSON.parse((await cli(folder, RESUMABLE)).stdout).rows), expected);
  assert.equal(readdirSync(join(folder, "out")).toSorted(), FINISHED);
});

test("a finished study is not done again, even after a move, unless its result is damaged", async () => {
  const study = gatedStudy();
  study.open();
  const options = (folder) => [join(folder, "study.json"), { out: join(folder, "out") }];
  const result = await runStudy(...options(study.folder));
  const moved = `${study.folder} moved`;
  renameSync(study.folder, moved);
  const visits = () => readFileSync(join(moved, "visits"), "utf8").length;
  rmSync(join(moved, "out/results.csv"));
  assert.equal((await runStudy(...options(moved))).rows, result.rows);
  assert.equal([visits(), readdirSync(join(moved, "out")).toSorted()], [6, FINISHED]);

  const path = join(moved, "out/result.json");
  writeFileSync(path, readFileSync(path, "utf8").replace('"mean":', '"mean":1'));
  assert.equal((await runStudy(...options(moved))).rows, result.rows);
  assert.is(visits(), 12);
});

test("a saved result of many rows reads back whole, and is the same study as its source", async () => {
  const out = newFolder();
  const result = await runStudy(
    { ...TINY, sweep: { seed: Array.from({ length: 401 }, (_, seed) => seed) } },
    { out },
  );
  assert.is(
    JSON.stringify(JSON.parse(readFileSync(join(out, "result.json"), "utf8"))),
    JSON.stringify(result),
  );
  const again = await runStudy(join(out, "result.json"), { out, onProgress: () => assert.unreachable() });
  assert.is(JSON.stringify(again), JSON.stringify(result));
});

async function assertUntouched(scenario, out, message) {
  const before = filesIn(out);
  await assertRefused(() => runStudy(scenario, { out }), message);
  assert.equal(filesIn(out), before);
}

test("a folder with other files, another study or format is refused untouched", async () => {
  await assertUntouched(
    TINY,
    folderWith({ "result.json": "mine" }),
    /holds other files, such as "result.json"/,
  );
  await assertRefused(() => runStudy(TINY, { out: join(folderWith({ file: "" }), "file") }), /is a file/);
  await assertRefused(
    () =>
      runStudy(
        withModule(() => [0, 90]),
        { out: newFolder() },
      ),
    /holds a function/,
  );

  const out = newFolder();
  await runStudy(TINY, { out });
  await assertUntouched({ ...TINY, seed: 2 }, out, /holds a different study/);
  const path = join(out, "rachlab-study.json");
  const record = JSON.parse(readFileSync(path, "utf8"));
  for (const [text, message] of [
    [JSON.stringify({ ...record, format: 2 }), /has format 2/],
    ["null", /damaged/],
    ["{", /damaged/],
  ]) {
    writeFileSync(path, text);
    await assertUntouched(TINY, out, message);
  }
});

test("what a system leaves in a folder does not make it someone else's, and is kept", async () => {
  const clutter = {
    ".DS_Store": "a",
    "._out": "b",
    "Thumbs.db": "c",
    "Desktop.ini": "d",
    ".notes.partial": "e",
  };
  const out = folderWith(clutter);
  await runStudy(TINY, { out });
  assert.equal(readdirSync(out).toSorted(), [...Object.keys(clutter), ...FINISHED].toSorted());
});

/** A finished folder as release 0.0.1 would have left it, had it lacked the key `jam` and given 123 for every delay. */
async function earlierRelease() {
  const folder = folderWith({
    "study.json": withModule("own.mjs"),
    "own.mjs": "export default () => [0, 90];",
  });
  const out = join(folder, "out");
  const { scenario, rows } = await runStudy(join(folder, "study.json"), { out });
  delete scenario.jam;
  rows[0].metrics.meanDelaySlots = { mean: 123, low: 122, high: 124 };
  const text = [...resultJson({ format: 1, version: "0.0.1", scenario, rows })].join("");
  scenario.schemes.own.module = await fingerprintOf(scenario.schemes.own.module);
  const identity = digestOf(JSON.stringify([1, "0.0.1", scenario]));
  writeFileSync(join(out, "result.json"), text);
  writeFileSync(
    join(out, "rachlab-study.json"),
    JSON.stringify({ format: 1, version: "0.0.1", identity, result: digestOf(text) }),
  );
  return folder;
}

test("an earlier release's finished study is shown as such, wherever it has moved", async () => {
  const folder = await earlierRelease();
  renameSync(folder, `${folder} moved`);
  for (const args of [["study.json", "--out", "out"], ["out"]]) {
    const { code, stdout, stderr } = await cli(`${folder} moved`, args);
    assert.is(code, 0, stderr);
    assert.match(stdout, /own +123/);
    assert.match(stderr, /^These are stored rows, computed by rachlab 0\.0\.1\. .* run out\/result\.json/);
  }
});

test("an earlier release's study is refused for other keys or code, and if it is unfinished", async () => {
  const folder = await earlierRelease();
  const [module, out] = [join(folder, "own.mjs"), join(folder, "out")];
  const different = /holds a different study: .* since rachlab "0\.0\.1" ran it.* rachlab run \S+out\/$/;
  await assertUntouched(withModule(module, { seed: 2 }), out, different);
  await assertUntouched(withModule(module, { jam: { attempts: 1e6 } }), out, different);
  writeFileSync(module, "export default () => [0, 91];");
  await assertUntouched(withModule(module), out, different);

  writeFileSync(join(out, "rachlab-study.json"), '{"format":1,"version":"0.0.1","identity":""}');
  await assertUntouched(
    withModule(module),
    out,
    /cannot resume .* Finish it with that release, or give a new/,
  );
  await assertRefused(() => runStudy(out), /its study is unfinished; repeat the command .* rachlab 0\.0\.1/);
});

test("a folder by its name is only shown, and only if its result is sound", async () => {
  const out = newFolder();
  assert.equal(await runStudy(TINY, { out }), await runStudy(out));
  await assertRefused(() => runStudy(out, { set: ["seed=2"] }), /is only shown/);
  await assertRefused(() => runStudy(join(out, "figures")), /holds no study/);
  writeFileSync(join(out, "result.json"), "{}");
  await assertRefused(() => runStudy(out), /result.json is missing or was changed/);
});

test("editing any file that a study names makes it another study", async () => {
  const folder = folderWith({
    "beam.json": withModule("own.mjs"),
    "own.mjs": "import edges from './lib/edges.mjs';\nexport default () => edges;\n",
    "lib/edges.mjs": "export default [0, 90, 180];\n",
    "cran.json": {
      model: "cran",
      replications: 1,
      frames: 1,
      network: { sites: "sites.csv" },
      access: { activeDevices: 9 },
      schemes: { b: { type: "baseline" } },
    },
    "sites.csv": "site,x_m,y_m\na,0,0\nb,90,0\nc,0,80\n",
  });
  for (const [study, file, before, after] of [
    ["beam", "own.mjs", "=> edges", "=> edges.slice(1)"],
    ["beam", "lib/edges.mjs", "90", "91"],
    ["cran", "sites.csv", "90", "91"],
  ]) {
    const [scenario, path, out] = [join(folder, `${study}.json`), join(folder, file), newFolder()];
    await runStudy(scenario, { out });
    writeFileSync(path, readFileSync(path, "utf8").replace(before, after));
    await assertUntouched(scenario, out, /holds a different study/);
  }
});

const quick = { ...STUDIES.training.schemes.ddqn, trainings: 1 };

test("a saved policy gives the rows of its training", async () => {
  const out = newFolder();
  const trained = await runStudy({ ...TINY, schemes: { ddqn: quick } }, { out });
  const saved = await runStudy({
    ...TINY,
    schemes: { ddqn: { type: "ddqn", policy: join(out, "policies/ddqn") } },
  });
  assert.equal(saved.rows[0].metrics, trained.rows[0].metrics);
});

test("every label, point and training gets a folder of its own, and no label becomes a path", async () => {
  const out = newFolder();
  const labels = ["../../up", "/up", "..", "up", "Up", "nul", "index.json"];
  const schemes = Object.fromEntries(labels.map((label) => [label, { ...quick, episodes: 1 }]));
  await runStudy(
    { ...TINY, schemes: { ...schemes, two: { ...quick, trainings: 2 } }, sweep: { seed: [1, 2] } },
    { out },
  );

  assert.equal(readdirSync(join(out, "..")), ["out"]);
  const files = filesIn(join(out, "policies"));
  const folders = JSON.parse(files["index.json"]).policies.map(({ folder }) => folder);
  assert.is(new Set(folders.map((folder) => folder.toLowerCase())).size, 2 * (labels.length + 2));
  for (const folder of folders) {
    assert.match(folder, /^(\w[\w-]*\.[0-9a-f]{8}\/point-[12]|two\/point-[12]\/training-[12])$/);
    assert.ok(files[`${folder}/model.json`], folder);
  }
});

test.run();
