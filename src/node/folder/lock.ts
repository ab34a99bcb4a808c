import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { lock } from "proper-lockfile";
import { InputError } from "../../base/errors.ts";

export const LOCK = ".rachlab.lock";

/**
 * A lock that has not been renewed for this long was left by a killed run. It can be this short because the lock
 * only prevents doing the work twice: journals are private, and all other files are replaced whole.
 */
const STALE_MS = 2000;
/** A new lock is dated up to a second ahead, and some file systems keep only whole seconds. */
const PATIENCE_MS = STALE_MS + 2500;

// Node reports a file over `ulimit -f` as an error, but proper-lockfile would let its signal end the process.
process.on("SIGXFSZ", () => {});

/** Why a run stops once its lock has lapsed, as while it was suspended, and another has taken it. */
export class TakenOver extends Error {}

/** Does `work` as the only run in a folder. Its signal follows `outer`, and aborts if another run takes over. */
export async function withLock<T>(
  folder: string,
  outer: AbortSignal | undefined,
  work: (signal: AbortSignal) => Promise<T>,
): Promise<T> {
  const lost = new AbortController();
  const options = {
    lockfilePath: join(folder, LOCK),
    stale: STALE_MS,
    onCompromised: () => lost.abort(new TakenOver(`${folder}: another run has taken this folder over`)),
  };
  const deadline = performance.now() + PATIENCE_MS;
  async function acquire(): Promise<() => Promise<void>> {
    outer?.throwIfAborted();
    return lock(folder, options).catch((error: NodeJS.ErrnoException) => {
      if (error.code !== "ELOCKED") throw error;
      if (performance.now() < deadline) return sleep(100).then(acquire);
      throw new InputError(
        `${folder}: is in use by another run; wait for that to end, or give another folder`,
      );
    });
  }

  const release = await acquire();
  try {
    return await work(outer ? AbortSignal.any([outer, lost.signal]) : lost.signal);
  } finally {
    if (!lost.signal.aborted) await release();
  }
}
