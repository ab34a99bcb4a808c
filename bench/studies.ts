// `npx tsx bench/studies.ts [scaling|overhead] [model] [--seconds 20] [--points 10000]`: the targets for sweeps.
// It needs the package built and two idle cores.
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { runStudy } from "rachlab/node";

const SPEED_UP_TARGET = 1.8;
const OVERHEAD_TARGET = 0.5;

const range = (count: number, first: number): number[] => Array.from({ length: count }, (_, i) => first + i);

/** For each model: a sweep of its default comparison, and a run of about a millisecond with a key to sweep. */
const cases = {
  beam: {
    sweep: {
      replications: 5000,
      sweep: { "traffic.arrivalRate": [150, 300], "traffic.hotspotRatio": [2, 5, 20] },
    },
    tiny: { replications: 20 },
    axis: { "traffic.arrivalRate": range(100, 250) },
  },
  cran: {
    sweep: { replications: 2, sweep: { "access.arrivalRate": [300, 400, 500] } },
    tiny: {
      replications: 1,
      frames: 1,
      network: { sites: 16, sideM: 126 },
      schemes: { baseline: { type: "baseline" }, centroid: { type: "centroid" } },
    },
    axis: { "access.activeDevices": range(100, 30) },
  },
  rach: {
    sweep: { replications: 40, sweep: { "traffic.devices": [10_000, 20_000, 30_000] } },
    tiny: { replications: 4, schemes: { plain: {} } },
    axis: { "traffic.devices": range(100, 1950) },
  },
};

const { values, positionals: filters } = parseArgs({
  allowPositionals: true,
  options: { seconds: { type: "string", default: "20" }, points: { type: "string", default: "10000" } },
});
const folder = mkdtempSync(join(tmpdir(), "rachlab-bench-"));
process.on("exit", () => rmSync(folder, { recursive: true, force: true }));

function timeCommand(scenario: object, workers: number): { seconds: number; output: Buffer } {
  const path = join(folder, "study.json");
  writeFileSync(path, JSON.stringify(scenario));
  const start = performance.now();
  const args = ["build/cli/rachlab.js", "run", path, "--json", "--workers", String(workers)];
  const output = execFileSync(process.execPath, args, { maxBuffer: Infinity });
  return { seconds: (performance.now() - start) / 1000, output };
}

function scaling(model: string, sweep: { replications: number }): string {
  let { replications } = sweep;
  // Twice, because start-up distorts the first estimate.
  for (const seconds of [Number(values.seconds) / 5, Number(values.seconds)])
    replications = Math.ceil(
      (replications * seconds) / timeCommand({ model, ...sweep, replications }, 1).seconds,
    );
  const [one, two] = [1, 2].map((workers) => timeCommand({ model, ...sweep, replications }, workers));
  if (!one.output.equals(two.output)) throw new Error(`${model}: the results differ`);
  const ratio = one.seconds / two.seconds;
  const verdict = `target ${SPEED_UP_TARGET}x: ${ratio >= SPEED_UP_TARGET ? "met" : "MISSED"}`;
  return `one worker ${one.seconds.toFixed(1)} s, two ${two.seconds.toFixed(1)} s, ${ratio.toFixed(2)}x (${verdict})`;
}

/** CPU time, which counts the collector's and the file system's threads too. */
async function cpuSeconds(scenario: Record<string, unknown>, out?: string): Promise<number> {
  const start = process.cpuUsage();
  await runStudy(scenario, { workers: 1, out });
  const { user, system } = process.cpuUsage(start);
  return (user + system) / 1e6;
}

/** Overhead is all that the points take beyond the same replications at one point, the middle of the sweep. */
async function overhead(
  model: string,
  { tiny, axis }: { tiny: { replications: number }; axis: Record<string, number[]> },
): Promise<string> {
  const [[key, swept]] = Object.entries(axis);
  const seeds = range(Math.ceil(Number(values.points) / swept.length), 1);
  const points = seeds.length * swept.length;
  const work = await cpuSeconds({
    model,
    ...tiny,
    replications: points * tiny.replications,
    sweep: { [key]: [swept[50]] },
  });
  const sweep = { model, ...tiny, sweep: { seed: seeds, ...axis } };
  const shares = [
    1 - work / (await cpuSeconds(sweep)),
    1 - work / (await cpuSeconds(sweep, join(folder, model))),
  ];
  const [plain, saved] = shares.map((share) => `${Math.round(100 * share)}%`);
  const verdict = `target under ${100 * OVERHEAD_TARGET}%: ${Math.max(...shares) < OVERHEAD_TARGET ? "met" : "MISSED"}`;
  return `runs of ${((1000 * work) / points).toFixed(2)} ms, ${plain}, with --out ${saved} (${verdict})`;
}

for (const [model, sizes] of Object.entries(cases)) {
  const wanted = (kind: string): boolean => filters.every((filter) => filter === kind || filter === model);
  if (wanted("scaling")) console.log(`scaling ${model}: ${scaling(model, sizes.sweep)}`);
  if (wanted("overhead")) console.log(`overhead ${model}: ${await overhead(model, sizes)}`);
}
