// What users stored with release 0.1.0 opens whole. Rows that are computed again are held to the stored ones only
// within their sampling error, as a later release may draw other numbers and give other intervals.
import { spawnSync } from "node:child_process";
import { cpSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { gunzipSync } from "node:zlib";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { parse } from "yaml";
import { VERSION } from "../src/base/version.ts";
import { digestOf } from "../src/node/folder/digest.ts";
import { runStudy } from "../src/node/index.ts";
import { run } from "../src/study/run.ts";
import { parseLink } from "../src/web/link.ts";
import { filesIn, folderWith } from "./node/support.ts";
import { assertClose, assertRefused } from "./support/assert.ts";

const FIXTURES = resolve("test/fixtures/0.1.0");
const textOf = (path) => readFileSync(resolve(FIXTURES, path), "utf8");

function copyOfFixtures() {
  const folder = folderWith();
  cpSync(FIXTURES, folder, { recursive: true });
  return folder;
}

function rachlab(cwd, ...args) {
  const command = [resolve("build/cli/rachlab.js"), ...args];
  const { status, stdout, stderr } = spawnSync(process.execPath, command, { cwd, encoding: "utf8" });
  assert.is(status, 0, stderr);
  return { stdout, stderr };
}

/** Within two stored half-widths, which is four standard errors or more, or 1% where there was no spread. */
function assertAgrees({ mean }, stored, what) {
  assertClose(mean, stored.mean, Math.max(stored.high - stored.low, 0.01 * stored.mean), what);
}

for (const [path, metric] of [
  ["beam-folder/result.json", "meanDelaySlots"],
  ["rach-folder/result.json", "successProbability"],
  ["arrivals-result.json", "successProbability"],
  ["cran-result.json", "auc"],
]) {
  test(`${path} runs again, to the same rows and metrics`, async () => {
    const stored = JSON.parse(textOf(path)).rows;
    const { rows } = await runStudy(join(FIXTURES, path), { workers: 1 });
    assert.is(rows.length, stored.length);
    for (const [i, { point, scheme, metrics }] of stored.entries()) {
      assert.equal([rows[i].point, rows[i].scheme], [point, scheme]);
      assert.equal(
        Object.keys(metrics).filter((name) => !(name in rows[i].metrics)),
        [],
      );
      assertAgrees(rows[i].metrics[metric], metrics[metric], `${metric} of ${scheme}`);
    }
  });
}

test("the policy loads, and scores as it did", async () => {
  const { scenario, rows } = JSON.parse(textOf("beam-folder/result.json"));
  const ddqn = { type: "ddqn", policy: join(FIXTURES, "beam-folder/policies/ddqn") };
  const [{ metrics }] = (await runStudy({ ...scenario, schemes: { ddqn } })).rows;
  assertAgrees(metrics.meanDelaySlots, rows.at(-1).metrics.meanDelaySlots, "its mean delay");
});

for (const [method, ...keys] of [["belief"], ["subspace", "--set", "rank=8"]]) {
  test(`the memory of ${method} resumes to the stored links`, () => {
    const cwd = join(copyOfFixtures(), "links");
    const files = `reports.csv.gz --sites sites.csv --out links.csv --memory ${method}.memory`.split(" ");
    const { stderr } = rachlab(
      cwd,
      "links",
      "classify",
      ...files,
      "--threshold-db",
      "-18",
      "--method",
      method,
      ...keys,
    );
    assert.match(stderr, "Resumed from");
    const stored = gunzipSync(readFileSync(join(cwd, `${method}-links.csv.gz`))).toString();
    assert.ok(textOf(join(cwd, "links.csv")) === stored);
  });
}

test("each playground link holds a scenario that runs", async () => {
  const links = textOf("playground-links.txt").trim().split("\n").map(parseLink);
  assert.equal(
    links.map(({ view }) => view),
    ["beam", "rach", "cran"],
  );
  for (const { scenario } of links) {
    const { rows } = await run(scenario);
    assert.equal(
      rows.map(({ scheme }) => scheme),
      Object.keys(scenario.schemes),
    );
  }
});

for (const [model, figure] of [
  ["beam", /static +6\.200 ± 0\.064/],
  ["rach", /20 +plain +92\.9 ± 3\.2/],
]) {
  const folder = `${model}-folder`;

  test(`the command that made ${folder} shows its stored rows, and redraws its report`, () => {
    const cwd = copyOfFixtures();
    const command = ["run", `${model}.yaml`, "--out", folder];
    const { stdout, stderr } = rachlab(cwd, ...command);
    assert.match(stdout, figure);
    assert.is(stderr.includes("computed by rachlab 0.1.0"), VERSION !== "0.1.0");
    assert.ok(rachlab(cwd, ...command, "--json").stdout === textOf(`${folder}/result.json`));

    const { "results.csv": _redrawn, ...kept } = filesIn(join(FIXTURES, folder));
    const now = filesIn(join(cwd, folder));
    for (const name in kept) assert.ok(now[name] === kept[name], name);
    assert.match(now["report.html"], /rachlab 0\.1\.0[^]*<svg/);
  });

  test(`${folder} is shown by its name alone, and left as it is`, () => {
    const cwd = copyOfFixtures();
    assert.match(rachlab(cwd, "run", folder).stdout, figure);
    assert.equal(filesIn(join(cwd, folder)), filesIn(join(FIXTURES, folder)));
  });
}

test("a finished study of an arrivals file is known by the times in that file", async () => {
  const text = textOf("arrivals-result.json");
  const { scenario, rows } = JSON.parse(text);
  const record = { format: 1, version: "0.1.0", identity: "", result: digestOf(text) };
  const out = folderWith({ "result.json": text, "rachlab-study.json": record });
  const withTimes = (times) => ({ ...scenario, traffic: { file: ["time_s", ...times].join("\n") } });
  assert.equal((await runStudy(withTimes(scenario.traffic.file), { out })).rows, rows);
  await assertRefused(() => runStudy(withTimes([0, 0.01, 0.5, 2, 3]), { out }), /holds a different study/);
});

test("a finished C-RAN study is known by the command that made it, though its channel is now auto", async () => {
  const given = parse(textOf("cran.yaml"));
  // The presets had a far distance of 170 m.
  for (const [farM, asked] of [
    ['"auto"', given],
    ["170", { ...given, network: { ...given.network, farM: "tight" } }],
  ]) {
    const text = textOf("cran-result.json").replace('"farM": "auto"', `"farM": ${farM}`);
    const record = { format: 1, version: "0.1.0", identity: "", result: digestOf(text) };
    const out = folderWith({ "result.json": text, "rachlab-study.json": record });
    assert.equal((await runStudy(asked, { out })).rows, JSON.parse(text).rows);
    await assertRefused(
      () => runStudy({ ...asked, channel: { breakpointM: 11 } }, { out }),
      /holds a different study/,
    );
  }
});

test.run();
