// The file that says which study a folder holds, and the result that it vouches for.
import { readFile, readdir } from "node:fs/promises";
import { join } from "node:path";
import { InputError, quote } from "../../base/errors.ts";
import { VERSION } from "../../base/version.ts";
import type { Result } from "../../study/run.ts";
import { resultInJson } from "../result-json.ts";
import { writeWhole } from "../write.ts";
import { FOLDER_FORMAT } from "./checkpoints.ts";
import { digestOf } from "./digest.ts";

const RECORD = "rachlab-study.json";
export const RESULT = "result.json";

/** What systems and tools put in a folder unasked: hidden files such as .DS_Store, and the like on Windows and servers. */
const CLUTTER =
  /^(\.|(thumbs\.db|ehthumbs\.db|desktop\.ini|icon\r|lost\+found|\$recycle\.bin|system volume information|@eadir)$)/i;

export interface StudyRecord {
  format: number;
  version: string;
  identity: string;
  /** The digest of result.json, once the study is finished. */
  result?: string;
}

export function writeRecord(folder: string, identity: string, result?: string): Promise<void> {
  const record: StudyRecord = { format: FOLDER_FORMAT, version: VERSION, identity, result };
  return writeWhole(join(folder, RECORD), `${JSON.stringify(record, null, 2)}\n`);
}

/** A folder's record, or nothing if it has none. */
export async function readRecord(folder: string): Promise<StudyRecord | undefined> {
  if (!(await readdir(folder)).includes(RECORD)) return undefined;
  const text = await readFile(join(folder, RECORD), "utf8");
  const record = await Promise.resolve(text)
    .then(JSON.parse)
    .catch(() => null);
  if (typeof record?.identity !== "string")
    throw new InputError(`${folder}: its ${RECORD} is damaged; give another folder`);
  if (record.format === FOLDER_FORMAT) return record;
  throw new InputError(
    `${folder}: has format ${quote(record.format)}, but only ${FOLDER_FORMAT} is read; use the release that wrote it`,
  );
}

/** The result of a finished study, unless its file is gone or has been changed. */
export async function storedResult(folder: string, record: StudyRecord): Promise<Result | undefined> {
  if (!record.result || !(await readdir(folder)).includes(RESULT)) return undefined;
  const bytes = await readFile(join(folder, RESULT));
  return digestOf(bytes) === record.result ? resultInJson(bytes) : undefined;
}

export async function checkEmpty(folder: string): Promise<void> {
  const foreign = (await readdir(folder)).find((name) => !CLUTTER.test(name) && name !== RECORD);
  if (foreign !== undefined)
    throw new InputError(
      `${folder}: holds other files, such as ${quote(foreign)}; give a new or empty folder`,
    );
}
