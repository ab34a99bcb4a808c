import workerpool from "workerpool";
import type { Figure } from "../../model/figure.ts";
import type { Tree } from "../../model/tree.ts";
import { figuresOf } from "../../report/figures.ts";
import { type Plan, type Policy, type Result, runPlan } from "../../study/run.ts";
import { poolExecutor } from "../../study/work/pool.ts";
import type { Progress } from "../../study/work/progress.ts";
import { type Executor, thisThread } from "../../study/work/scheduler.ts";
import { followTraining } from "../beam/curves.ts";
import { PAGE_LIMITS } from "../limits.ts";
import { planPlayable } from "./scenario.ts";
import type { Watch } from "./serve.ts";

export interface Finished {
  result: Result;
  figures: Figure[];
  /** By scheme, the first policy trained at the first point. */
  policies: Record<string, Policy["files"]>;
  /** A saved result, which was only opened, has none. */
  elapsedMs?: number;
}

export type StudyNews = { progress: Progress } | { curves: Figure[] };

/** Shorter work is over before more workers would have started. */
const SHARED_FROM_MS = 400;

let pool: workerpool.Pool | undefined;

function executorFor({ ms, jobs }: Plan, cores: number): Executor {
  if (ms < SHARED_FROM_MS || jobs === 1 || cores === 1) return thisThread();
  pool ??= workerpool.pool(new URL("jobs.js", import.meta.url).href, {
    maxWorkers: cores,
    workerOpts: { type: "module" },
  });
  return poolExecutor(pool);
}

/** Runs a scenario, or gives its cost where that is too high for work that nobody asked for. A `saved` result needs only its figures. */
export async function runStudy(
  { scenario, asked, saved, cores }: { scenario: Tree; asked: boolean; saved?: Result; cores: number },
  { signal, tell }: Watch<StudyNews>,
): Promise<Finished | { heldMs: number }> {
  if (saved) return { result: saved, figures: await figuresOf(saved), policies: {} };
  const plan = await planPlayable(scenario);
  if (!asked && plan.ms > PAGE_LIMITS.unaskedMs) return { heldMs: plan.ms };

  const policies: Finished["policies"] = {};
  const startedAt = performance.now();
  const result = await runPlan(plan, {
    signal,
    executor: () => executorFor(plan, cores),
    onTraining: followTraining((curves) => tell({ curves })),
    onProgress: (progress) => tell({ progress }),
    onPolicy({ point, index, scheme, files }) {
      if (point === 0 && index === 0) policies[scheme] = files;
    },
  });
  const elapsedMs = performance.now() - startedAt;
  return { result, figures: await figuresOf(result), policies, elapsedMs };
}
