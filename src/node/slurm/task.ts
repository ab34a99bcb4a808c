// The entry of one task of a job array. Arguments: the batch, and the task's number.
import { writeFileSync } from "node:fs";
import { basename, dirname } from "node:path";
import { Study } from "../../study/study.ts";
import { failureOf } from "../../study/work/failure.ts";
import { ProgressMeter } from "../../study/work/progress.ts";
import { schedule } from "../../study/work/scheduler.ts";
import { fitAddressLimit } from "../address-space.ts";
import { Checkpoints } from "../folder/checkpoints.ts";
import { explainFolderError } from "../folder/errors.ts";
import { Workers } from "../workers.ts";
import { TASK_FILES, readBatch } from "./batch.ts";

async function doShare(path: string, task: number): Promise<void> {
  const { identity, scenario, modules, jobs, tasks } = await readBatch(path);
  const study = new Study(scenario);
  const share = jobs.filter((_, i) => i % tasks === task);
  const store = new Checkpoints(dirname(path), identity, `${basename(path)}-${task}`);
  // A task that Slurm has requeued finds its earlier work here.
  await store.scan([store.journal]);
  const workers = new Workers(Number(process.env.SLURM_CPUS_PER_TASK ?? 1));
  try {
    const executor = await workers.executor(study, modules);
    await schedule(
      { study, executor, store, meter: new ProgressMeter(1) },
      () => share.values(),
      () => {},
    );
  } finally {
    await workers.close();
    store.close();
  }
}

const [path, task] = process.argv.slice(2);
fitAddressLimit()
  .then(() => doShare(path, Number(task)))
  .catch((thrown) => {
    const error = explainFolderError(thrown, dirname(path));
    console.error(error);
    process.exitCode = 1;
    writeFileSync(`${path}-${task}${TASK_FILES.failure}`, JSON.stringify(failureOf(error)));
  });
