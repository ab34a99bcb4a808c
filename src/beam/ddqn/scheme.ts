import { InputError, quote } from "../../base/errors.ts";
import { edgesFault } from "../../kernels/edges.ts";
import { countWeights, denseSpecs } from "../../learn/network.ts";
import { type Policy, faultOf, networkOf } from "../../learn/policy.ts";
import { policyFiles } from "../../learn/policy-files.ts";
import { greedyAction, openPredictor } from "../../learn/predictor.ts";
import { checkSettings } from "../../learn/settings.ts";
import { episodeCost } from "../cost.ts";
import type { SchemeType } from "../scheme.ts";
import { type Setting, sectorRates } from "../setting.ts";
import { trainingFigures } from "./curves.ts";
import { ddqnSchema } from "./keys.ts";
import { encodingOf, trainingSetting } from "./state.ts";
import { summarise } from "./summary.ts";
import type { Prepared } from "./training.ts";

/** For the cost of a training: what tfjs adds to an update. */
const TFJS_UPDATE_MS = 1;
/** For one weight and one row of the batch. */
const WEIGHT_MS = 3e-7;
/** Adam's step costs as much as this many rows. */
const ADAM_ROWS = 8;

/** More training curves than this cannot be told apart in one figure. */
const MAX_OVERLAID = 10;

function misfitOf(policy: Policy, { traffic }: Setting): string | undefined {
  const sectors = sectorRates(traffic).length;
  if (policy.inputs !== sectors) {
    return `it reads the backlog of ${policy.inputs} sectors, but this scenario has ${sectors}`;
  }
  const faults = policy.actions.map((edgesDeg) => edgesFault(edgesDeg));
  const action = faults.findIndex(Boolean);
  return action < 0 ? faultOf(policy) : `action ${action} is not a layout: ${faults[action]}`;
}

/** For `catch`: names the scheme in a refusal from `learn/`, which knows no labels. */
const naming =
  (label: string) =>
  (error: unknown): never => {
    throw error instanceof InputError ? new InputError(error.message, `schemes.${label}`) : error;
  };

export const ddqnScheme: SchemeType<typeof ddqnSchema, Prepared> = {
  schema: ddqnSchema,
  layoutsDeg: ({ scheme }) => scheme.policy?.actions ?? scheme.layoutsDeg,
  sees: () => "backlog",

  check({ label, scheme, setting }) {
    const shape = { inputs: sectorRates(setting.traffic).length, actions: scheme.layoutsDeg.length };
    if (!scheme.policy) return checkSettings(scheme, shape, `schemes.${label}`);
    const misfit = misfitOf(scheme.policy, setting);
    if (misfit) throw new InputError(`cannot be used: ${misfit}`, `schemes.${label}.policy`);
  },

  preparations(use) {
    const { scheme, setting } = use;
    if (scheme.policy) return undefined;
    const { network, batchSize, learner, episodes, validation } = scheme;
    const hidden = network.type === "dense" ? network.hidden : [];
    const weights = countWeights(
      denseSpecs([sectorRates(setting.traffic).length, ...hidden, scheme.layoutsDeg.length]),
    );
    const updateMs =
      WEIGHT_MS * weights * (batchSize + ADAM_ROWS) + (learner === "tfjs" ? TFJS_UPDATE_MS : 0);
    const { slots, ms } = episodeCost(trainingSetting(use));
    const plays = episodes + validation.episodes * Math.ceil(episodes / validation.period);
    const playMs = ms + slots * WEIGHT_MS * weights;
    return { count: scheme.trainings, ms: plays * playMs + episodes * slots * updateMs };
  },

  prepare: async (use, index, context) =>
    (await import("./training.ts")).trainPolicy(use, index, context).catch(naming(use.label)),

  async controller({ radio, observation }, { label, scheme, prepared, context }) {
    const policy = scheme.policy ?? prepared.policy;
    // The module may register layer classes of its own, which this thread then needs.
    if (scheme.network.type === "custom") await context.load(scheme.network.module);
    const encoding = encodingOf(policy);
    const predictor = await openPredictor(radio.engine, networkOf(policy), encoding).catch(naming(label));
    const state = new Float32Array(encoding.inputs);
    function choose(): number {
      encoding.writeState(state, observation);
      return greedyAction(predictor, state);
    }
    return Object.assign(choose, { dispose: () => predictor.dispose() });
  },

  summarise,
  figures: (uses) =>
    trainingFigures(
      uses.map(({ row }) => row),
      (row) => row.scheme,
    ),
  sweepFigures(rows) {
    const nameOf = ({ scheme, point }: (typeof rows)[number]): string => {
      const values = Object.entries(point).map(
        ([path, value]) => `${path.split(".").at(-1)} ${quote(value)}`,
      );
      return `${scheme}: ${values.join(", ")}`;
    };
    const trained = rows.filter((row) => row.curves?.actionValue);
    return trained.length <= MAX_OVERLAID ? trainingFigures(trained, nameOf) : [];
  },
  files: ({ policy }) => policyFiles(policy),
};
