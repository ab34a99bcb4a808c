// Each feature as a command, and as a script that does the same through the package.
import { execFileSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { formatCsv } from "../../src/tables/write.ts";
import type { EndToEndCase } from "../end-to-end.ts";
import { survey } from "../surveys.ts";

const DATA = "build/bench/data";
const IMPORTS = `import * as fs from "node:fs"; import * as rachlab from "rachlab"; import { runStudy } from "rachlab/node";
  const text = (name) => fs.readFileSync("${DATA}/" + name, "utf8");`;

function running(
  name: string,
  preset: string,
  set: string[] = [],
  targets?: EndToEndCase["targets"],
): EndToEndCase {
  const api = `${IMPORTS} await runStudy("${preset}", ${JSON.stringify({ set, workers: 1 })});`;
  return {
    name,
    api,
    targets,
    cli: ["run", preset, "--workers", "1", ...set.flatMap((setting) => ["--set", setting])],
  };
}

const large = [
  "network.sites=10000",
  "network.sideM=3160",
  "access.activeDevices=50000",
  "replications=1",
  "frames=1",
];

export const endToEndCases: EndToEndCase[] = [
  running("a small run", "beam-compare", ["replications=10"], { extraMs: 150 }),
  running("beam-compare", "beam-compare"),
  running("beam-ddqn, on tfjs", "beam-ddqn"),
  running("beam-ddqn, fused", "beam-ddqn", ["schemes.ddqn.learner=fused"]),
  running("cran-compare", "cran-compare"),
  running("10,000 sites, detection", "cran-compare", [...large, "schemes={baseline: {type: baseline}}"], {
    peakMb: 1000,
  }),
  running(
    "10,000 sites, belief after 16 frames",
    "cran-compare",
    [...large, "warmupFrames=16", "schemes={belief: {type: belief}}"],
    { peakMb: 1500 },
  ),
  running("rach-compare", "rach-compare"),
  running("a million devices", "rach-compare", ["traffic.devices=1000000", "replications=1"]),
  {
    name: "capacity of rach-compare",
    cli: "capacity rach-compare --vary traffic.devices --require successProbability>=0.99 --workers 1".split(
      " ",
    ),
    api: `${IMPORTS} await rachlab.capacity(rachlab.presets["rach-compare"], { vary: "traffic.devices", require: ["successProbability>=0.99"] });`,
  },
  {
    name: "links classify, 32 frames",
    setUp: () =>
      execFileSync(
        process.execPath,
        `build/cli/rachlab.js links export cran-compare --set frames=32 --out ${DATA}`.split(" "),
      ),
    cli: `links classify ${DATA}/reports.csv --sites ${DATA}/sites.csv --threshold-db -18 --out ${DATA}/links.csv`.split(
      " ",
    ),
    api: `${IMPORTS} const sites = rachlab.readSites(text("sites.csv"));
      const job = rachlab.classifyLinks({ reports: { name: "reports", text: text("reports.csv") }, sites, thresholdDb: -18 });
      await fs.promises.writeFile("${DATA}/links.csv", rachlab.formatLinks(job, sites));`,
  },
  {
    name: "links complete, 5,000 x 30",
    setUp() {
      const { rows, columns, values } = survey(5000, 30, 0.64).matrix;
      const line = (i: number): string[] =>
        Array.from(values.subarray(i * columns, (i + 1) * columns), (db) =>
          Number.isNaN(db) ? "" : db.toFixed(2),
        );
      const header = Array.from({ length: columns }, (_, j) => `receiver${j}`);
      mkdirSync(DATA, { recursive: true });
      writeFileSync(
        `${DATA}/power.csv`,
        formatCsv([header, ...Array.from({ length: rows }, (_, i) => line(i))]),
      );
    },
    cli: ["links", "complete", `${DATA}/power.csv`, "--out", `${DATA}/filled.csv`],
    api: `${IMPORTS} await rachlab.completeTable(text("power.csv"));`,
  },
];
