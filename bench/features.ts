// Times whole features against the programs that users would run instead.
import { Unavailable } from "../test/reference/programs.ts";
import type { FeatureCase } from "./case.ts";
import type { Comparison } from "./suite.ts";
import { timeAsync } from "./timing.ts";

export interface FeatureResult {
  name: string;
  unit: string;
  /** For one unit. */
  seconds: number;
  comparisons: Comparison[];
  skipped: string[];
}

/** An outside program is run up to this often, while that takes under `RIVAL_BUDGET_S`, for a mean and its spread. */
const RIVAL_RUNS = 3;
const RIVAL_BUDGET_S = 10;

export async function measureFeature(feature: FeatureCase, budgetS: number): Promise<FeatureResult> {
  const work = await feature.setUp();
  await work();
  let [units, calls] = [0, 0];
  const timing = await timeAsync(async () => {
    units += await work();
    calls++;
  }, budgetS);
  const seconds = (timing.seconds * calls) / units;

  const result: FeatureResult = {
    name: feature.name,
    unit: feature.unit,
    seconds,
    comparisons: [],
    skipped: [],
  };
  for (const rival of feature.rivals) {
    try {
      const runs: number[] = [];
      const start = performance.now();
      while (runs.length < RIVAL_RUNS && performance.now() - start < 1000 * RIVAL_BUDGET_S)
        runs.push(await rival.seconds());
      // The rival gets its best run; the error still counts how far its runs lay apart.
      const best = Math.min(...runs);
      const ratio = best / seconds;
      const ratioError =
        runs.length > 1 ? ratio * Math.hypot(timing.error, (Math.max(...runs) / best - 1) / 2) : null;
      result.comparisons.push({ rival: rival.name, seconds: best, ratio, ratioError, target: rival.target });
    } catch (error) {
      if (!(error instanceof Unavailable)) throw error;
      result.skipped.push(`${rival.name}: ${error.message}`);
    }
  }
  return result;
}
