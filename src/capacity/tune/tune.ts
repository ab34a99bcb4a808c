import { InputError } from "../../base/errors.ts";
import { VERSION } from "../../base/version.ts";
import type { Row } from "../../model/model.ts";
import { lookUp, rootKey } from "../../model/tree.ts";
import { formatRequirement } from "../../study/require.ts";
import { RESULT_FORMAT } from "../../study/run.ts";
import { withChange } from "../../study/scenario/edit.ts";
import { asScenario, readFileKeys } from "../../study/scenario/files.ts";
import { Study } from "../../study/study.ts";
import { ownerOf, schemesConcerned, standInFor } from "../knobs.ts";
import { type TuneOptions, goalOf, variedKeys } from "./question.ts";
import { type Tuned, tuneScheme } from "./scheme.ts";

export type { TuneOptions } from "./question.ts";

export interface TuneRow extends Tuned {
  point: Row["point"];
  scheme: string;
  /** For a setting that was found: the changes, as `--set` takes them, with which the scenario runs to these metrics. */
  set: string[];
}

export interface TuneResult {
  format: typeof RESULT_FORMAT;
  version: string;
  model: string;
  /** The metric that was made least, or greatest. */
  metric: string;
  maximise: boolean;
  require: string[];
  rows: TuneRow[];
}

/** JSON is YAML too, and only a plain word reads the same without its quotation marks. */
function formatSetting([path, value]: [string, unknown]): string {
  const isWord = typeof value === "string" && /^(?!(true|false|null)$)[a-z][\w-]*$/i.test(value);
  return `${path}=${isWord ? value : JSON.stringify(value)}`;
}

/** Progress that never falls, although the length of a search is only guessed. */
function progressOf({ onProgress }: TuneOptions): (share: number) => void {
  const startedAt = performance.now();
  let reached = 0;
  return (share) => {
    reached = Math.max(reached, share);
    const elapsedS = (performance.now() - startedAt) / 1000;
    const known = reached === 1 || (reached > 0 && elapsedS > 0.5);
    onProgress?.({ share: reached, remainingS: known ? (elapsedS * (1 - reached)) / reached : null });
  };
}

/**
 * For each scheme, at each case and each point of a sweep over other keys, the values of the varied keys that make one
 * metric least or greatest, among those at which the whole 95% interval of every required metric is within its bound.
 */
export async function tune(scenario: unknown, options: TuneOptions): Promise<TuneResult> {
  const read = await readFileKeys(asScenario(scenario));
  const varied = await variedKeys(options?.vary, read);
  const paths = varied.map(({ path }) => path);
  const study = new Study(paths.reduce((rest, path) => withChange(rest, `sweep.${path}`, null), read));
  const goal = goalOf(options, study.survey());
  const judgedOn = [goal.metric, ...goal.requirements.map(({ metric }) => metric)];
  const progress = progressOf(options);

  async function rowsAt(index: number): Promise<TuneRow[]> {
    const [point, whole, parsed] = [study.valuesAt(index), study.givenAt(index), study.scenarioAt(index)];
    const labels = schemesConcerned(parsed, paths);
    const standIn = paths.every((path) => !ownerOf(parsed, path)) && standInFor(study.model, judgedOn);
    const isKnown = ([name]: [string, unknown]): boolean =>
      !standIn || study.model.standIn!.metrics.includes(name);
    const known = (metrics: Row["metrics"]): Row["metrics"] =>
      Object.fromEntries(Object.entries(metrics).filter(isKnown));
    const rows: TuneRow[] = [];
    let shared: Awaited<ReturnType<typeof tuneScheme>> | undefined;
    for (const [i, scheme] of labels.entries()) {
      const own = varied.filter(({ path }) => (ownerOf(parsed, path) ?? scheme) === scheme);
      // As given, since the defaults of one `type` are no keys of another.
      const given = standIn || lookUp(rootKey(study.model), whole, ["schemes", scheme]).value;
      const onShare = (share: number): void =>
        progress((index + (i + Math.min(0.99, share)) / (standIn ? 1 : labels.length)) / study.points);
      const answer =
        shared ?? (await tuneScheme({ ...whole, schemes: { [scheme]: given } }, own, goal, options, onShare));
      if (standIn) shared = answer;
      const { groundwork, ...tuned } = answer;
      const { values, replications, present } = tuned;
      const changes = {
        ...point,
        ...groundwork,
        ...values,
        ...(replications !== parsed.replications && { replications }),
      };
      rows.push({
        point,
        scheme,
        ...tuned,
        metrics: known(tuned.metrics),
        present: { ...present, metrics: known(present.metrics) },
        set: values ? Object.entries(changes).map(formatSetting) : [],
      });
    }
    return rows;
  }

  const rows: TuneRow[] = [];
  for (let index = 0; index < study.points; index++)
    rows.push(...(await rowsAt(index).catch((error) => Promise.reject(study.locate(error, index)))));
  if (rows.every(({ status }) => status === "unused"))
    throw new InputError(`--vary: ${paths.join(" and ")} can have no effect in this scenario`);
  progress(1);
  const { metric, maximise, requirements } = goal;
  const question = { metric, maximise, require: requirements.map(formatRequirement) };
  return { format: RESULT_FORMAT, version: VERSION, model: read.model as string, ...question, rows };
}
