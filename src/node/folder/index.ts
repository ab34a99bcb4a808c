// A result folder: saves work as it goes, resumes it, and ends with the result, policies and report.
import { readdir, rm } from "node:fs/promises";
import { dirname, join, resolve } from "node:path";
import { InputError, quote } from "../../base/errors.ts";
import { VERSION } from "../../base/version.ts";
import type { Plan, Policy, Result, RunOptions } from "../../study/run.ts";
import { judgedAgain } from "../../study/verdicts.ts";
import { blankDocument } from "../document.ts";
import { NoRoom, explainFileError } from "../files.ts";
import { resultJson } from "../result-json.ts";
import { type Contents, PARTIAL, makeFolder, writeWhole } from "../write.ts";
import { Checkpoints } from "./checkpoints.ts";
import { writeDigested } from "./digest.ts";
import { explainFolderError } from "./errors.ts";
import { identityOf, isSameStudy } from "./identity.ts";
import { withLock } from "./lock.ts";
import { policyFiles } from "./policies.ts";
import { RESULT, checkEmpty, readRecord, storedResult, writeRecord } from "./record.ts";

const CHECKPOINTS = "checkpoints";

type Compute = (options: RunOptions & { store: Checkpoints }) => Promise<Result>;

/** Deletes the files that a killed run was writing. */
async function removePartials(folder: string): Promise<void> {
  for (const name of await readdir(folder)) {
    if (PARTIAL.test(name)) await rm(join(folder, name), { force: true });
  }
}

async function writeFiles(
  folder: string,
  files: Record<string, Contents>,
  signal: AbortSignal,
): Promise<void> {
  for (const inner of new Set(Object.keys(files).map((name) => dirname(join(folder, name))))) {
    await makeFolder(inner);
    await removePartials(inner);
  }
  for (const name in files) {
    signal.throwIfAborted();
    await writeWhole(join(folder, name), files[name]);
  }
}

async function report(result: Result): Promise<Record<string, Contents>> {
  const [document, { reportFiles }] = await Promise.all([blankDocument(), import("../../report/files.ts")]);
  return reportFiles(result, document);
}

/** This study's result if the folder holds it, or nothing if the study can go on there. Any other folder is refused. */
async function inspect(folder: string, { scenario }: Plan, identity: string): Promise<Result | undefined> {
  const record = await readRecord(folder);
  if (!record) {
    await checkEmpty(folder);
    return undefined;
  }
  const stored = await storedResult(folder, record);
  if (record.identity === identity) return stored;
  if (stored && (await isSameStudy(scenario, stored.scenario, record))) return stored;

  const release = `rachlab ${quote(record.version)}`;
  if (!stored && record.version !== VERSION) {
    throw new InputError(
      `${folder}: holds no finished result, and this is ${VERSION}, which cannot resume a study by ${release}. Finish it with that release, or give a new or empty folder`,
    );
  }
  const changed =
    record.version === VERSION
      ? "the scenario, or a file that it names, has changed"
      : `the scenario, a file that it names or a default has changed since ${release} ran it`;
  // The slash tells a folder from a preset of the same name.
  const showing = stored ? `. To see the stored result: rachlab run ${join(folder, "/")}` : "";
  throw new InputError(
    `${folder}: holds a different study: ${changed}. Give a new or empty folder${showing}`,
  );
}

/** The result in a finished folder, of any study and release. Nothing is run or written. */
export async function resultIn(folder: string): Promise<Result> {
  try {
    const record = await readRecord(folder);
    if (!record) throw new InputError(`${folder}: is a folder, but holds no study; name a scenario file`);
    const stored = await storedResult(folder, record);
    if (stored) return stored;
    const fault = record.result ? `its ${RESULT} is missing or was changed` : "its study is unfinished";
    throw new InputError(
      `${folder}: ${fault}; repeat the command that began it, with rachlab ${record.version}`,
    );
  } catch (error) {
    throw explainFolderError(error, folder);
  }
}

/** Gives the result of the study in `folder`, calling `compute` for whatever is not there yet. */
export async function inFolder(
  folder: string,
  plan: Plan,
  options: RunOptions & { onNote?: (note: string) => void },
  compute: Compute,
): Promise<Result> {
  const identity = await identityOf(plan.scenario);
  const store = new Checkpoints(resolve(folder, CHECKPOINTS), identity);

  async function finish(signal: AbortSignal): Promise<Result> {
    const policies: Policy[] = [];
    const onPolicy = (policy: Policy): void => {
      policies.push(policy);
      options.onPolicy?.(policy);
    };
    await makeFolder(store.folder);
    await store.scan();
    const result = await compute({ ...options, signal, onPolicy, store }).finally(() => store.close());
    await writeFiles(folder, policyFiles(plan, policies), signal);
    return save(result);
  }

  async function save(result: Result): Promise<Result> {
    await writeRecord(folder, identity, await writeDigested(join(folder, RESULT), resultJson(result)));
    return result;
  }

  /** New requirements change the verdicts and the order of stored rows. The file of another release stays as it is. */
  async function judgeStored(stored: Result): Promise<Result> {
    const result = judgedAgain(stored, options.require);
    const changed = String(result.require) !== String(stored.require);
    return changed && stored.version === VERSION ? save(result) : result;
  }

  /** Brings the folder up to date. */
  const complete = (stored: Result | undefined): Promise<Result> =>
    withLock(folder, options, async (signal) => {
      // Another run may have been here since the first look.
      stored ??= await inspect(folder, plan, identity);
      await removePartials(folder);
      if (!stored) await writeRecord(folder, identity);
      const result = await (stored ? judgeStored(stored) : finish(signal));
      await rm(store.folder, { recursive: true, force: true, maxRetries: 3 });
      await writeFiles(folder, await report(result), signal);
      return result;
    });

  let stored: Result | undefined;
  try {
    await makeFolder(folder);
    // Before locking, so that nothing is ever put in a folder that is not this study's.
    stored = await inspect(folder, plan, identity);
    return await complete(stored);
  } catch (error) {
    // A finished study can be shown from a disk that is full or read-only.
    const fault = explainFileError(error, folder);
    if (!stored || !(fault instanceof NoRoom || fault instanceof InputError))
      throw explainFolderError(error, folder);
    options.onNote?.(`The report was not redrawn. ${fault.message}.`);
    return judgedAgain(stored, options.require);
  }
}
