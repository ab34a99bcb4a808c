import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Command } from "commander";
import { InputError, quote } from "../base/errors.ts";
import { createStage, playFrames } from "../cran/frames.ts";
import { windowShortfalls } from "../cran/judge.ts";
import type { CranScenario } from "../cran/scenario.ts";
import { loadScenario } from "../node/scenario.ts";
import { makeFolder, writeWhole } from "../node/write.ts";
import { Study } from "../study/study.ts";
import { Engine } from "../wasm/engine.ts";
import { attended, takingScenario } from "./shared.ts";

async function firstPoint(source: string, settings?: string[]): Promise<CranScenario> {
  const given = await loadScenario(source, settings);
  if (given.model !== "cran") {
    throw new InputError(`is ${quote(given.model)}, but only a cran scenario has frames to export`, "model");
  }
  const study = new Study(given);
  const scenario = study.scenarioAt(0) as CranScenario;
  if (study.points > 1)
    console.error(`Exporting the first point of the sweep: ${JSON.stringify(study.valuesAt(0))}.`);
  const shortfall = Math.max(...windowShortfalls(scenario));
  if (shortfall > 0) {
    console.error(
      `To repeat the result of a scheme with a window, set warmupFrames to ${scenario.warmupFrames + shortfall} or more.`,
    );
  }
  return scenario;
}

/** An earlier export may be replaced, but not the user's own site list or reports, which often have these names. */
function checkFolder(folder: string): void {
  const paths = ["sites.csv", "reports.csv", "truth.csv"].map((name) => join(folder, name));
  const present = paths.filter((path) => existsSync(path));
  if (present.length === 0 || present.length === paths.length) return;
  throw new InputError(
    `${present[0]}: would be replaced, but is not part of a whole export; move it, or choose another --out`,
  );
}

async function exportFrames(scenario: CranScenario, folder: string, signal: AbortSignal): Promise<void> {
  checkFolder(folder);
  const { formatReports, formatSites, formatTruth } = await import("../links/files/export.ts");
  const stage = createStage(new Engine(), scenario, 0);
  const { sites, network } = stage.world;
  // Frames are played afresh for each file, which costs less than writing them and keeps none in memory.
  function* play(kind: "warmup" | "scored"): ReturnType<typeof playFrames> {
    for (const played of playFrames(
      stage,
      kind,
      kind === "scored" ? scenario.frames : scenario.warmupFrames,
    )) {
      signal.throwIfAborted();
      yield played;
    }
  }
  await makeFolder(folder);
  await writeWhole(join(folder, "reports.csv"), formatReports(play("scored"), sites));
  await writeWhole(join(folder, "truth.csv"), formatTruth(play("scored"), sites));
  await writeWhole(join(folder, "sites.csv"), formatSites(sites));
  const warm = scenario.warmupFrames > 0;
  if (warm) await writeWhole(join(folder, "warmup.csv"), formatReports(play("warmup"), sites));

  const settings =
    `--sites sites.csv --threshold-db ${network.thresholdDb} --far-m ${network.farM} --slots ${network.slots} ` +
    `--sectors ${network.sectorsPerSite} --access-probability ${network.accessProbability} --seed ${scenario.seed}` +
    `${warm ? " --memory links.memory" : ""} --out links.csv`;
  console.log(`Wrote the first replication to ${folder}. To repeat the simulator's result, run there:`);
  if (warm) console.log(`  rachlab links classify warmup.csv ${settings}`);
  console.log(`  rachlab links classify reports.csv ${settings} --truth truth.csv`);
}

export function addExport(parent: Command): void {
  takingScenario(parent.command("export").description("write simulated frames as files for `links classify`"))
    .requiredOption("--out <dir>", "the folder for sites.csv, reports.csv, truth.csv and any warmup.csv")
    .action(async (source: string, options: { set?: string[]; out: string }) => {
      const scenario = await firstPoint(source, options.set);
      await attended(({ signal }) => exportFrames(scenario, options.out, signal));
    });
}
