// Tunes one scheme at one point, and says what came of it.
import { InputError } from "../../base/errors.ts";
import type { BaseScenario, Model, Row } from "../../model/model.ts";
import type { Tree } from "../../model/tree.ts";
import { judge } from "../../study/require.ts";
import { withKeys } from "../../study/scenario/edit.ts";
import { Study } from "../../study/study.ts";
import { MEETS } from "../../study/verdicts.ts";
import { type Knob, knobOf, meaningOf } from "../knobs.ts";
import { budgetOf } from "../replications.ts";
import { Grid, type Spot } from "./grid.ts";
import { type TuneOptions, type Varied, valuesOf } from "./question.ts";
import { type Check, Race } from "./race.ts";
import { type Goal, standingOf } from "./ranking.ts";
import { Trials } from "./trials.ts";

export interface Tuned {
  /** `none`: no setting tried could be shown to qualify. `unused`: no varied key has any effect on this scheme. */
  status: "found" | "none" | "unused";
  /** The best setting, by key path. */
  values: Tree | null;
  /** Where none was found, the setting that came nearest. */
  nearest?: Tree;
  /** Those of the best or nearest setting, from this many replications that had no part in the search. */
  metrics: Row["metrics"];
  replications: number;
  /** The scenario as it was given, on the same replications, or on the first of them if those show that it is worse. */
  present: { values: Tree; metrics: Row["metrics"]; replications: number; meets: boolean | null };
  /** By key path, the standard's name. */
  names: Record<string, string>;
  /** How many combinations there are, how many were tried, and how many of those the model refused. */
  settings: { all: number; tried: number; refused: number };
  notes: string[];
}

type Axis = Knob & { values: readonly unknown[]; present: unknown };

/** The keys that have an effect: as the scenario stands, or at some value of another varied key. */
async function axesOf(
  model: Model,
  given: Tree,
  label: string,
  varied: Varied[],
): Promise<{ axes: Axis[]; notes: string[] }> {
  const parsed = (changes: Tree): BaseScenario => new Study(withKeys(given, changes)).scenarioAt(0);
  function hasEffect(asked: string, changes: Tree): boolean {
    try {
      return !knobOf(model, parsed(changes), label, asked).unused;
    } catch (error) {
      if (error instanceof InputError) return false;
      throw error;
    }
  }
  const [axes, notes]: [Axis[], string[]] = [[], []];
  for (const one of varied) {
    const knob = knobOf(model, parsed({}), label, one.path);
    const others = varied.flatMap(({ path, list = [] }) =>
      path === one.path ? [] : list.map((value) => ({ [path]: value })),
    );
    const matters = !knob.unused || others.some((changes) => hasEffect(one.path, changes));
    if (matters) axes.push({ ...knob, values: await valuesOf(knob, one, given), present: knob.value });
    if (!(matters && knob.unused)) notes.push(...knob.notes);
  }
  return { axes, notes };
}

function notesOn(
  race: Race,
  { verdict, replications }: Check,
  refusals: InputError[],
  { metric }: Goal,
): string[] {
  const failed = race.rejected.length;
  const notes = [
    verdict === "fails" && "No setting tried meets the requirements.",
    verdict === "undefined" && `No setting tried has a value for ${metric} and for every required metric.`,
    verdict === "close" &&
      `No setting tried could be shown to meet the requirements. The nearest is still too close to call after ${replications} replications; --max-replications allows more.`,
    verdict === "meets" &&
      failed > 0 &&
      `${failed} ${failed > 1 ? "settings" : "setting"} that led the search could not be shown to meet the requirements on fresh replications. This is the next.`,
    race.isFlat &&
      "All the settings tried gave the same figures, so the varied keys seem to make no difference here.",
    refusals.length > 0 &&
      `The model refused ${refusals.length} of the settings tried. The first: ${refusals[0].message}`,
  ];
  return notes.filter((note) => note !== false);
}

/** The present setting may be a collapsed cell, the dearest to run, so it gets the winner's replications only if they could matter. */
async function runPresent(
  trials: Trials,
  goal: Goal,
  usual: number,
  best: Check | undefined,
): Promise<{ row: Row | undefined; replications: number }> {
  const on = async (replications: number) => ({
    row: (await trials.rows([{}], replications, "fresh"))[0],
    replications,
  });
  const first = await on(usual);
  if (!first.row || !best || best.replications <= usual) return first;
  const { verdict, leastCost } = standingOf(first.row, goal, 0);
  const mayWin = verdict === "meets" && leastCost <= standingOf(best.row, goal, 0).mostCost;
  return verdict === "close" || mayWin ? on(best.replications) : first;
}

/** `given` is one point with this one scheme. `groundwork` must be set before the values. */
export async function tuneScheme(
  given: Tree,
  varied: Varied[],
  goal: Goal,
  options: TuneOptions,
  onShare: (share: number) => void,
): Promise<Tuned & { groundwork: Tree }> {
  const study = new Study(given);
  const { seed, replications: own, schemes } = study.scenarioAt(0);
  const { axes, notes } = await axesOf(study.model, given, Object.keys(schemes)[0], varied);
  const byPath = (valueOf: (axis: Axis, k: number) => unknown): Tree =>
    Object.fromEntries(axes.map((axis, k) => [axis.path, valueOf(axis, k)]));
  const valuesAt = (spot: Spot): Tree => byPath(({ values }, k) => values[spot[k]]);
  const groundwork: Tree = Object.assign({}, ...axes.map((axis) => axis.groundwork));
  const scenario = { ...withKeys(given, groundwork), seed };

  const grid = new Grid(axes);
  const budget = budgetOf(own, options.maxReplications, (spot: Spot) => withKeys(scenario, valuesAt(spot)));
  const race = new Race(grid, goal, budget, (spots, ...how) => trials.rows(spots.map(valuesAt), ...how));
  const expected = race.expectedReplications;
  const trials: Trials = new Trials(scenario, options, (done) => onShare(done / expected));
  const best = axes.length > 0 ? await race.result() : undefined;
  const refusals = [...trials.refusals.values()];
  if (axes.length > 0 && !best) throw refusals[0];

  const replications = best?.replications ?? budget.usual;
  const { row: now, replications: presentReplications } = await runPresent(trials, goal, budget.usual, best);
  const standing = now && standingOf(now, goal, 0);
  const found = best?.verdict === "meets";
  if (best) notes.push(...notesOn(race, best, refusals, goal));
  if (!now) notes.push(`The present setting cannot be run: ${trials.refusals.get("{}")!.message}`);
  if (standing?.verdict === "meets" && best && (!found || standing.cost < standingOf(best.row, goal, 0).cost))
    notes.push("The present setting meets the requirements, and did better on these replications.");
  if (best) notes.push(...axes.flatMap((axis, k) => meaningOf(axis, axis.values[best.value[k]])));
  return {
    status: found ? "found" : best ? "none" : "unused",
    values: found ? valuesAt(best.value) : null,
    ...(best && !found && { nearest: valuesAt(best.value) }),
    metrics: (best?.row ?? now)?.metrics ?? {},
    replications,
    present: {
      values: byPath(({ present }) => present ?? null),
      metrics: now?.metrics ?? {},
      replications: presentReplications,
      meets: standing ? MEETS[judge(goal.requirements, now)] : false,
    },
    names: Object.fromEntries(
      axes.flatMap(({ path, standard }) => (standard ? [[path, standard.name]] : [])),
    ),
    settings: { all: best ? grid.size : 0, tried: race.tried.size, refused: refusals.length },
    notes: [...notes, ...((best?.row ?? now)?.notes ?? [])],
    groundwork,
  };
}
