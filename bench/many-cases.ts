// `npx tsx bench/many-cases.ts [replications...]`: 10,000 cases of 1,000 devices against as many replications of one point.
// Both are whole commands on one core, start-up included. It needs the package built.
import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

const CASES = 10_000;
const RATIO_TARGET = 1.5;
const MEMORY_TARGET_MB = 500;
const REPORT_PEAK =
  'data:text/javascript,process.on("exit",()=>console.error(process.resourceUsage().maxRSS))';

const folder = mkdtempSync(join(tmpdir(), "rachlab-bench-"));
process.on("exit", () => rmSync(folder, { recursive: true, force: true }));

// They average the 1,000 devices and the 20 ms backoff of the single point.
const lines = Array.from({ length: CASES }, (_, i) => `cell-${i},${900 + (i % 201)},${10 + 10 * (i % 3)}\n`);
writeFileSync(join(folder, "cells.csv"), `name,traffic.devices,rach.backoffMs\n${lines.join("")}`);

function measure(keys: object, ...options: string[]): { seconds: number; megabytes: number } {
  const path = join(folder, "study.json");
  writeFileSync(path, JSON.stringify({ model: "rach", schemes: { plain: {} }, ...keys }));
  const command = ["build/cli/rachlab.js", "run", path, "--require", "successProbability>=0.99", ...options];
  const start = performance.now();
  const { status, stderr } = spawnSync(process.execPath, ["--import", REPORT_PEAK, ...command], {
    encoding: "utf8",
  });
  if (status !== 0) throw new Error(stderr);
  const kibibytes = Number(stderr.trim().split("\n").at(-1));
  return { seconds: (performance.now() - start) / 1000, megabytes: (kibibytes * 1024) / 1e6 };
}

const verdict = (met: boolean): string => (met ? "met" : "MISSED");

for (const replications of process.argv.length > 2 ? process.argv.slice(2).map(Number) : [20, 1]) {
  const one = measure({ replications: CASES * replications, traffic: { devices: 1000 } }, "--workers", "1");
  const many = measure({ replications, cases: "cells.csv" }, "--workers", "1");
  const saved = measure({ replications, cases: "cells.csv" }, "--out", join(folder, `out-${replications}`));
  const [ratio, peak] = [many.seconds / one.seconds, Math.max(many.megabytes, saved.megabytes)];
  console.log(
    `${replications} a case: ${many.seconds.toFixed(1)} s against ${one.seconds.toFixed(1)} s, ` +
      `${ratio.toFixed(2)}x (target ${RATIO_TARGET}x: ${verdict(ratio <= RATIO_TARGET)}); ` +
      `${many.megabytes.toFixed(0)} MB, or ${saved.megabytes.toFixed(0)} MB and ${saved.seconds.toFixed(1)} s on all cores with --out ` +
      `(target ${MEMORY_TARGET_MB} MB: ${verdict(peak < MEMORY_TARGET_MB)})`,
  );
}
