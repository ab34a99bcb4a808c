// The worker's side of `poolExecutor`, for Node and browsers alike.
import workerpool from "workerpool";
import type { Tree } from "../../model/tree.ts";
import { Study } from "../study.ts";
import { type Failure, failureOf } from "./failure.ts";
import type { Job } from "./jobs.ts";
import type { Observed, Surroundings } from "../../model/context.ts";
import { performJob } from "./perform.ts";

export interface Request {
  /** Stands for the scenario, which may be large and so is not sent with every job. */
  studyId: number;
  scenario?: Tree;
  job: Job;
  observed: boolean;
}

export type Answer = { result: unknown } | { failure: Failure };
export type Reply = Answer | "unknown study";

/** What a worker says during a job: the share done, or a step of training. */
export type News = number | Observed;

/** Makes this thread a worker. Without `loadModule`, modules are refused. It offers any other `methods` too. */
export function serveJobs(loadModule?: Surroundings["loadModule"], methods = {}): void {
  const tell: (news: News) => void = workerpool.workerEmit;
  let latest: { id: number; study: Study } | undefined;
  let running: { stop: AbortController; reply: Promise<Reply> } | undefined;

  async function answer({ studyId, scenario, job, observed }: Request, signal: AbortSignal): Promise<Reply> {
    try {
      if (latest?.id !== studyId) {
        if (!scenario) return "unknown study";
        latest = { id: studyId, study: new Study(scenario) };
      }
      const surroundings = { signal, loadModule, onShare: tell, observe: observed ? tell : undefined };
      return { result: await performJob(latest.study, job, surroundings) };
    } catch (error) {
      return { failure: failureOf(error) };
    }
  }

  /** A worker that winds up a cancelled job in time stays in its pool. */
  async function windUp(): Promise<void> {
    running!.stop.abort();
    await running!.reply;
    running = undefined;
  }

  function perform(
    this: { worker: { addAbortListener(listener: typeof windUp): void } },
    request: Request,
  ): Promise<Reply> {
    // workerpool keeps a listener until it has been called.
    if (!running) this.worker.addAbortListener(windUp);
    const stop = new AbortController();
    running = { stop, reply: answer(request, stop.signal) };
    return running.reply;
  }
  workerpool.worker({ ...methods, perform });
}
