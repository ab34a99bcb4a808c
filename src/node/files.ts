import { createReadStream } from "node:fs";
import { readFile, realpath, stat } from "node:fs/promises";
import { resolve } from "node:path";
import { pipeline } from "node:stream";
import { InputError } from "../base/errors.ts";
import { LIMITS } from "../base/limits.ts";
import { decodeText, joinText, tooLarge } from "../tables/decode.ts";

const USER_FAULTS: Record<string, string> = {
  ENOENT: "no such file or folder",
  ENOTDIR: "a part of the path is a file, not a folder",
  EEXIST: "is a file, not a folder",
  EISDIR: "is a folder, not a file",
  EACCES: "permission denied",
  EPERM: "permission denied",
  EROFS: "the file system is read-only",
  ENAMETOOLONG: "the name is too long",
  Z_DATA_ERROR: "is not valid gzip",
  Z_BUF_ERROR: "the gzip data is cut short",
};

const NO_ROOM: Record<string, string> = {
  ENOSPC: "the disk is full",
  EDQUOT: "your disk quota is used up",
  EFBIG: "the file would pass the largest size allowed",
};

export class NoRoom extends Error {}

/** A system error that the user can mend, in plain words and with its file; any other as it is. */
export function explainFileError(error: unknown, path: string): unknown {
  const code = (error as NodeJS.ErrnoException | undefined)?.code ?? "";
  if (code in NO_ROOM) return new NoRoom(`${path}: cannot be written: ${NO_ROOM[code]}`);
  return code in USER_FAULTS ? new InputError(`${path}: ${USER_FAULTS[code]}`) : error;
}

export const isPacked = (path: string): boolean => /\.gz$/i.test(path);
/** Deflate packs no more bytes than this into one. */
const MOST_EXPANSION = 1032;

async function* streamBytes(path: string): AsyncGenerator<Uint8Array> {
  const gunzip = isPacked(path) && (await import("node:zlib")).createGunzip({ chunkSize: 2 ** 18 });
  const file = createReadStream(path);
  try {
    // The pipeline passes any error on to its last stream, whose reader throws it.
    yield* gunzip ? pipeline(file, gunzip, () => {}) : file;
  } catch (error) {
    throw explainFileError(error, path);
  }
}

/** A file's text in pieces, decompressed if its name ends in .gz. */
export function streamText(path: string): AsyncGenerator<string> {
  return decodeText(streamBytes(path));
}

/** Measures a gzip file by unpacking it and keeping nothing, since the size that it states may be untrue. */
async function checkSize(path: string, limit: number): Promise<void> {
  const { size } = await stat(path).catch((error) => Promise.reject(explainFileError(error, path)));
  if (size > limit) throw tooLarge(path, limit);
  if (!isPacked(path) || size * MOST_EXPANSION <= limit) return;
  let unpacked = 0;
  for await (const { length } of streamBytes(path))
    if ((unpacked += length) > limit) throw tooLarge(path, limit);
}

/** A whole file's text, decompressed if its name ends in .gz. */
export async function readText(path: string, limit: number = LIMITS.tableBytes): Promise<string> {
  await checkSize(path, limit);
  return joinText(streamText(path), path, limit);
}

export async function readBytes(path: string, limit: number = LIMITS.tableBytes): Promise<Uint8Array> {
  await checkSize(path, limit);
  return readFile(path).catch((error) => Promise.reject(explainFileError(error, path)));
}

/** Refuses two names for one file, so that an output cannot replace an input. */
export async function checkDistinct(paths: string[]): Promise<void> {
  const real = await Promise.all(paths.map((path) => realpath(path).catch(() => resolve(path))));
  const repeated = paths.find((_, i) => real.indexOf(real[i]) < i);
  if (repeated)
    throw new InputError(`${repeated}: is named twice, but each input and output needs its own file`);
}
