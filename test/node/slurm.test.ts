// Run these with `.ci/with-slurm npm test`. That cluster has two CPUs and allows arrays of three.
import { execFileSync } from "node:child_process";
import { appendFileSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { LOCK } from "../../src/node/folder/lock.ts";
import { runStudy } from "../../src/node/index.ts";
import { run } from "../../src/study/run.ts";
import { assertRefused } from "../support/assert.ts";
import { testNeeding } from "../support/needs.ts";
import { STUDIES, SWEEP, cli, folderWith, gatedStudy, start, until, withModule } from "./support.ts";

const testOnSlurm = testNeeding("Slurm, from .ci/with-slurm", process.env.RACHLAB_TEST_SLURM);
const slurm = (program, ...args) => execFileSync(program, args, { encoding: "utf8" });
const ON_SLURM = ["study.json", "--json", "--slurm", "--out", "out", "--workers", "2"];
const submitted = ({ stderr }) => [...stderr.matchAll(/Submitted Slurm job (\d+)/g)].map(([, job]) => job);
const statesOf = (job) =>
  slurm("squeue", "-h", "--array", "--states=all", `--jobs=${job}`, "--format=%T").trim().split("\n");

/** Starts the gated study on two tasks. The first does points 1, 3 and 5; the second does 2 and is held at 4. */
async function heldOnSlurm() {
  const study = gatedStudy();
  const running = start(study.folder, ON_SLURM);
  await study.held("out", 4);
  await until(() => submitted(running.output).length > 0);
  const [job] = submitted(running.output);
  await until(() => statesOf(job).includes("COMPLETED"));
  return { study, job, ...running };
}

test("Slurm needs a folder, and its options need Slurm", async () => {
  await assertRefused(() => runStudy(SWEEP, { slurm: true }), /--slurm needs --out/);
  const { code, stderr } = await cli(".", ["beam-compare", "--partition", "main"]);
  assert.equal([code, stderr], [2, "rachlab: --partition has a meaning only with --slurm\n"]);
});

testOnSlurm("many cases give the same rows, with the curves of the worst", async () => {
  const lines = Array.from({ length: 110 }, (_, i) => `c${i},${10 * i + 10}\n`);
  const scenario = { model: "rach", replications: 2, traffic: { shape: "burst" }, schemes: { plain: {} } };
  const cases = `name,traffic.devices\n${lines.join("")}`;
  const folder = folderWith({ "study.json": { ...scenario, cases: "cells.csv" }, "cells.csv": cases });
  const require = "successProbability>=0.9";
  const { stdout, stderr } = await cli(folder, [...ON_SLURM, "--require", require]);
  assert.is(
    JSON.stringify(JSON.parse(stdout)),
    JSON.stringify(await run({ ...scenario, cases }, { require })),
    stderr,
  );
});

testOnSlurm("arrays keep to the size limit, take the user's options, and give the same bytes", async () => {
  const scenario = { ...STUDIES.training, sweep: { seed: [1, 2] } };
  const folder = folderWith({ "study.json": scenario });
  const out = `it's a "folder" %j \\ $(touch x); #`;
  const options = ["--partition", "other", "--time", "7", "--account", "lab", "--sbatch=--comment=a b"];
  const args = ["study.json", "--json", "--slurm", "--workers", "50", "--out", out, ...options];
  // Slurm passes the limit on to the tasks.
  const first = await cli(folder, args, "-v 4000000");
  assert.is(first.code, 0, first.stderr);
  assert.is(JSON.stringify(JSON.parse(first.stdout).rows), JSON.stringify((await run(scenario)).rows));
  assert.equal(readdirSync(folder).toSorted(), [out, "study.json"]);

  const [training, simulation] = submitted(first);
  assert.equal(statesOf(training), ["COMPLETED", "COMPLETED", "COMPLETED"]);
  assert.is(
    slurm("squeue", "-h", "--states=all", `--jobs=${simulation}_0`, "--format=%P,%l,%a,%k"),
    "other,7:00,lab,a b\n",
  );

  const again = await cli(folder, args);
  assert.equal([again.stdout, submitted(again)], [first.stdout, []]);
});

testOnSlurm("after a task is cancelled, only its unfinished work is submitted again", async () => {
  const { study, job, done } = await heldOnSlurm();
  slurm("scancel", `${job}_1`);
  const { code, stderr } = await done;
  assert.is(code, 1);
  assert.match(stderr, /left work unfinished \(1 CANCELLED, 1 COMPLETED\)\. Run the same command/);

  study.open();
  const { stdout } = await cli(study.folder, ON_SLURM);
  assert.equal(study.visits().split("").toSorted(), ["4", "6"]);
  assert.is(stdout, await study.expected());
});

testOnSlurm("after kill -9, the same command waits for the tasks that still run", async () => {
  const { study, job, child, done } = await heldOnSlurm();
  child.kill("SIGKILL");
  await done;
  const second = start(study.folder, ON_SLURM);
  await until(() => second.output.stderr.includes(`Waiting for Slurm job ${job}`));
  study.open();
  const ended = await second.done;
  assert.equal([submitted(ended), study.visits()], [[], "6"]);
  assert.is(ended.stdout, await study.expected());
});

testOnSlurm("Ctrl-C cancels the array, and the study can be finished without Slurm", async () => {
  const { study, job, child, done } = await heldOnSlurm();
  child.kill("SIGINT");
  assert.is((await done).code, 130);
  await until(() => statesOf(job).includes("CANCELLED"));
  study.open();
  const { stdout } = await cli(study.folder, ["study.json", "--json", "--out", "out", "--workers", "1"]);
  assert.is(study.visits(), "46");
  assert.is(stdout, await study.expected());
});

testOnSlurm("a module that is edited while its tasks wait is refused, as bad input", async () => {
  const folder = folderWith({
    "study.json": withModule("own.mjs"),
    "own.mjs": "export default () => [0, 90];",
  });
  const { output, done } = start(folder, [...ON_SLURM, "--sbatch=--hold"]);
  await until(() => submitted(output).length > 0);
  appendFileSync(join(folder, "own.mjs"), "// edited");
  slurm("scontrol", "release", submitted(output)[0]);
  const { code, stderr } = await done;
  assert.match(stderr, /own\.mjs: was edited while in use/);
  assert.is(code, 2);
});

testOnSlurm("a suspended run that finds its folder taken over leaves the array to the new run", async () => {
  const { study, job, child, done } = await heldOnSlurm();
  child.kill("SIGSTOP");
  rmSync(join(study.folder, "out", LOCK));
  const second = start(study.folder, ON_SLURM);
  await until(() => second.output.stderr.includes(`Waiting for Slurm job ${job}`));
  child.kill("SIGCONT");
  assert.match((await done).stderr, /another run has taken this folder over/);
  study.open();
  const ended = await second.done;
  assert.equal([ended.code, submitted(ended), study.visits()], [0, [], "6"]);
});

testOnSlurm("an array that Slurm accepts but can never start is pointed out, once", async () => {
  const args = [...ON_SLURM, "--partition", "other", "--time", "61"];
  const { child, output, done } = start(folderWith({ "study.json": SWEEP }), args);
  // Slurm says PartitionConfig until its scheduler has looked at the job.
  await until(() => output.stderr.includes("PartitionTimeLimit"));
  // Long enough for two more polls, which must not repeat the note.
  await sleep(2000);
  child.kill("SIGINT");
  assert.is((await done).stderr.match(/cannot start as things stand: PartitionTimeLimit/g).length, 1);
});

testOnSlurm("options of sbatch that would lose the array, or be overridden, are refused", async () => {
  for (const option of ["--array=0-9%2", "-Jmine", "--wait", "--test-only"]) {
    const options = { out: join(folderWith(), "out"), slurm: { sbatch: [option] } };
    await assertRefused(() => runStudy(SWEEP, options), /^--sbatch .* cannot be used/);
  }
});

testOnSlurm("a refusal by sbatch is passed on", async () => {
  const { code, stderr } = await cli(folderWith({ "study.json": SWEEP }), [
    ...ON_SLURM,
    "--partition",
    "none",
  ]);
  assert.match(stderr, /^rachlab: sbatch failed: .*invalid partition/i);
  assert.is(code, 1);
});

test.run();
