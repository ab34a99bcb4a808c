// Does jobs on a pool of workers that have each called `serveJobs`, in Node or a browser.
import type { Pool } from "workerpool";
import type { Study } from "../study.ts";
import { errorOf } from "./failure.ts";
import type { Executor, Watch } from "./scheduler.ts";
import type { Answer, News, Reply, Request } from "./serve.ts";

const studies = new WeakMap<Study, { id: number; jobsSent: number }>();
let lastStudyId = 0;

/** workerpool tells of a crash by its cause, and of an exit only in its message. */
function explainLoss({ cause, message }: Error): Error {
  const exitCode = /exitCode: `(\d+)`/.exec(message)?.[1];
  if (exitCode)
    return new Error(`a worker exited with code ${exitCode}; a module must not call process.exit`);
  return new Error(`a worker crashed: ${cause instanceof Error ? cause.message : message}`, { cause });
}

/** Calls a method of one of the pool's workers. */
export async function ask<R = Answer>(
  pool: Pool,
  method: string,
  request: object,
  { signal, onShare, observe }: Watch,
): Promise<R> {
  signal.throwIfAborted();
  const on = (news: News): void => (typeof news === "number" ? onShare(news) : observe?.(news));
  const task = pool.exec(method, [request], { on });
  // A worker that does not stop within the pool's `workerTerminateTimeout` is ended and replaced.
  const cancel = (): void => void task.cancel();
  signal.addEventListener("abort", cancel);
  try {
    return await task;
  } catch (error) {
    signal.throwIfAborted();
    throw explainLoss(error as Error);
  } finally {
    signal.removeEventListener("abort", cancel);
  }
}

/**
 * Uses `workers` of the pool's workers, or all. The pool may serve any number of runs, also after one
 * has failed or been cancelled. Its owner terminates it.
 */
export function poolExecutor(pool: Pool, workers = Infinity): Executor {
  // In a full pool one job waits for each that runs, so that no worker idles while a result is merged and saved.
  const width = workers < pool.maxWorkers! ? workers : 2 * pool.maxWorkers!;
  return {
    width,
    async execute(study, job, watch) {
      const known = studies.get(study) ?? { id: ++lastStudyId, jobsSent: 0 };
      studies.set(study, known);
      const request: Request = { studyId: known.id, job, observed: watch.observe !== undefined };
      let reply =
        known.jobsSent++ < width ? "unknown study" : await ask<Reply>(pool, "perform", request, watch);
      while (typeof reply === "string")
        reply = await ask<Reply>(pool, "perform", { ...request, scenario: study.given }, watch);
      if ("failure" in reply) throw errorOf(reply.failure);
      return reply.result;
    },
  };
}
