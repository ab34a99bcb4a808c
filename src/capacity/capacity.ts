import { InputError, quote } from "../base/errors.ts";
import { VERSION } from "../base/version.ts";
import type { Model, Row } from "../model/model.ts";
import type { Tree } from "../model/tree.ts";
import { type Knob, knobOf, meaningOf, ownerOf, schemesConcerned, standInFor } from "./knobs.ts";
import { type Range, rangeOf, scanValues } from "./range.ts";
import { formatRequirement, parseRequirements } from "../study/require.ts";
import { budgetOf } from "./replications.ts";
import { type Answer, type Probe, searchTogether } from "./search.ts";
import { RESULT_FORMAT, type RunOptions, run } from "../study/run.ts";
import { withChange, withKey, withKeys } from "../study/scenario/edit.ts";
import { asScenario, readFileKeys } from "../study/scenario/files.ts";
import { Study } from "../study/study.ts";

export interface CapacityOptions extends RunOptions {
  /** The path of a numeric key, such as "traffic.devices". */
  vary: string;
  /** What must hold, such as "successProbability>=0.99". */
  require: string | readonly string[];
  min?: number;
  max?: number;
  /** Find the smallest value that qualifies, not the largest. */
  smallest?: boolean;
  /** The most replications at one value. By default, 8 times the scenario's, and more where a rare share needs them. */
  maxReplications?: number;
}

export interface CapacityRow {
  point: Row["point"];
  scheme: string;
  capacity: number | null;
  /** `none`: no value tried qualifies. `all`: all do, so `capacity` is just the end of the range. */
  status: Answer["status"];
  range: [min: number, max: number];
  /** Where only a standard's values were tried: its name for the key. */
  standard?: string;
  /** The capacity or, where there is none, the value that came nearest. */
  at: number;
  /** The required metrics and the model's success share at that value, from this many replications. */
  metrics: Row["metrics"];
  replications: number;
  notes: string[];
}

export interface CapacityResult {
  format: typeof RESULT_FORMAT;
  version: string;
  model: string;
  vary: string;
  require: string[];
  smallest: boolean;
  rows: CapacityRow[];
}

/** For progress: the runs that one search takes beyond its scan. */
const BISECTION_RUNS = 20;

/** The model's measures of how many devices got through. */
function successMetrics({ metrics }: Model): string[] {
  return [...new Set(Object.values(metrics).flatMap(({ conditionalOn }) => conditionalOn ?? []))];
}

async function rowsAt(
  scenario: Tree,
  vary: string,
  { value, replications }: Probe,
  options: RunOptions,
): Promise<Row[]> {
  try {
    return (await run({ ...withKey(scenario, vary, value), replications }, options)).rows;
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    throw new InputError(
      `the search cannot try ${value}; keep away from it with --min or --max. ${error.message}`,
      vary,
    );
  }
}

function notesOn(
  { status, trial, unsure, hole }: Answer,
  { min, max, allowed, steps }: Range,
  knob: Knob,
  smallest: boolean,
): string[] {
  const [end, option, further, lesser] = smallest
    ? [min, "--min", "lower", "larger"]
    : [max, "--max", "higher", "smaller"];
  const notes = [...knob.notes, ...(status === "none" ? [] : meaningOf(knob, trial.value))];
  if (knob.standard && !steps)
    notes.push(`No value from ${min} to ${max} is one that the standard allows for ${knob.standard.name}.`);
  if (status === "none") {
    notes.push(
      `No value tried from ${min} to ${max} ${unsure ? "could be shown to meet" : "meets"} the requirements.`,
    );
  }
  if (status === "all") notes.push(`Every value tried from ${min} to ${max} meets the requirements.`);
  if (status !== "none" && trial.value === end && end !== (smallest ? allowed.min : allowed.max)) {
    notes.push(`The answer is the end of the range, not a limit found; ${option} searches ${further}.`);
  }
  if (hole) notes.push(`Not every ${lesser} value qualifies: ${hole.value} does not.`);
  // Next to the answer there is nearly always a value that is too close to call.
  if (unsure && (status === "none" || Math.abs(unsure.value - trial.value) > 0.05 * Math.abs(trial.value))) {
    notes.push(
      `${unsure.value} is still too close to call after ${unsure.replications} replications; --max-replications allows more.`,
    );
  }
  return [...notes, ...(trial.row.notes ?? [])];
}

