// A user's classifier for `links classify`. Like a study's modules it runs in a worker, which can be stopped.
import type { Pool } from "workerpool";
import type { CustomClassifier } from "../links/classifiers/custom.ts";
import { errorOf } from "../study/work/failure.ts";
import { ask } from "../study/work/pool.ts";
import { fingerprintOf } from "./modules.ts";
import { startPool } from "./workers.ts";

/** Lends a `loadModule` for one classification, and ends its worker afterwards. */
export async function withClassifierThread<T>(
  { seed, signal }: { seed: number; signal: AbortSignal },
  work: (loadModule: (path: string) => Promise<unknown>) => Promise<T>,
): Promise<T> {
  let pool: Pool | undefined;
  async function loadModule(path: string): Promise<unknown> {
    const thread = (pool = await startPool(1, { [path]: await fingerprintOf(path) }));
    return async (...[frame, { memory }]: Parameters<CustomClassifier>) => {
      const reply = await ask(thread, "score", { path, seed, frame }, { signal, onShare() {} });
      if ("failure" in reply) throw errorOf(reply.failure);
      const { scores, remembers } = reply.result as { scores: Float32Array; remembers: boolean };
      // The module's own memory stays in the worker. This side only shows that there is one.
      if (remembers) memory.inWorker = true;
      return scores;
    };
  }
  try {
    return await work(loadModule);
  } finally {
    void pool?.terminate(true);
  }
}
