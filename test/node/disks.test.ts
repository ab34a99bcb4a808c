// The commands on a small disk of their own, which only they can see.
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { testNeeding } from "../support/needs.ts";
import { folderWith } from "./support.ts";

const PRELUDE = `rachlab() { "$NODE" "$RACHLAB" "$@"; }
  mkdir disk && mount -t tmpfs -o size=1m none disk || exit 99
  fill() { cat /dev/zero 2>/dev/null >disk/filler; }
  protect() { mount -o remount,ro disk; }
  run() { rachlab run beam-compare --set replications=5 "$@"; }`;

function onDisk(script) {
  const env = { ...process.env, NODE: process.execPath, RACHLAB: resolve("build/cli/rachlab.js") };
  const cwd = folderWith();
  const isolated = ["--mount", ...(process.getuid?.() === 0 ? [] : ["--map-root-user"])];
  const command = [...isolated, "sh", "-c", `${PRELUDE}\n${script}`];
  return { ...spawnSync("unshare", command, { cwd, env, encoding: "utf8" }), cwd };
}
const testOnDisk = testNeeding("a private mount, from unshare", onDisk("true").status === 0);

for (const [spoil, cause] of [
  ["fill", "the disk is full"],
  ["protect", "the file system is read-only"],
]) {
  testOnDisk(`a finished folder is shown where ${cause}`, () => {
    const { status, stdout, stderr, cwd } = onDisk(
      `run --out disk/out >first 2>/dev/null; ${spoil}; run --out disk/out && rachlab run disk/out`,
    );
    assert.is(status, 0, stderr);
    assert.is(stdout, readFileSync(join(cwd, "first"), "utf8").repeat(2));
    assert.match(stderr, new RegExp(`^The report was not redrawn. disk/out.*${cause}`));
  });

  testOnDisk(`every command that writes names its file where ${cause}`, () => {
    const { stderr } = onDisk(`
      rachlab links export cran-compare --set frames=1 --set warmupFrames=0 --out . >/dev/null 2>&1
      ${spoil}
      run --out disk/a/b
      rachlab links export cran-compare --set frames=1 --set warmupFrames=0 --out disk/c/d 2>&1 | tail -1 >&2
      rachlab links classify reports.csv --sites sites.csv --threshold-db -18 --out disk/links.csv
      find disk -name '.*' >&2`);
    const lines = stderr.trimEnd().split("\n");
    assert.is(lines.length, 3, stderr);
    for (const [i, name] of ["a", "c", "links.csv"].entries())
      assert.match(lines[i], new RegExp(`^rachlab: disk/${name}.*${cause}`));
  });
}

testOnDisk("output that is cut short by a full disk is an error", () => {
  const { status, stderr } = onDisk(
    "fill; truncate -s -4096 disk/filler; rachlab init beam-ddqn >disk/a.yaml",
  );
  assert.equal([status, stderr], [1, "rachlab: standard output: cannot be written: the disk is full\n"]);
});

test.run();
