// Does the unfinished jobs of each phase as one Slurm job array, whose tasks save into the study's checkpoints.
import { randomUUID } from "node:crypto";
import { readFile, realpath } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { Study } from "../../study/study.ts";
import { errorOf } from "../../study/work/failure.ts";
import type { Job } from "../../study/work/jobs.ts";
import type { Executor } from "../../study/work/scheduler.ts";
import type { Checkpoints } from "../folder/checkpoints.ts";
import { digestOf } from "../folder/digest.ts";
import { TakenOver } from "../folder/lock.ts";
import { fingerprintModules } from "../modules.ts";
import { builtScript } from "../workers.ts";
import { TASK_FILES, writeBatch } from "./batch.ts";
import {
  type Task,
  arrayLimit,
  cancelNamed,
  checkSbatchOptions,
  isTooLarge,
  namedClusters,
  submit,
  tasksNamed,
} from "./commands.ts";

export interface SlurmOptions {
  /** These three go to `sbatch` as they are. The time limit is that of one task. */
  partition?: string;
  time?: string;
  account?: string;
  /** Any other options of `sbatch`, such as "--mem=2G". */
  sbatch?: string[];
  /** Told in a sentence of each array that is submitted, waited for, or kept from starting. */
  onNote?: (note: string) => void;
}

const TASK_MS = 10_000;
const DEFAULT_TASKS = 200;
/** The controller is shared by everyone, so it is asked less often as the wait grows. */
const POLL_MS = { first: 500, last: 30_000, growth: 1.1 };
/** A busy controller fails to answer now and then. */
const FAILED_POLLS = 10;

/** Gives the listed tasks once all have ended, calling `look` after each poll. */
async function waitFor(
  list: () => Promise<Task[]>,
  signal: AbortSignal,
  look: (tasks?: Task[]) => Promise<void>,
): Promise<Task[]> {
  let failures = 0;
  for (let pause = POLL_MS.first; ; pause = Math.min(POLL_MS.last, pause * POLL_MS.growth)) {
    await sleep(pause, undefined, { signal });
    const tasks = await list().catch((error) => {
      if (++failures === FAILED_POLLS) throw error;
      return undefined;
    });
    await look(tasks);
    if (!tasks) continue;
    failures = 0;
    if (tasks.every(({ ended }) => ended)) return tasks;
  }
}

/** Why an array left work undone: a task's own error if one was saved, else what Slurm says. */
async function shortfall(batch: string, size: number, array: string, tasks: Task[]): Promise<Error> {
  for (let task = 0; task < size; task++) {
    const failure = await readFile(`${batch}-${task}${TASK_FILES.failure}`, "utf8")
      .then(JSON.parse)
      .catch(() => undefined);
    if (failure) return errorOf(failure);
  }
  const states = tasks.filter((task) => task.array === array).map(({ state }) => state);
  const counts = [...new Set(states)]
    .toSorted()
    .map((state) => `${states.filter((other) => other === state).length} ${state}`);
  return new Error(
    `Slurm job ${array} left work unfinished (${counts.join(", ") || "its tasks are no longer listed"}). ` +
      `Run the same command to submit what is missing. Logs: ${batch}-*${TASK_FILES.log}`,
  );
}

