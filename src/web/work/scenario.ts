// Scenarios on their way to the engine, and out of the page.
import { InputError, quote } from "../../base/errors.ts";
import type { BaseScenario } from "../../model/model.ts";
import type { Tree } from "../../model/tree.ts";
import { type Plan, planStudy } from "../../study/run.ts";
import { mapFileKeys, readFileKeys } from "../../study/scenario/files.ts";
import { Study } from "../../study/study.ts";
import { PAGE_LIMITS } from "../limits.ts";

/** Refuses modules, and sweeps whose rows would swamp the page. */
async function playable(given: Tree): Promise<Study> {
  await mapFileKeys(given, (text, key, { path }) => {
    if (!key.module) return text;
    throw new InputError(`is ${quote(text)}, but the playground runs no modules: use rachlab run`, path);
  });
  const study = new Study(await readFileKeys(given));
  const rows = study.points * Object.keys(study.scenarioAt(0).schemes).length;
  if (rows <= PAGE_LIMITS.rows) return study;
  throw new InputError(
    `gives ${rows} rows, but the playground shows at most ${PAGE_LIMITS.rows}: use rachlab run`,
    "sweep",
  );
}

export async function planPlayable(given: Tree): Promise<Plan> {
  return planStudy((await playable(given)).given);
}

/** The first point of a scenario, which is the one that views draw. */
export async function firstPoint<Scenario extends BaseScenario>(given: Tree): Promise<Scenario> {
  return (await playable(given)).scenarioAt(0) as Scenario;
}

/** The scenario with every key, as YAML that `rachlab run` takes. */
export async function scenarioFile(given: Tree): Promise<string> {
  const { formatScenario } = await import("../../study/scenario/template.ts");
  return formatScenario((await planStudy(given)).scenario);
}
