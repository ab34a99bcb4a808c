// Making files and folders, so that a failure names its cause and leaves nothing half done.
import { closeSync, fdatasync, openSync, rmSync, writeFile } from "node:fs";
import { mkdir, realpath, rename, stat } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { pipeline } from "node:stream";
import { promisify } from "node:util";
import { InputError } from "../base/errors.ts";
import { explainFileError, isPacked } from "./files.ts";
import { leftovers } from "./leftovers.ts";

export type Contents =
  string | Uint8Array | Iterable<string | Uint8Array> | AsyncIterable<string | Uint8Array>;

/** The name of a file that is still being written. */
export const PARTIAL = /^\..*\.[\da-f-]{36}\.partial$/s;

/** Makes a folder and those above it. Node's own `recursive` reports a full or read-only disk as "no such file". */
export async function makeFolder(path: string, hasParent = false): Promise<void> {
  try {
    await mkdir(path);
  } catch (error) {
    if ((await stat(path).catch(() => undefined))?.isDirectory()) return;
    const lacksParent = !hasParent && (error as NodeJS.ErrnoException).code === "ENOENT";
    if (!lacksParent || dirname(path) === path) throw explainFileError(error, path);
    await makeFolder(dirname(path));
    await makeFolder(path, true);
  }
}

/** Writes a file whole or not at all, compressed if its name ends in .gz. An error from `contents` leaves the old file. */
export async function writeWhole(path: string, contents: Contents): Promise<void> {
  const existing = await stat(path).catch(() => undefined);
  if (existing && !existing.isFile())
    throw new InputError(`${path}: is not a plain file, so it cannot be replaced`);
  const target = existing ? await realpath(path) : path;
  const partial = join(dirname(target), `.${basename(target).slice(0, 100)}.${crypto.randomUUID()}.partial`);
  const pieces = typeof contents === "string" || contents instanceof Uint8Array ? [contents] : contents;
  const gzip = isPacked(path) && (await import("node:zlib")).createGzip();
  try {
    // Opened at once, so that the file cannot appear just after a signal has had the leftovers removed.
    const file = openSync(partial, "wx", existing?.mode);
    leftovers.add(partial);
    try {
      for await (const piece of gzip ? pipeline(pieces, gzip, () => {}) : pieces)
        await promisify(writeFile)(file, piece);
      await promisify(fdatasync)(file);
    } finally {
      closeSync(file);
    }
    await rename(partial, target);
  } catch (error) {
    if (leftovers.has(partial)) rmSync(partial, { force: true });
    throw explainFileError(error, path);
  } finally {
    leftovers.delete(partial);
  }
}
