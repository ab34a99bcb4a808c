// Runs each test file in a process of its own, on the release and on the checked build of the module.
// Arguments keep only the paths that contain one of them; `--release` or `--checked` keeps only that build.
// uvu exits 0 when a hook throws or a file never calls `test.run()`, so its totals are checked here too.
import { execFile, execFileSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { parseArgs, stripVTControlCharacters } from "node:util";

/** The checked run leaves out what tests no kernel, and the long statistical runs of kernels that others test. */
const RELEASE_ONLY = [
  /^test.(capacity|cli|e2e|node|python|report|stats|study|tables|validation|web)/,
  /(browser|commands|docs|layers|bindings|host|size)\.test/,
  /(adaptive|classify|coverage|published|reference)\.test/,
];
const CHECKED_ONLY = /checked\.test/;

const options = { release: { type: "boolean" }, checked: { type: "boolean" } };
const { values: only, positionals: filters } = parseArgs({ options, allowPositionals: true });
const paths = readdirSync("test", { recursive: true })
  .map((name) => join("test", name))
  .filter(
    (path) => path.endsWith(".test.ts") && (filters.length === 0 || filters.some((f) => path.includes(f))),
  )
  .toSorted();
const queue = [
  ...paths
    .filter((path) => !only.checked && !CHECKED_ONLY.test(path))
    .map((path) => ({ path, checked: false })),
  ...paths
    .filter((path) => !only.release && !RELEASE_ONLY.some((kind) => kind.test(path)))
    .map((path) => ({ path, checked: true })),
];
if (queue.some(({ checked }) => checked))
  execFileSync(process.execPath, ["scripts/build.mjs", "checked"], { stdio: "inherit" });
const totals = { passed: 0, failed: 0, skipped: 0 };

function runFile({ path, checked }) {
  const flags = ["--import", "tsx", ...(checked ? ["--conditions=rachlab-checked"] : [])];
  const limits = { maxBuffer: 2 ** 28, timeout: 15 * 60_000 };
  return new Promise((resolve) => {
    execFile(process.execPath, [...flags, path], limits, (error, stdout, stderr) =>
      resolve({ error, output: stripVTControlCharacters(stdout + stderr) }),
    );
  });
}

async function drainQueue() {
  for (let file = queue.shift(); file; file = queue.shift()) {
    const start = performance.now();
    const { error, output } = await runFile(file);
    const count = (label) => Number(new RegExp(`^ *${label}: +(\\d+)`, "m").exec(output)?.[1] ?? 0);
    const passed = count("Passed");
    const skips = output.match(/^skipped: .*/gm) ?? [];
    const broken = error !== null || passed + skips.length === 0 || /\bFAIL\b|✘/.test(output);
    const failed = Math.max(count("Total") - passed, Number(broken));

    const seconds = ((performance.now() - start) / 1000).toFixed(1);
    console.log(
      `${failed ? "FAIL" : "ok  "} ${file.path}${file.checked ? ", checked" : ""} (${passed} in ${seconds} s)`,
    );
    if (failed) console.log(output);
    else skips.forEach((line) => console.log(`     ${line}`));
    totals.passed += passed;
    totals.failed += failed;
    totals.skipped += skips.length;
  }
}

await Promise.all(Array.from({ length: availableParallelism() }, drainQueue));
console.log(
  `${totals.passed} passed, ${totals.failed} failed${totals.skipped ? `, ${totals.skipped} skipped` : ""}`,
);
process.exitCode = totals.failed > 0 || totals.passed === 0 ? 1 : 0;
