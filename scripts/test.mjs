// Runs each test file in a process of its own. Arguments keep only the paths that contain one of them.
// uvu exits 0 when a hook throws or a file never calls `test.run()`, so its totals are checked here too.
import { execFile } from "node:child_process";
import { readdirSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { stripVTControlCharacters } from "node:util";

const filters = process.argv.slice(2);
const queue = readdirSync("test", { recursive: true })
  .map((name) => join("test", name))
  .filter(
    (path) => path.endsWith(".test.ts") && (filters.length === 0 || filters.some((f) => path.includes(f))),
  )
  .toSorted();
const totals = { passed: 0, failed: 0, skipped: 0 };

function runFile(path) {
  const options = { maxBuffer: 2 ** 28, timeout: 15 * 60_000 };
  return new Promise((resolve) => {
    execFile(process.execPath, ["--import", "tsx", path], options, (error, stdout, stderr) =>
      resolve({ error, output: stripVTControlCharacters(stdout + stderr) }),
    );
  });
}

async function drainQueue() {
  for (let path = queue.shift(); path; path = queue.shift()) {
    const start = performance.now();
    const { error, output } = await runFile(path);
    const count = (label) => Number(new RegExp(`^ *${label}: +(\\d+)`, "m").exec(output)?.[1] ?? 0);
    const passed = count("Passed");
    const skips = output.match(/^skipped: .*/gm) ?? [];
    const broken = error !== null || passed + skips.length === 0 || /\bFAIL\b|✘/.test(output);
    const failed = Math.max(count("Total") - passed, Number(broken));

    const seconds = ((performance.now() - start) / 1000).toFixed(1);
    console.log(`${failed ? "FAIL" : "ok  "} ${path} (${passed} in ${seconds} s)`);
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