/** `mostTasks` bounds an array. By default each task gets at least ten seconds of work, and there are at most 200. */
export async function slurmExecutor(
  study: Study,
  store: Checkpoints,
  options: SlurmOptions,
  mostTasks?: number,
): Promise<Executor> {
  checkSbatchOptions(options.sbatch ?? []);
  const modules = await fingerprintModules(study.given);
  // The same for every run on this folder, so that a new run finds the tasks of one that was killed.
  const name = `rachlab-${digestOf(store.identity, await realpath(store.folder)).slice(0, 12)}`;
  let clusters = namedClusters();
  const list = (): Promise<Task[]> => tasksNamed(name, clusters);

  /** Halves the array for as long as the cluster refuses its size. */
  async function submitArray(jobs: Job[]): Promise<{ batch: string; size: number; array: string }> {
    const ms = jobs.reduce((sum, job) => sum + job.ms, 0);
    const wanted = mostTasks ?? Math.min(DEFAULT_TASKS, Math.ceil(ms / TASK_MS));
    const largest = Math.max(1, Math.min(wanted, jobs.length, await arrayLimit(namedClusters())));
    const batch = join(store.folder, `batch-${randomUUID().slice(0, 8)}`);
    const chosen = (["partition", "time", "account"] as const).filter((key) => options[key] !== undefined);
    for (let size = largest; ; size = Math.ceil(size / 2)) {
      await writeBatch(batch, {
        identity: store.identity,
        scenario: study.given,
        modules,
        jobs,
        tasks: size,
      });
      const submitted = await submit([
        "--output=/dev/null",
        ...chosen.map((key) => `--${key}=${options[key]}`),
        ...(options.sbatch ?? []),
        `--job-name=${name}`,
        `--array=0-${size - 1}`,
        `${batch}.sh`,
        process.execPath,
        builtScript("task"),
        batch,
      ]).catch((error: Error) => {
        if (!isTooLarge(error)) throw error;
        if (size > 1) return undefined;
        throw new Error(
          `Slurm would not take even one task. If you are at your limit of submitted jobs, run the same command once some have ended. ${error.message}`,
        );
      });
      if (!submitted) continue;
      const { array, cluster } = submitted;
      clusters = cluster ?? clusters;
      const where = cluster ? ` on ${cluster}` : "";
      const why = size < largest ? `, as the cluster refused ${largest}` : "";
      options.onNote?.(
        `Submitted Slurm job ${array}${where}: ${jobs.length} pieces of work in an array of ${size}${why}.`,
      );
      return { batch, size, array };
    }
  }

  const noted = new Set<string>();
  function noteObstacles(tasks: Task[]): void {
    for (const { array, obstacle } of tasks) {
      // The rest of a reason, such as a list of nodes, changes as it waits.
      const kind = `${array} ${obstacle?.split(/\W/)[0]}`;
      if (!obstacle || noted.has(kind)) continue;
      noted.add(kind);
      options.onNote?.(
        `Slurm job ${array} cannot start as things stand: ${obstacle}. Still waiting; Ctrl-C cancels it.`,
      );
    }
  }

  return {
    width: 4,
    async stage(jobs, { signal, onDone }) {
      const missing = new Map<string, Job>();
      for (const job of jobs) {
        const key = store.keyOf(job);
        if (!store.has(key)) missing.set(key, job);
      }
      if (missing.size === 0) return;
      const look = async (tasks: Task[] = []): Promise<void> => {
        noteObstacles(tasks);
        await store.scan();
        for (const [key, job] of missing) if (store.has(key) && missing.delete(key)) onDone(job);
      };

      try {
        clusters = namedClusters();
        const earlier = (await list()).find(({ ended }) => !ended);
        if (earlier)
          options.onNote?.(`Waiting for Slurm job ${earlier.array}, which an earlier run submitted.`);
        await (earlier ? waitFor(list, signal, look) : look());
        if (missing.size === 0) return;
        // Dealt out in this order, the tasks get even shares.
        const costliestFirst = [...missing.values()].toSorted((a, b) => b.ms - a.ms);
        const { batch, size, array } = await submitArray(costliestFirst);
        const tasks = await waitFor(list, signal, look);
        if (missing.size > 0) throw await shortfall(batch, size, array, tasks);
      } catch (error) {
        // The run that took over is waiting for these very tasks.
        if (signal.aborted && !(signal.reason instanceof TakenOver)) await cancelNamed(name, clusters);
        throw error;
      }
    },
    execute: () =>
      Promise.reject(new Error(`${store.folder}: changed during the run; run the same command again`)),
  };
}
