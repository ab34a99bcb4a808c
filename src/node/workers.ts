import { createRequire } from "node:module";
import { availableParallelism } from "node:os";
import type { Pool } from "workerpool";
import { InputError, quote } from "../base/errors.ts";
import type { Plan } from "../study/run.ts";
import { poolExecutor } from "../study/work/pool.ts";
import { type Executor, thisThread } from "../study/work/scheduler.ts";
import { type Fingerprints, fingerprintModules, holdsFunction, moduleLoader } from "./modules.ts";

export const MAX_WORKERS = 1024;

/** Starting a worker, and warming up its code, costs about this much of its time. */
const START_MS = 250;

/** The path of a script in the command's build, which the library uses too. */
export function builtScript(name: string): string {
  return createRequire(import.meta.url).resolve(`#build/cli/${name}.js`);
}

async function startPool(size: number, modules: Fingerprints): Promise<Pool> {
  const { default: workerpool } = await import("workerpool");
  return workerpool.pool(builtScript("worker"), {
    maxWorkers: size,
    workerType: "thread",
    workerTerminateTimeout: 250,
    // Some of the caller's options, such as --input-type, would stop a worker from starting.
    workerThreadOpts: { workerData: modules, execArgv: [] },
  });
}

/**
 * Lends an `executor` option that any number of `run` calls may share, and ends its workers afterwards.
 * With no `count`, it uses as many cores as the work so far pays for.
 *
 * Modules always run in workers, which can be stopped and which start with fresh code.
 * Functions cannot be sent to a worker, so a scenario that holds one stays on the calling thread.
 */
export async function withWorkers<T>(
  count: number | undefined,
  work: (executor: (plan: Plan) => Promise<Executor>) => Promise<T>,
): Promise<T> {
  if (count !== undefined && !(Number.isInteger(count) && count >= 1 && count <= MAX_WORKERS)) {
    throw new InputError(`workers is ${quote(count)}, but must be a whole number from 1 to ${MAX_WORKERS}`);
  }
  const pools = new Map<string, Promise<Pool>>();
  let plannedMs = 0;

  async function executor({ study, ms, jobs }: Plan): Promise<Executor> {
    const modules = await fingerprintModules(study.given);
    plannedMs += ms;
    const wanted = count ?? Math.max(1, Math.min(availableParallelism(), Math.floor(plannedMs / START_MS)));
    const alone = Math.min(wanted, jobs) === 1 && Object.keys(modules).length === 0;
    if (alone || holdsFunction(study.given)) return thisThread(moduleLoader(modules));

    const code = JSON.stringify(modules);
    if (!pools.has(code)) pools.set(code, startPool(wanted, modules));
    return poolExecutor(Object.assign(await pools.get(code)!, { maxWorkers: wanted }));
  }

  try {
    return await work(executor);
  } finally {
    // Not awaited: the promise never settles if a worker has died while idle.
    for (const pool of pools.values()) void (await pool).terminate(true);
  }
}
