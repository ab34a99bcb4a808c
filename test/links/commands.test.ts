import { spawnSync } from "node:child_process";
import { existsSync, mkdtempSync, readFileSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { gunzipSync, gzipSync } from "node:zlib";
import { test } from "uvu";
import * as assert from "uvu/assert";
import nearestSite from "../../examples/nearest-site.mjs";
import { createRandom } from "../../src/kernels/random.ts";
import { methods } from "../../src/links/classifiers/methods.ts";
import { run } from "../../src/study/run.ts";
import { startCommand, until } from "../node/support.ts";
import { SMALL } from "./support.ts";

const folder = mkdtempSync(join(tmpdir(), "rachlab-links-"));
const [program, example] = [resolve("build/cli/rachlab.js"), resolve("examples/nearest-site.mjs")];
const at = (name) => join(folder, name);
const links = (...args) =>
  spawnSync(process.execPath, [program, "links", ...args], { cwd: folder, encoding: "utf8" });
const classify = (reports, ...more) =>
  links("classify", reports, "--sites", "sites.csv", "--threshold-db", "-18", ...more);

const scenario = {
  model: "cran",
  ...SMALL,
  seed: 7,
  replications: 1,
  frames: 2,
  warmupFrames: 2,
  receiver: { gainNoiseDb: 1, captureDb: 10 },
};
writeFileSync(at("small.json"), JSON.stringify(scenario));
const exported = links("export", "small.json", "--out", ".");
const [warmUp, scored] = [...exported.stdout.matchAll(/rachlab links (.*)/g)].map(([, line]) =>
  line.split(" "),
);
test.after(() => rmSync(folder, { recursive: true }));

const KEYS = {
  baseline: { alpha: 0.4 },
  gradient: { rank: 20, iterations: 100, window: 2 },
  als: { rank: 20, window: 3, betaDb: -17.5 },
  subspace: { rank: 20, window: 3 },
  custom: { module: example },
};

for (const type of Object.keys(methods)) {
  test(`classifying an export gives the simulator's own result: ${type}`, async () => {
    const keys = KEYS[type] ?? {};
    const scheme = { type, ...keys, ...(type === "custom" && { module: nearestSite }) };
    const [{ metrics }] = (await run({ ...scenario, schemes: { only: scheme } })).rows;
    const method = ["--method", type, ...Object.entries(keys).flatMap((entry) => ["--set", entry.join("=")])];
    rmSync(at("links.memory"), { force: true });
    assert.is(links(...warmUp, ...method).status, 0);
    const { accuracy } = JSON.parse(links(...scored, ...method, "--json").stdout);
    assert.equal([accuracy.missRate, accuracy.auc], [metrics.missRate.mean, metrics.auc.mean]);
    assert.equal(accuracy.decisions, {
      missRate: metrics.decidedMissRate.mean,
      falseAlarm: metrics.decidedFalseAlarm.mean,
    });
    assert.ok(accuracy.missRate > 0);
  });
}

test("it prints the settings that it took from the reports, and reads and writes gzip", () => {
  writeFileSync(at("reports.csv.gz"), gzipSync(readFileSync(at("reports.csv"))));
  const { stdout } = classify(
    "reports.csv.gz",
    "--out",
    "a.csv.gz",
    "--slots",
    "100",
    "--truth",
    "truth.csv",
  );
  assert.match(
    stdout,
    /slots +100\nsectors +4 a site \(from the reports\)\naccess probability +0\.04\d+ \(from/,
  );
  assert.match(
    stdout,
    /far distance +\d+ m \(from the reports\)\ncapture margin +[\d.]+ dB \(from[^]*miss rate +[\d.]+% at .* 0.001\nAUC +0\.9/,
  );
  classify("reports.csv", "--out", "a.csv");
  assert.ok(gunzipSync(readFileSync(at("a.csv.gz"))).equals(readFileSync(at("a.csv"))));
});

test("a fault on the last line leaves the old output, and no memory or stray file", () => {
  const text = readFileSync(at("reports.csv"), "utf8");
  writeFileSync(at("bad.csv"), `${text}1,0,nowhere,0,collision,,\n`);
  writeFileSync(at("old.csv"), "old");
  const before = readdirSync(folder);
  const { status, stderr } = classify("bad.csv", "--out", "old.csv", "--memory", "new.memory");
  assert.is(status, 2);
  assert.match(stderr, `bad.csv, line ${text.split("\n").length}: site is "nowhere"`);
  assert.equal([readdirSync(folder), readFileSync(at("old.csv"), "utf8")], [before, "old"]);
});

function classifyWith(code, ulimit) {
  writeFileSync(at("own.mjs"), code);
  const args =
    "reports.csv --sites sites.csv --threshold-db -18 --method custom --set module=own.mjs --out own.csv";
  rmSync(at("own.csv"), { force: true });
  return startCommand(folder, ["links", "classify", ...args.split(" "), "--json"], ulimit);
}
const outputs = () => readdirSync(folder).filter((name) => name.includes("own.csv"));

test("a module that never returns is stopped by any signal, and no file is left", async () => {
  const looping = "export default () => { console.log('looping'); for (;;); };";
  for (const [signal, ulimit, ending] of [
    ["SIGINT", undefined, 130],
    ["SIGTERM", undefined, "SIGTERM"],
    ["SIGHUP", undefined, "SIGHUP"],
    ["SIGTERM", "-v 4000000", 143],
  ]) {
    const { child, output, done } = classifyWith(looping, ulimit);
    await until(() => output.stderr.includes("looping"));
    assert.is(outputs().length, 1);
    child.kill(signal);
    const ended = await done;
    assert.equal([ended.code ?? ended.signal, outputs()], [ending, []]);
  }
});

test("a faulty module gives one line, a failing exit code and no file", async () => {
  for (const [code, exitCode, message] of [
    ["export default () => process.exit(0);", 1, /exited with code 0.*process\.exit/],
    ["process.exit(0);", 1, /exited with code 0/],
    ["\nexport default async () => null.scores;", 1, /own\.mjs, line 2: TypeError/],
    ["export default () => () => 1;", 2, /custom classifier gave/],
    ["export default 3;", 2, /default export is 3/],
  ]) {
    const { code: found, stdout, stderr } = await classifyWith(code).done;
    assert.match(stderr, message);
    assert.equal([found, stdout, stderr.split("\n").length, outputs()], [exitCode, "", 2, []]);
  }
});

test("a module has its memory and its random numbers from frame to frame, and prints apart from the summary", async () => {
  const code = `export default ({ unknown }, { memory, random }) => {
    console.log((memory.frames = (memory.frames ?? 0) + 1), random.uniform());
    return unknown.sector;
  };`;
  const { stdout, stderr } = await classifyWith(code).done;
  const random = createRandom({ seed: 1, stream: "classifier" });
  assert.is(JSON.parse(stdout).frames, 2);
  assert.is(stderr, `1 ${random.uniform()}\n2 ${random.uniform()}\n`);
});

test("a module that keeps state is refused a memory file, before anything is written", () => {
  writeFileSync(
    at("keeps.mjs"),
    "export default ({ unknown }, { memory }) => (memory.last = unknown.sector);",
  );
  const options = "--method custom --set module=keeps.mjs --out kept.csv --memory kept.memory".split(" ");
  const { status, stderr } = classify("reports.csv", ...options);
  assert.match(stderr, "--memory: cannot hold what your classifier keeps");
  assert.equal([status, readdirSync(folder).filter((name) => name.includes("kept"))], [2, []]);
});

test("bad options are named as they were typed", () => {
  for (const [args, message] of new Map([
    [["--out", "reports.csv"], /reports.csv: is named twice/],
    [["--false-alarm", "5"], /--false-alarm: is 5, but must be a number from 0 to 1/],
    [
      ["--capture-db", "off"],
      /--capture-db: is "off", but must be a number from 0 to 100 or "none" or "auto"/,
    ],
    [["--slots", ""], /--slots: is "", but must be a whole number/],
    [["--method", "bp"], /--method: is "bp".*Allowed: baseline/],
    [["--set", "memory=1"], /--set memory: is 1, but must be a whole number from 16/],
    [["--set", "type=als"], /give the method as --method als/],
    [["--memory", "none/links.memory"], /none\/links.memory: no such file or folder/],
    [["--memory", "truth.csv"], /truth.csv: is not a memory/],
  ])) {
    const { status, stderr } = classify("reports.csv", "--out", "never.csv", ...args);
    assert.equal([status, existsSync(at("never.csv"))], [2, false]);
    assert.match(stderr, message);
  }
  assert.match(
    links("export", "beam-compare", "--out", "beam").stderr,
    /model: is "beam", but only a cran scenario/,
  );
});

test("an export replaces an earlier one, but not the user's own site list", () => {
  assert.is(links("export", "small.json", "--out", "again").status, 0);
  assert.is(links("export", "small.json", "--out", "again").status, 0);
  rmSync(at("again/truth.csv"));
  assert.match(links("export", "small.json", "--out", "again").stderr, "sites.csv: would be replaced");
});

test.run();
