// The file that says which study a folder holds.
import { readFile, readdir } from "node:fs/promises";
import { join } from "node:path";
import { InputError, quote } from "../../base/errors.ts";
import { VERSION } from "../../base/version.ts";
import type { Tree } from "../../model/tree.ts";
import { mapFileKeys } from "../../study/scenario/files.ts";
import { PARTIAL, writeWhole } from "../files.ts";
import { fingerprintModules, holdsFunction } from "../modules.ts";
import { FOLDER_FORMAT } from "./checkpoints.ts";
import { digestOf } from "./digest.ts";
import { LOCK } from "./lock.ts";

const RECORD = "rachlab-study.json";

export interface StudyRecord {
  format: number;
  version: string;
  identity: string;
  /** The digest of result.json, once the study is finished. */
  result?: string;
}

/** A digest of all that decides the rows. It holds the contents of files, not their paths, so a project may move. */
export async function identityOf(scenario: Tree): Promise<string> {
  if (holdsFunction(scenario)) {
    throw new InputError(
      "a study that holds a function cannot be saved, as edits would go unseen; name a module instead",
    );
  }
  const modules = await fingerprintModules(scenario);
  const whole = await mapFileKeys(scenario, (text) => modules[text] ?? text);
  return digestOf(JSON.stringify([FOLDER_FORMAT, VERSION, whole]));
}

export function writeRecord(folder: string, identity: string, result?: string): Promise<void> {
  const record: StudyRecord = { format: FOLDER_FORMAT, version: VERSION, identity, result };
  return writeWhole(join(folder, RECORD), `${JSON.stringify(record, null, 2)}\n`);
}

function faultIn(record: Partial<StudyRecord> | null, identity: string): string | undefined {
  if (typeof record?.identity !== "string") return `its ${RECORD} is damaged`;
  if (record.format !== FOLDER_FORMAT)
    return `has format ${quote(record.format)}, but only ${FOLDER_FORMAT} is read`;
  if (record.version !== VERSION)
    return `holds a study by rachlab ${quote(record.version)}, but this is ${VERSION}`;
  if (record.identity !== identity)
    return "holds a different study: the scenario, or a file that it names, has changed";
}

/** The record of a folder that holds this study, or nothing if the folder is empty. Any other folder is refused. */
export async function readRecord(folder: string, identity: string): Promise<StudyRecord | undefined> {
  const refuse = (fault: string): never => {
    throw new InputError(`${folder}: ${fault}; give a new or empty folder`);
  };
  const names = await readdir(folder);
  if (!names.includes(RECORD)) {
    const foreign = names.find(
      (name) => name !== LOCK && !(name.startsWith(`.${RECORD}`) && name.endsWith(PARTIAL)),
    );
    return foreign === undefined ? undefined : refuse(`holds other files, such as ${quote(foreign)}`);
  }
  const text = await readFile(join(folder, RECORD), "utf8");
  const record = await Promise.resolve(text)
    .then(JSON.parse)
    .catch(() => null);
  const fault = faultIn(record, identity);
  return fault ? refuse(fault) : record;
}
