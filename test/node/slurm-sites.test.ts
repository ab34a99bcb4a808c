// What clusters do that the private one cannot, since it has no accounting. Slurm's programs are stand-ins here.
import { chmodSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { run } from "../../src/study/run.ts";
import { folderWith, start, until } from "./support.ts";

const PROGRAMS = ["sbatch", "squeue", "scancel", "scontrol"];

/** A job waits for one poll with each of the site's `reasons`, and then runs. Only its own cluster lists it. */
const STAND_IN = `#!${process.execPath}
const [fs, { basename }, { spawnSync }] = ["fs", "path", "child_process"].map(require);
const [program, args] = [basename(process.argv[1]), process.argv.slice(2)];
const site = JSON.parse(fs.readFileSync("site.json"));
const option = (name) => args.find((arg) => arg.startsWith("--" + name + "="))?.split("=")[1];
const seen = site.job && (!site.cluster || option("clusters")?.split(",").includes(site.cluster));
if (program === "scontrol") console.log("MaxArraySize = 1001");
if (program === "scancel" && seen) site.cancelled = true;
if (program === "sbatch") {
  const size = Number(option("array").split("-")[1]) + 1;
  site.sizes.push(size);
  if (size > (site.cap ?? size)) {
    console.error(site.refusal);
    process.exitCode = 1;
  } else {
    site.job = { size, command: args.slice(-4) };
    console.log(site.cluster ? "7;" + site.cluster : "7");
  }
}
if (program === "squeue" && seen) {
  const reason = site.held ?? site.reasons.shift();
  for (let task = 0; !reason && task < site.job.size; task++)
    spawnSync("/bin/sh", site.job.command, { env: { ...process.env, SLURM_ARRAY_TASK_ID: task } });
  if (site.cluster) console.log("CLUSTER: " + site.cluster);
  console.log(reason ? "7 PENDING " + reason : "7 COMPLETED None");
}
if (program !== "scontrol") {
  fs.writeFileSync("next.json", JSON.stringify(site));
  fs.renameSync("next.json", "site.json");
}`;

const SCENARIO = {
  model: "rach",
  replications: 22,
  schemes: { plain: {} },
  sweep: { seed: [1, 2, 3, 4, 5] },
};
const expected = JSON.stringify((await run(SCENARIO)).rows);

function siteWith(site, variables) {
  const folder = folderWith({
    "study.json": SCENARIO,
    "site.json": { sizes: [], reasons: [], ...site },
    "slurm.conf": "",
    ...Object.fromEntries(PROGRAMS.map((name) => [`bin/${name}`, STAND_IN])),
  });
  for (const name of PROGRAMS) chmodSync(join(folder, "bin", name), 0o755);
  const env = { PATH: join(folder, "bin"), SLURM_CONF: join(folder, "slurm.conf"), ...variables };
  return {
    submit: () =>
      start(folder, ["study.json", "--json", "--slurm", "--out", "out", "--workers", "5"], undefined, env),
    state: () => JSON.parse(readFileSync(join(folder, "site.json"), "utf8")),
  };
}

async function finished(site) {
  const { code, stdout, stderr } = await site.submit().done;
  assert.is(code, 0, stderr);
  assert.is(JSON.stringify(JSON.parse(stdout).rows), expected);
  return stderr;
}

const POLICY =
  "sbatch: error: Batch job submission failed: Job violates accounting/QOS policy (job submit limit, user's size and/or time limits)";
const refusalFor = (limit) => `sbatch: error: ${limit}\n${POLICY}`;

test("under a cap on submitted jobs, a smaller array does all the work", async () => {
  for (const refusal of [refusalFor("QOSMaxSubmitJobPerUserLimit"), POLICY]) {
    const site = siteWith({ cap: 2, refusal });
    assert.match(await finished(site), "in an array of 2, as the cluster refused 5.");
    assert.equal(site.state().sizes, [5, 3, 2]);
  }
});

test("a cap that is used up says what to do, and another limit is not tried again", async () => {
  for (const [limit, message, sizes] of [
    ["AssocMaxSubmitJobLimit", /run the same command once some have ended/, [5, 3, 2, 1]],
    ["QOSMaxWallDurationPerJobLimit", /^rachlab: sbatch failed: .*WallDuration/, [5]],
  ]) {
    const site = siteWith({ cap: 0, refusal: refusalFor(limit) });
    const { code, stderr } = await site.submit().done;
    assert.match(stderr, message);
    assert.equal([code, site.state().sizes], [1, sizes]);
  }
});

test("a job is followed to the cluster that sbatch names", async () => {
  assert.match(await finished(siteWith({ cluster: "far", reasons: ["Priority"] })), "Slurm job 7 on far");
});

test("with SBATCH_CLUSTERS, SIGTERM leaves the array, the next run finds it, and Ctrl-C cancels it", async () => {
  const site = siteWith({ cluster: "far", held: "Priority" }, { SBATCH_CLUSTERS: "near,far" });
  for (const [note, signal, cancelled] of [
    ["Submitted Slurm job 7", "SIGTERM", undefined],
    ["Waiting for Slurm job 7", "SIGINT", true],
  ]) {
    const { child, output, done } = site.submit();
    await until(() => output.stderr.includes(note));
    child.kill(signal);
    await done;
    assert.is(site.state().cancelled, cancelled);
  }
});

test("every reason to wait but the ordinary ones is told, once", async () => {
  const told = [
    "JobHoldMaxRequeue",
    "MaxMemPerLimit",
    "AssocGrpCPUMinutesLimit",
    "ReqNodeNotAvail, UnavailableNodes:n1",
  ];
  const stderr = await finished(
    siteWith({ reasons: ["Resources", ...told, "ReqNodeNotAvail, UnavailableNodes:n2"] }),
  );
  assert.equal(stderr.match(/(?<=cannot start as things stand: ).*(?=\. Still)/g), told);
});

test.run();