function checkEffect(study: Study, vary: string): void {
  for (let point = 0; point < study.points; point++) {
    const scenario = study.scenarioAt(point);
    const labels = schemesConcerned(scenario, [vary]);
    if (labels.some((label) => !knobOf(study.model, scenario, label, vary).unused)) return;
  }
  const hint = vary.endsWith("traffic.periodS") ? ". A burst has no period: set the shape to uniform" : "";
  throw new InputError(`has no effect in this scenario, so there is nothing to search${hint}`, vary);
}

/**
 * For each scheme, and each point of a sweep over other keys, the largest (or smallest) value of one key at
 * which the whole 95% interval of every required metric is on the right side of its bound.
 */
export async function capacity(scenario: unknown, options: CapacityOptions): Promise<CapacityResult> {
  const { vary, require, min, max, smallest = false, maxReplications, onProgress, ...runOptions } = options;
  if (typeof vary !== "string")
    throw new InputError(`--vary is ${quote(vary)}, but must be the path of a key`);
  const given = withChange(await readFileKeys(asScenario(scenario)), `sweep.${vary}`, null);
  const study = new Study(given);
  const requirements = parseRequirements(require ?? [], study.survey());
  if (requirements.length === 0)
    throw new InputError("--require is missing: give at least one, as 'METRIC>=X'");
  checkEffect(study, vary);
  const shown = new Set([...successMetrics(study.model), ...requirements.map(({ metric }) => metric)]);

  const rows: CapacityRow[] = [];
  async function searchAt(index: number): Promise<void> {
    const [point, whole] = [study.valuesAt(index), study.givenAt(index)];
    const parsed = study.scenarioAt(index);
    const labels = schemesConcerned(parsed, [vary]);
    const standIn = !ownerOf(parsed, vary) && standInFor(study.model, shown);
    const knobs = labels.map((label) => knobOf(study.model, parsed, label, vary));
    // Schemes share their runs if they see the same key.
    const kinds = knobs.map(({ path, standard }) => JSON.stringify([path, standard]));
    const found: CapacityRow[] = [];

    for (const [turn, kind] of [...new Set(kinds)].entries()) {
      const group = labels.filter((_, i) => kinds[i] === kind);
      const searched = standIn ? group.slice(0, 1) : group;
      const knob = knobs[kinds.indexOf(kind)];
      const only = (some: string[]): Tree => {
        const schemes = Object.fromEntries(some.map((label) => [label, standIn || parsed.schemes[label]]));
        return withKeys({ ...whole, schemes }, knob.groundwork);
      };
      const range = await rangeOf(only(searched), knob, { min, max });
      const rounds = scanValues(range).length + BISECTION_RUNS;
      const answers = await searchTogether(
        searched,
        (label) => ({
          requirements,
          range,
          smallest,
          replications: budgetOf(parsed.replications, maxReplications, (value: number) =>
            withKey(only([label]), knob.path, value),
          ),
        }),
        (probe, some) => rowsAt(only(some), knob.path, probe, runOptions),
        (round) => {
          const share = (turn + Math.min(0.99, round / rounds)) / new Set(kinds).size;
          onProgress?.({ share: (index + share) / study.points, remainingS: null });
        },
      );
      group.forEach((scheme, i) => {
        const answer = answers[standIn ? 0 : i];
        const { status, trial } = answer;
        const place = labels.indexOf(scheme);
        found[place] = {
          point,
          scheme,
          capacity: status === "none" ? null : trial.value,
          status,
          range: [range.min, range.max],
          ...(range.steps && { standard: knob.standard!.name }),
          at: trial.value,
          metrics: Object.fromEntries(Object.entries(trial.row.metrics).filter(([name]) => shown.has(name))),
          replications: trial.replications,
          notes: notesOn(answer, range, knobs[place], smallest),
        };
      });
    }
    rows.push(...found);
  }
  for (let index = 0; index < study.points; index++)
    await searchAt(index).catch((error) => Promise.reject(study.locate(error, index)));
  onProgress?.({ share: 1, remainingS: 0 });
  const question = { vary, require: requirements.map(formatRequirement), smallest };
  return { format: RESULT_FORMAT, version: VERSION, model: given.model as string, ...question, rows };
}
