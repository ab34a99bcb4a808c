import type { Study } from "../study.ts";
import type { Job, PrepareJob } from "./jobs.ts";
import type { Observed, Surroundings } from "../../model/context.ts";
import { performJob } from "./perform.ts";
import type { ProgressMeter } from "./progress.ts";

/** How a job is followed and stopped. */
export interface Watch {
  signal: AbortSignal;
  onShare: (share: number) => void;
  observe?: (values: Observed) => void;
}

/** Where jobs are done: this thread, a pool of workers, or a cluster. */
export interface Executor {
  /** How many jobs to keep in flight. */
  width: number;
  /** Sees all the jobs of a phase before any is asked for. A cluster does them here, into the store. */
  stage?(jobs: Iterable<Job>, watch: { signal: AbortSignal; onDone: (job: Job) => void }): Promise<void>;
  /** Gives what `performJob` gives, and rejects soon after the signal aborts. */
  execute(study: Study, job: Job, watch: Watch): Promise<unknown>;
}

/** Keeps the results of finished jobs, so that a study can resume. */
export interface Store {
  load(job: Job): Promise<unknown>;
  save(job: Job, result: unknown): void;
}

export function thisThread(loadModule?: Surroundings["loadModule"]): Executor {
  return { width: 1, execute: (study, job, watch) => performJob(study, job, { ...watch, loadModule }) };
}

export interface Schedule {
  study: Study;
  executor: Executor;
  store?: Store;
  signal?: AbortSignal;
  meter: ProgressMeter;
  onTraining?: (step: PrepareJob["prepare"] & { values: Observed }) => void;
}

/** Gets every job done, and hands the results to `take` in the order of the jobs. The first failure stops the rest. */
export async function schedule<J extends Job>(
  { study, executor, store, signal: outer, meter, onTraining }: Schedule,
  jobs: () => IterableIterator<J>,
  take: (job: J, result: unknown) => void,
): Promise<void> {
  outer?.throwIfAborted();
  // Each lane has a signal of its own, because Node warns of a leak at more than ten listeners on one.
  const stops = Array.from({ length: executor.width }, () => new AbortController());
  const { signal } = stops[0];
  const fail = (reason: unknown): void => stops.forEach((stop) => stop.abort(reason));
  const cancel = (): void => fail(outer!.reason);
  const queue = jobs();
  const early = new Map<number, [J, unknown]>();
  const staged = new Set<string>();
  let [started, taken] = [0, 0];

  /** News from a worker arrives outside any promise, so a listener's error has to be caught here. */
  function guarded<T>(listener: (news: T) => void): (news: T) => void {
    return (news) => {
      try {
        if (!signal.aborted) listener(news);
      } catch (error) {
        fail(error);
      }
    };
  }

  async function obtain(job: Job, { signal }: AbortController): Promise<unknown> {
    const saved = await store?.load(job);
    if (saved !== undefined) {
      if (!staged.has(job.id)) meter.restore(job);
      return saved;
    }
    const result = await executor.execute(study, job, {
      signal,
      onShare: guarded((share) => meter.advance(job, share)),
      observe:
        onTraining && "prepare" in job
          ? guarded((values) => onTraining({ ...job.prepare, values }))
          : undefined,
    });
    store?.save(job, result);
    meter.finish(job);
    return result;
  }

  async function lane(stop: AbortController): Promise<void> {
    for (let next = queue.next(); !next.done && !signal.aborted; next = queue.next()) {
      const place = started++;
      early.set(place, [next.value, await obtain(next.value, stop)]);
      for (; early.has(taken) && !signal.aborted; early.delete(taken++)) take(...early.get(taken)!);
    }
  }

  outer?.addEventListener("abort", cancel);
  try {
    const onDone = (job: Job): void => {
      staged.add(job.id);
      meter.finish(job);
    };
    await executor.stage?.(jobs(), { signal, onDone }).catch(fail);
    await Promise.all(stops.map((stop) => lane(stop).catch(fail)));
    signal.throwIfAborted();
  } finally {
    outer?.removeEventListener("abort", cancel);
  }
}
