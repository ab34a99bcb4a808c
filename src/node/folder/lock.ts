// One run to a folder. The lock is a file that says who holds it and when they last renewed it. File times play no
// part, since some file systems round them to 2 s and NFS caches them. A lock taken wrongly costs only time:
// journals are private, and all other files are replaced whole.
import { randomUUID } from "node:crypto";
import { closeSync, openSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { hostname } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { InputError } from "../../base/errors.ts";
import { leftovers } from "../leftovers.ts";

export const LOCK = ".rachlab-lock.json";

const RENEW_MS = 1000;
/** Twice the longest that NFS, by default, shows another machine an old state of a file. */
const LEASE_MS = 120_000;
const POLL_MS = 100;

interface Holder {
  run: string;
  host: string;
  pid: number;
  renewedAt: number;
}

/** Why a run stops once its lock has lapsed, as while it was suspended, and another has taken it. */
export class TakenOver extends Error {}

const codeOf = (error: unknown): string | undefined => (error as NodeJS.ErrnoException).code;

/** Nothing if there is no lock. One that is still being written, or is damaged, says nothing of its holder. */
function holderIn(path: string): Partial<Holder> | undefined {
  try {
    return { ...JSON.parse(readFileSync(path, "utf8")) };
  } catch (error) {
    return codeOf(error) === "ENOENT" ? undefined : {};
  }
}

function isDead({ host, pid }: Partial<Holder>): boolean {
  try {
    // Signal 0 only asks whether the process exists.
    if (host === hostname()) process.kill(pid!, 0);
    return false;
  } catch (error) {
    return codeOf(error) === "ESRCH";
  }
}

const textOf = (run: string): string =>
  JSON.stringify({ run, host: hostname(), pid: process.pid, renewedAt: Date.now() } satisfies Holder);

/** Makes the lock, unless there is one. */
function create(path: string, run: string): boolean {
  let file: number | undefined;
  try {
    file = openSync(path, "wx");
    writeFileSync(file, textOf(run));
    return true;
  } catch (error) {
    if (file !== undefined) rmSync(path);
    if (codeOf(error) === "EEXIST") return false;
    throw error;
  } finally {
    if (file !== undefined) closeSync(file);
  }
}

interface Waiting {
  signal?: AbortSignal;
  onNote?: (note: string) => void;
}

/** Watches another run's lock until it is renewed, which is refused, or until it is released or lapses. */
async function acquire(folder: string, run: string, { signal, onNote }: Waiting): Promise<void> {
  const path = join(folder, LOCK);
  const startedAt = Date.now();
  let first: Partial<Holder> | undefined;
  let noted = false;
  while (!create(path, run)) {
    const holder = holderIn(path) ?? {};
    const who = holder.run ? ` (process ${holder.pid} on ${holder.host})` : "";
    if (holder.run) first ??= holder;
    if (holder.run && holder.renewedAt !== first!.renewedAt) {
      throw new InputError(
        `${folder}: is in use by another run${who}; wait for that to end, or give another folder`,
      );
    }
    // The holder's clock may be ahead of ours.
    const leftMs = Math.min(holder.renewedAt ?? Infinity, startedAt) + LEASE_MS - Date.now();
    if (isDead(holder) || !(leftMs > 0)) rmSync(path, { force: true });
    else await sleep(POLL_MS, undefined, { signal });
    if (noted || Date.now() - startedAt < 3 * RENEW_MS) continue;
    noted = true;
    onNote?.(
      `Waiting up to ${Math.ceil(leftMs / 1000)} s for the lock of another run${who} to lapse. If that run has ended, you may delete ${path}.`,
    );
  }
}

/** Does `work` as the only run in a folder. Its signal follows the given one, and aborts if another run takes over. */
export async function withLock<T>(
  folder: string,
  waiting: Waiting,
  work: (signal: AbortSignal) => Promise<T>,
): Promise<T> {
  const [path, run, lost] = [join(folder, LOCK), randomUUID(), new AbortController()];
  waiting.signal?.throwIfAborted();
  await acquire(folder, run, waiting);
  leftovers.add(path);

  function renew(): void {
    const holder = holderIn(path);
    if (!holder || (holder.run ?? run) !== run) {
      clearInterval(timer);
      leftovers.delete(path);
      return lost.abort(new TakenOver(`${folder}: another run has taken this folder over`));
    }
    try {
      // In place, which needs no room on the disk.
      writeFileSync(path, textOf(run), { flag: "r+" });
    } catch {
      // The lease outlasts many failed renewals.
    }
  }
  const timer = setInterval(renew, RENEW_MS).unref();
  try {
    return await work(AbortSignal.any([lost.signal, waiting.signal ?? lost.signal]));
  } finally {
    clearInterval(timer);
    if (!lost.signal.aborted) leftovers.delete(path);
    if (holderIn(path)?.run === run) rmSync(path, { force: true });
  }
}
