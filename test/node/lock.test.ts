import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync, utimesSync, writeFileSync } from "node:fs";
import { hostname } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { LOCK, withLock } from "../../src/node/folder/lock.ts";
import { assertRefused } from "../support/assert.ts";
import { folderWith } from "./support.ts";

const ended = spawnSync(process.execPath, ["--version"]).pid;
const lockedBy = (holder) =>
  folderWith({ [LOCK]: { run: "other", host: "elsewhere", pid: ended, ...holder } });
const take = (folder, options) => withLock(folder, options, async () => "taken");

test("whatever times the file system gives the lock, its holder keeps it and others are refused", async () => {
  const folder = folderWith();
  await withLock(folder, {}, async (signal) => {
    const backdating = setInterval(() => utimesSync(join(folder, LOCK), 0, 0), 5);
    await assertRefused(() => take(folder, {}), `in use by another run (process ${process.pid} on `);
    await sleep(1100);
    clearInterval(backdating);
    assert.not(signal.aborted);
  });
  assert.equal(readdirSync(folder), []);
});

test("a lock is taken at once if its process has ended here, or its lease has run out", async () => {
  for (const holder of [{ host: hostname(), renewedAt: Date.now() }, { renewedAt: Date.now() - 121_000 }])
    assert.is(await take(lockedBy(holder), { onNote: assert.unreachable }), "taken");
});

test("another machine's lock is waited for, though it looks a minute old as NFS may show it", async () => {
  const folder = lockedBy({ renewedAt: Date.now() - 60_000 });
  const before = readFileSync(join(folder, LOCK), "utf8");
  const stop = new AbortController();
  const error = await take(folder, { signal: stop.signal, onNote: (note) => stop.abort(note) }).catch(
    (e) => e,
  );
  assert.match(error.cause, /^Waiting up to 5\d s for the lock of another run \(process \d+ on elsewhere\)/);
  assert.is(readFileSync(join(folder, LOCK), "utf8"), before);
});

test("a run whose lock was taken stops, and leaves the new lock alone", async () => {
  const folder = folderWith();
  const reason = await withLock(folder, {}, async (signal) => {
    writeFileSync(join(folder, LOCK), '{"run":"other"}');
    await sleep(60_000, undefined, { signal }).catch(() => {});
    return signal.reason;
  });
  assert.match(reason.message, /another run has taken this folder over/);
  assert.is(readFileSync(join(folder, LOCK), "utf8"), '{"run":"other"}');
});

test.run();
