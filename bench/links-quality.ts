// How well `belief` finds links under capture, and how the C-RAN model's defaults suit real lists of sites.
//   npx tsx bench/links-quality.ts [capture] [SITE_FILE...] [--against BUILT_RELEASE_FOLDER]
// With no argument, it runs `capture`. docs/cran.md says where the public list is from.
import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { parseArgs } from "node:util";
import { type Row, run } from "../src/index.ts";
import { readSites } from "../src/links/sites/read.ts";
import { readText } from "../src/node/files.ts";

const { values: options, positionals: words } = parseArgs({
  args: process.argv.length > 2 ? process.argv.slice(2) : ["capture"],
  options: { against: { type: "string" } },
  allowPositionals: true,
});
const TIMED_ROUNDS = 12;
const belief = { type: "belief" } as const;

function percent({ metrics }: Row, name: string): string {
  const { mean, high } = metrics[name] ?? {};
  if (typeof mean !== "number") return "n/a";
  return `${(100 * mean).toFixed(2)}% ± ${(100 * ((high ?? NaN) - mean)).toFixed(2)}`;
}

/** The networks of examples/link-classifiers.yaml. A classifier is never told the margin. */
async function capture(): Promise<void> {
  for (const captureDb of ["off", 10, 6] as const) {
    for (const warmupFrames of [0, 16]) {
      const { rows } = await run({
        model: "cran",
        replications: 8,
        frames: 1,
        warmupFrames,
        network: { farM: 170 },
        access: { activeDevices: 506 },
        receiver: { captureDb },
        schemes: {
          belief,
          ...(warmupFrames === 0 && { centroid: { type: "centroid" }, als: { type: "als" } }),
        },
      });
      const misses = rows.map((row) => `${row.scheme} ${percent(row, "missRate")}`);
      console.log(`capture ${captureDb}, after ${warmupFrames} frames, missed: ${misses.join(", ")}`);
    }
  }
}

async function ownSites(path: string): Promise<void> {
  const sites = readSites(await readText(path), path);
  const { rows } = await run({
    model: "cran",
    network: { sites },
    schemes: { baseline: { type: "baseline" }, belief },
  });
  console.log(
    `${path}: ${sites.length} sites, outage ${percent(rows[0], "outageShare")}, detected ${percent(rows[0], "detectionRate")}, ` +
      `missed: baseline ${percent(rows[0], "missRate")}, belief ${percent(rows[1], "missRate")}`,
  );
}

/** This build beside another, without capture: the miss rate, and the least processor time of alternate runs. */
async function against(folder: string): Promise<void> {
  const builds = await Promise.all(
    [".", folder].map(async (root) => ({
      root,
      library: (await import(pathToFileURL(resolve(root, "build/lib/index.js")).href)) as { run: typeof run },
      leastMs: Infinity,
      missRate: NaN,
    })),
  );
  for (let round = 0; round < TIMED_ROUNDS; round++) {
    for (const build of builds) {
      const start = process.cpuUsage();
      const { rows } = await build.library.run({
        model: "cran",
        replications: 2,
        frames: 16,
        network: { farM: 170 },
        schemes: { belief },
      });
      const { user, system } = process.cpuUsage(start);
      build.leastMs = Math.min(build.leastMs, (user + system) / 1000);
      build.missRate = rows[0].metrics.missRate!.mean!;
    }
  }
  for (const { root, leastMs, missRate } of builds)
    console.log(`${root}: ${leastMs.toFixed(0)} ms, missed ${missRate}`);
}

if (options.against) await against(options.against);
for (const word of words) await (word === "capture" ? capture() : ownSites(word));
