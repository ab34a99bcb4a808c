import { type RunOptions, planStudy, runPlan } from "../study/run.ts";
import { beamChecks } from "./beam.ts";
import type { Check, Runner } from "./check.ts";
import { cranChecks } from "./cran.ts";
import { rachChecks } from "./rach.ts";

/** Runs quick forms of the published experiments, all at once, and sets our results beside theirs. */
export async function validate({ onProgress, ...options }: RunOptions = {}): Promise<{ rows: Check[] }> {
  const runs: { ms: number; share: number }[] = [];
  const run: Runner = async (scenario) => {
    const plan = await planStudy(scenario);
    const own = { ms: plan.ms, share: 0 };
    runs.push(own);
    return runPlan(plan, {
      ...options,
      onProgress({ share }) {
        own.share = share;
        const done = runs.reduce((sum, each) => sum + each.ms * each.share, 0);
        onProgress?.({ share: done / runs.reduce((sum, each) => sum + each.ms, 0), remainingS: null });
      },
    });
  };
  return { rows: (await Promise.all([beamChecks(run), cranChecks(run), rachChecks(run)])).flat() };
}
