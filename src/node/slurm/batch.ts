// What a job array and the run that submits it hand each other, as files among the checkpoints.
import { readFile, writeFile } from "node:fs/promises";
import { deserialize, serialize } from "node:v8";
import { InputError } from "../../base/errors.ts";
import { VERSION } from "../../base/version.ts";
import type { Tree } from "../../model/tree.ts";
import type { Job } from "../../study/work/jobs.ts";
import { FOLDER_FORMAT, JOURNAL } from "../folder/checkpoints.ts";
import { DIGEST_LENGTH, digestOf } from "../folder/digest.ts";
import type { Fingerprints } from "../modules.ts";

/** Task `i` of `tasks` does jobs `i`, `i + tasks` and so on. */
export interface Batch {
  identity: string;
  scenario: Tree;
  modules: Fingerprints;
  jobs: Job[];
  tasks: number;
}

/** Each task has three files, named by the batch's path, the task's number and one of these. */
export const TASK_FILES = { journal: JOURNAL, log: ".log", failure: ".failure" };

/** Slurm reads % and \ in the name of an output file as patterns, so the script opens the log itself. */
const SCRIPT = `#!/bin/sh
# Arguments: node, the task's program, the batch.
exec "$@" "$SLURM_ARRAY_TASK_ID" >>"$3-$SLURM_ARRAY_TASK_ID${TASK_FILES.log}" 2>&1
`;

const HEADER = `rachlab ${VERSION} batch, format ${FOLDER_FORMAT}\n`;

/** Writes the batch at `path`, and its job script at `path`.sh. */
export async function writeBatch(path: string, batch: Batch): Promise<void> {
  const body = serialize(batch);
  await writeFile(path, [HEADER, digestOf(body), body]);
  await writeFile(`${path}.sh`, SCRIPT);
  // A network file system may take a minute to list a file that another machine has made.
  for (let task = 0; task < batch.tasks; task++) await writeFile(`${path}-${task}${JOURNAL}`, "");
}

export async function readBatch(path: string): Promise<Batch> {
  const bytes = await readFile(path);
  const start = HEADER.length + DIGEST_LENGTH;
  const body = bytes.subarray(start);
  if (bytes.toString("latin1", 0, start) === HEADER + digestOf(body)) return deserialize(body);
  throw new InputError(`${path}: is damaged, or was not written by rachlab ${VERSION}, which this node runs`);
}
