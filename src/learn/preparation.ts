// A DDQN as one scheme of a study, in any model: its keys, its cost, its trainings, and what its row says of them.
import type * as z from "zod";
import { InputError } from "../base/errors.ts";
import { createRandom } from "../kernels/random.ts";
import { key } from "../model/keys.ts";
import type { Context, Row } from "../model/model.ts";
import type { Engine } from "../wasm/engine.ts";
import { type History, trainingCurves } from "./curves.ts";
import type { Predictor, Shape } from "./learner.ts";
import { countWeights, denseSpecs } from "./network.ts";
import { readPolicy } from "./policy-files.ts";
import { type Policy, type PolicyFacts, networkOf, policyOf, policySchema } from "./policy.ts";
import { openPredictor } from "./predictor.ts";
import type { Settings } from "./settings.ts";
import type { Task } from "./task.ts";

export interface Prepared {
  policy: Policy;
  /** The episode after which the kept weights were taken. */
  bestEpisode: number;
  /** Training episodes that were truncated. */
  cutEpisodes: number;
  history: History;
}

/** The key of a saved policy, which stands in for these keys of a training. */
export function policyKey(training: object): z.ZodOptional<typeof policySchema> {
  const description = "A saved policy to evaluate without training: its folder, or its model.json";
  return key(policySchema.optional(), description, { replaces: Object.keys(training), read: readPolicy });
}

/** What tfjs adds to an update. */
const TFJS_UPDATE_MS = 1;
/** For one weight and one row of the batch. */
const WEIGHT_MS = 3e-7;
/** Adam's step costs as much as this many rows. */
const ADAM_ROWS = 8;

/** A rough cost of one training, from the steps of an episode and the time that its environment takes. */
export function trainingMs(settings: Settings, shape: Shape, steps: number, episodeMs: number): number {
  const { network, batchSize, learner, episodes, validation } = settings;
  const hidden = network.type === "dense" ? network.hidden : [];
  const weights = countWeights(denseSpecs([shape.inputs, ...hidden, shape.actions]));
  const updateMs = WEIGHT_MS * weights * (batchSize + ADAM_ROWS) + (learner === "tfjs" ? TFJS_UPDATE_MS : 0);
  const plays = episodes + validation.episodes * Math.ceil(episodes / validation.period);
  return plays * (episodeMs + steps * WEIGHT_MS * weights) + episodes * steps * updateMs;
}

/** One scheme's DDQN. */
export interface Learning {
  settings: Settings;
  /** Where its keys stand in the scenario, for messages. */
  path: string;
  context: Context;
}

/** For `catch`: names the scheme in a refusal from a learner, which knows no keys. */
const naming =
  (path: string) =>
  (error: unknown): never => {
    throw error instanceof InputError ? new InputError(error.message, path) : error;
  };

/** Four digits are plenty for a curve, and keep results small. */
const rounded = (value: number): number => Number(value.toPrecision(4));

/** Trains the scheme's policy number `index`, on episodes that no evaluation meets. The task's seed is the scenario's. */
export async function trainPolicy(
  { settings, path, context }: Learning,
  task: Task,
  facts: PolicyFacts,
  index: number,
): Promise<Prepared> {
  const { trainDdqn } = await import("./ddqn.ts");
  const seed = createRandom({ seed: task.seed, replication: index, stream: "ddqn" }).integer(2 ** 31 - 1);
  const scale = task.rewardScale;
  const history: History = { loss: [], actionValue: [] };
  let cutEpisodes = 0;
  const best = await trainDdqn({ ...task, seed }, settings, context, (report) => {
    const loss = report.loss === null ? null : rounded(report.loss * scale * scale);
    const actionValue = rounded(report.actionValue * scale);
    if (report.truncated) cutEpisodes++;
    context.observe?.({ episode: report.episode, loss, actionValue });
    // Rows show the first training alone.
    if (index > 0) return;
    history.loss.push(loss);
    history.actionValue.push(actionValue);
  }).catch(naming(path));
  return { policy: policyOf(best.network, facts), bestEpisode: best.episode, cutEpisodes, history };
}

export async function openPolicy(
  { settings, path, context }: Learning,
  engine: Engine,
  policy: Policy,
): Promise<Predictor> {
  // The module may register layer classes of its own, which this thread then needs.
  if (settings.network.type === "custom") await context.load(settings.network.module);
  const shape = { inputs: policy.inputs, actions: policy.actions.length };
  return openPredictor(engine, networkOf(policy), shape).catch(naming(path));
}

export function intervalNote(trainings: number): string {
  if (trainings === 0) return "The policy was loaded, so the interval covers its evaluation only.";
  if (trainings === 1)
    return "One policy was trained, so the interval covers its evaluation only. Set trainings above 1 to cover training too.";
  return `The interval is across ${trainings} trained policies. The training curves are those of the first.`;
}

/** What a row says of one or more trainings. `lengthKey` names the key that cuts their episodes short. */
export function trainingSummary(
  prepared: Prepared[],
  { episodes, discount, batchSize }: Settings,
  lengthKey: string,
): Required<Pick<Row, "used" | "curves" | "notes">> {
  const notes = [];
  const cut = prepared.reduce((sum, { cutEpisodes }) => sum + cutEpisodes, 0) / (prepared.length * episodes);
  if (cut > 0.5 && discount === 1) {
    notes.push(
      `${Math.round(100 * cut)}% of training episodes were cut short, so the action values may drift. Raise ${lengthKey}, or lower discount.`,
    );
  }
  const [{ bestEpisode, history }] = prepared;
  if (history.loss[bestEpisode - 1] === null) {
    notes.push(
      `The policy is untrained: by episode ${bestEpisode}, whose weights were kept, the memory did not yet hold a batch of ${batchSize}. Raise episodes.`,
    );
  }
  return { used: { bestEpisode }, curves: trainingCurves(history), notes };
}
