// A result folder: saves work as it goes, resumes it, and ends with the result, policies and report.
import { mkdir, readFile, readdir, rm } from "node:fs/promises";
import { dirname, join, resolve } from "node:path";
import { VERSION } from "../../base/version.ts";
import { type Plan, type Policy, RESULT_FORMAT, type Result, type RunOptions } from "../../study/run.ts";
import { PARTIAL, writeWhole } from "../files.ts";
import { resultJson, rowsInJson } from "../result-json.ts";
import { Checkpoints } from "./checkpoints.ts";
import { digestOf, writeDigested } from "./digest.ts";
import { explainFolderError } from "./errors.ts";
import { withLock } from "./lock.ts";
import { policyFiles } from "./policies.ts";
import { identityOf, readRecord, writeRecord } from "./record.ts";

const RESULT = "result.json";
const CHECKPOINTS = "checkpoints";

type Compute = (options: RunOptions & { store: Checkpoints }) => Promise<Result>;

/** Deletes the files that a killed run was writing. */
async function removePartials(folder: string): Promise<void> {
  for (const name of await readdir(folder)) {
    if (name.startsWith(".") && name.endsWith(PARTIAL)) await rm(join(folder, name), { force: true });
  }
}

async function writeFiles(folder: string, files: Policy["files"], signal: AbortSignal): Promise<void> {
  for (const inner of new Set(Object.keys(files).map((name) => dirname(join(folder, name))))) {
    await mkdir(inner, { recursive: true });
    await removePartials(inner);
  }
  for (const name in files) {
    signal.throwIfAborted();
    await writeWhole(join(folder, name), files[name]);
  }
}

async function report(result: Result): Promise<Record<string, string>> {
  const [{ parseHTML }, { reportFiles }] = await Promise.all([
    import("linkedom"),
    import("../../report/files.ts"),
  ]);
  return reportFiles(result, parseHTML("<!doctype html><html><body></body></html>").document);
}

/** The result of a finished study, unless its file is gone or has been changed. */
async function savedResult(folder: string, { scenario }: Plan, digest: string): Promise<Result | undefined> {
  const bytes = await readFile(join(folder, RESULT)).catch(() => undefined);
  if (!bytes || digestOf(bytes) !== digest) return undefined;
  return { format: RESULT_FORMAT, version: VERSION, scenario, rows: rowsInJson(bytes) };
}

/** Gives the result of the study in `folder`, calling `compute` for whatever is not there yet. */
export async function inFolder(
  folder: string,
  plan: Plan,
  options: RunOptions,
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
    await mkdir(store.folder, { recursive: true });
    await store.scan();
    const result = await compute({ ...options, signal, onPolicy, store }).finally(() => store.close());
    await writeFiles(folder, policyFiles(plan, policies), signal);
    await writeRecord(folder, identity, await writeDigested(join(folder, RESULT), resultJson(result)));
    return result;
  }

  try {
    await mkdir(folder, { recursive: true });
    // Checked before locking too, so that nothing is ever put in a folder that is not this study's.
    await readRecord(folder, identity);
    return await withLock(folder, options.signal, async (signal) => {
      const record = await readRecord(folder, identity);
      await removePartials(folder);
      if (!record) await writeRecord(folder, identity);
      const result =
        (record?.result && (await savedResult(folder, plan, record.result))) || (await finish(signal));
      await rm(store.folder, { recursive: true, force: true, maxRetries: 3 });
      await writeFiles(folder, await report(result), signal);
      return result;
    });
  } catch (error) {
    throw explainFolderError(error, folder);
  }
}
