import { InputError } from "../base/errors.ts";
import { LIMITS } from "../base/limits.ts";
import { VERSION } from "../base/version.ts";
import type { Preparations, Row } from "../model/model.ts";
import { rowsOf } from "./rows.ts";
import { asScenario, readFileKeys } from "./scenario/files.ts";
import type { Tree } from "../model/tree.ts";
import { Study } from "./study.ts";
import { type PointWork, prepareJobs, simulateJobs, sizeOf } from "./work/jobs.ts";
import { type Progress, ProgressMeter } from "./work/progress.ts";
import { type Executor, type Store, schedule, thisThread } from "./work/scheduler.ts";
import { type Tally, TallyTree } from "./work/tally.ts";

export const RESULT_FORMAT = 1;

export interface Result {
  format: typeof RESULT_FORMAT;
  version: string;
  /** Every key, with defaults filled in and files in place. It runs again to the same rows. */
  scenario: Tree;
  rows: Row[];
}

export interface Policy {
  /** The point's number in the sweep, and the training's number at that point; both count from 0. */
  point: number;
  index: number;
  scheme: string;
  files: Record<string, string | Uint8Array>;
}

/** One step of a training, such as an episode with its loss. */
export interface TrainingStep extends Omit<Policy, "files"> {
  values: Record<string, number | null>;
}

export interface RunOptions {
  onProgress?: (progress: Progress) => void;
  /** Aborting makes the run reject with the signal's reason. */
  signal?: AbortSignal;
  /** Given each trained policy as the files, by name, that the `policy` key reads. */
  onPolicy?: (policy: Policy) => void;
  /** Follows each training live. */
  onTraining?: (step: TrainingStep) => void;
  /** Picks where the work is done, given the plan. By default it is done on the calling thread. */
  executor?: (plan: Plan) => Executor | Promise<Executor>;
}

/** A study that has been checked and costed. */
export interface Plan {
  study: Study;
  /** The scenario as a result records it. */
  scenario: Tree;
  work: PointWork[];
  jobs: number;
  /** A rough cost on one core. */
  ms: number;
}

/** Checks every point of a scenario, and throws an `InputError` for the first fault. */
export async function planStudy(given: unknown): Promise<Plan> {
  const study = new Study(await readFileKeys(asScenario(given)));
  const { scenario, work } = study.survey();
  return { study, scenario, work, ...sizeOf(work) };
}

/** Only a point's rows show how long their curves are. Stopping after the first beats running out of memory near the last. */
function checkRoom(firstRows: Row[], points: number): void {
  const bytes = JSON.stringify(firstRows).length * points;
  if (bytes <= LIMITS.resultBytes) return;
  const [found, allowed] = [bytes, LIMITS.resultBytes].map((size) => `${(size / 1e9).toFixed(1)} GB`);
  throw new InputError(
    `would give about ${found} of rows, but at most ${allowed} are allowed; split it`,
    "sweep",
  );
}

export async function runPlan(
  plan: Plan,
  {
    onProgress,
    onPolicy,
    onTraining,
    signal,
    executor = () => thisThread(),
    store,
  }: RunOptions & { store?: Store } = {},
): Promise<Result> {
  const { study, scenario, work } = plan;
  const means = {
    study,
    executor: await executor(plan),
    store,
    signal,
    onTraining,
    meter: new ProgressMeter(plan.ms, onProgress),
  };

  const prepared = new Map<number, Preparations<unknown>>();
  await schedule(
    means,
    () => prepareJobs(work),
    ({ prepare: { point, scheme, index } }, result) => {
      if (study.model.files) onPolicy?.({ point, index, scheme, files: study.model.files(result) });
      const known = prepared.get(point);
      prepared.set(point, { ...known, [scheme]: [...(known?.[scheme] ?? []), result] });
    },
  );

  const rows: Row[] = [];
  const tree = new TallyTree();
  await schedule(
    means,
    () => simulateJobs(work, prepared),
    ({ parts }, tallies) =>
      parts.forEach((part, i) => {
        const { point, first, count } = part;
        tree.add((tallies as Tally[])[i]);
        if (first + count < work[point].replications) return;
        rows.push(
          ...rowsOf(study.model, study.scenarioAt(point), study.valuesAt(point), tree.take(), part.prepared),
        );
        if (point === 0 && study.points > 1) checkRoom(rows, study.points);
      }),
  );

  onProgress?.({ share: 1, remainingS: 0 });
  return { format: RESULT_FORMAT, version: VERSION, scenario, rows };
}

/** Runs a scenario. It takes the contents of files and the functions of modules, not their paths. */
export async function run(scenario: unknown, options: RunOptions = {}): Promise<Result> {
  return runPlan(await planStudy(scenario), options);
}
