// `control: ddqn` in a study: checking it, training it, and playing its policy.
import { InputError } from "../../../base/errors.ts";
import { LIMITS } from "../../../base/limits.ts";
import { type Policy, faultOf } from "../../../learn/policy.ts";
import { greedyAction } from "../../../learn/predictor.ts";
import {
  type Prepared,
  intervalNote,
  openPolicy,
  trainPolicy,
  trainingMs,
  trainingSummary,
} from "../../../learn/preparation.ts";
import { checkSettings } from "../../../learn/settings.ts";
import { encodingOf } from "../../../learn/task.ts";
import type { Block, Context, Outcome, Row } from "../../../model/model.ts";
import { type Workspace, withWorkspace } from "../../cell.ts";
import { episodeOf } from "../../cost.ts";
import { cutoffSOf } from "../../groups.ts";
import { planOf } from "../../plan.ts";
import type { RachScenario } from "../../scenario.ts";
import { playEpisodes } from "../play.ts";
import { type Station, stationOf } from "../station.ts";
import { type Action, actionsOf, misfitOf } from "./actions.ts";
import { LearnerEnvironment, featureNames } from "./environment.ts";
import type { DdqnKeys } from "./keys.ts";

/** One scheme with a DDQN. */
export interface Learner {
  scenario: RachScenario;
  label: string;
  settings: DdqnKeys;
  path: string;
  station: Station;
}

export function learnerOf(scenario: RachScenario, label: string): Learner | undefined {
  const settings = scenario.schemes[label].control;
  if (settings?.type !== "ddqn") return undefined;
  const station = stationOf(planOf(scenario, label), settings);
  return { scenario, label, settings, path: `schemes.${label}.control`, station };
}

/** About this share of the devices connect within the few periods that an action's value covers. */
const CONNECTED_IN_SIGHT = 0.25;

function factsOf({ settings, station, path }: Learner) {
  const actions = actionsOf(settings, station, path);
  return {
    model: "rach" as const,
    inputs: featureNames(station).length,
    actions,
    inputScale: 1,
    valueScale: 1 + CONNECTED_IN_SIGHT * settings.connectionRewardS,
  };
}

/** An episode that is left open lasts this long, and twice the time to serve all, after its last activation. */
const SPARE_S = 20;

function episodeSOf({ scenario, label, settings }: Learner): number {
  const episodeS =
    settings.episodeS === "auto"
      ? Math.ceil(SPARE_S + 2 * episodeOf(scenario, label).servingS)
      : settings.episodeS;
  return Math.min(episodeS, cutoffSOf(scenario));
}

function policyMisfit(policy: Policy, station: Station): string | undefined {
  if (policy.model !== "rach") return "it picks beam layouts, and was not trained on timed access";
  const inputs = featureNames(station).length;
  if (policy.inputs !== inputs) {
    return `it reads ${policy.inputs} features, but a cell with ${station.levels.length} coverage levels gives ${inputs}`;
  }
  for (const [i, action] of policy.actions.entries()) {
    const problem =
      action.length === 3 ? misfitOf(action, station)?.[1] : "is not a backoff, a factor and a turn";
    if (problem) return `action ${i} ${problem}`;
  }
  return faultOf(policy);
}

export function checkLearner(learner: Learner): void {
  const { scenario, label, settings, path, station } = learner;
  if (settings.policy) {
    const misfit = policyMisfit(settings.policy, station);
    if (misfit) throw new InputError(`cannot be used: ${misfit}`, `${path}.policy`);
    return;
  }
  checkSettings(settings, encodingOf(factsOf(learner)), path);
  const steps = Math.ceil(
    (1000 * (episodeOf(scenario, label).periodS + episodeSOf(learner))) / station.updateMs,
  );
  if (steps <= LIMITS.trainingSteps) return;
  const advice = "Train on shorter traffic, and give that policy here";
  throw new InputError(
    `would train on episodes of ${steps} steps, but the limit is ${LIMITS.trainingSteps}. ${advice}`,
    path,
  );
}

export function trainingsOf(learner: Learner): { count: number; ms: number } {
  const { scenario, label, settings, station } = learner;
  const { periodS, servingS, steeredMs } = episodeOf(scenario, label);
  const steps = (1000 * (periodS + Math.min(episodeSOf(learner), SPARE_S + servingS))) / station.updateMs;
  return {
    count: settings.trainings,
    ms: trainingMs(settings, encodingOf(factsOf(learner)), steps, steeredMs),
  };
}

export function trainLearner(learner: Learner, index: number, context: Context): Promise<Prepared> {
  const { scenario, label, settings, station } = learner;
  const facts = factsOf(learner);
  return withWorkspace({ ...scenario, cutoffS: episodeSOf(learner) }, label, (workspace) => {
    const environment = new LearnerEnvironment(workspace, {
      ...settings,
      cells: 1,
      station,
      actions: facts.actions,
    });
    const task = {
      environment,
      encoding: encodingOf(facts),
      rewardScale: facts.valueScale,
      seed: scenario.seed,
    };
    return trainPolicy({ ...learner, context }, task, facts, index);
  });
}

export async function playPolicy(
  workspace: Workspace,
  learner: Learner,
  policy: Policy,
  block: Block,
  context: Context,
): Promise<Outcome> {
  const { station, settings } = learner;
  const options = { ...settings, cells: 1, station, actions: policy.actions as Action[] };
  const environment = new LearnerEnvironment(workspace, { ...options, curves: block.curves });
  const predictor = await openPolicy({ ...learner, context }, workspace.engine, policy);
  const encoding = encodingOf(policy);
  const state = new Float32Array(encoding.inputs);
  function agent(observation: Readonly<Float64Array>, action: Int32Array): void {
    encoding.writeState(state, observation);
    encoding.writeAction(action, greedyAction(predictor, state));
  }
  function start() {
    const action = new Int32Array(1);
    agent(environment.observations, action);
    return { agent, action };
  }
  return playEpisodes(environment, start, workspace.scenario.seed, block, context).finally(() =>
    predictor.dispose(),
  );
}

export function learnerSummary(
  learner: Learner,
  prepared: Prepared[],
): Pick<Row, "used" | "curves" | "notes"> {
  const notes = [intervalNote(prepared.length)];
  if (prepared.length === 0) return { notes };
  const summary = trainingSummary(prepared, learner.settings, "episodeS");
  return {
    ...summary,
    used: { ...summary.used, "control.episodeS": episodeSOf(learner) },
    notes: [...notes, ...summary.notes],
  };
}
