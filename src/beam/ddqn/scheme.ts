import { InputError } from "../../base/errors.ts";
import { edgesFault } from "../../kernels/edges.ts";
import { sweepTrainingFigures, trainingFigures } from "../../learn/curves.ts";
import { type Policy, faultOf } from "../../learn/policy.ts";
import { policyFiles } from "../../learn/policy-files.ts";
import { greedyAction } from "../../learn/predictor.ts";
import { type Prepared, openPolicy, trainingMs } from "../../learn/preparation.ts";
import { checkSettings } from "../../learn/settings.ts";
import { encodingOf } from "../../learn/task.ts";
import { episodeCost } from "../cost.ts";
import type { SchemeType } from "../scheme.ts";
import { type Setting, sectorRates } from "../setting.ts";
import { ddqnSchema } from "./keys.ts";
import { seesOf, trainingSetting } from "./state.ts";
import { summarise } from "./summary.ts";
import { trainLayouts } from "./training.ts";

function misfitOf(policy: Policy, { traffic }: Setting): string | undefined {
  if (policy.model) return "it was trained on timed access, and does not pick beam layouts";
  const sectors = sectorRates(traffic).length;
  if (policy.inputs !== sectors) {
    return `it reads the backlog of ${policy.inputs} sectors, but this scenario has ${sectors}`;
  }
  const faults = policy.actions.map((edgesDeg) => edgesFault(edgesDeg));
  const action = faults.findIndex(Boolean);
  return action < 0 ? faultOf(policy) : `action ${action} is not a layout: ${faults[action]}`;
}

export const ddqnScheme: SchemeType<typeof ddqnSchema, Prepared> = {
  schema: ddqnSchema,
  layoutsDeg: ({ scheme }) => scheme.policy?.actions ?? scheme.layoutsDeg,
  sees: seesOf,

  check({ label, scheme, setting }) {
    const shape = { inputs: sectorRates(setting.traffic).length, actions: scheme.layoutsDeg.length };
    if (!scheme.policy) return checkSettings(scheme, shape, `schemes.${label}`);
    const misfit = misfitOf(scheme.policy, setting);
    if (misfit) throw new InputError(`cannot be used: ${misfit}`, `schemes.${label}.policy`);
  },

  preparations(use) {
    const { scheme, setting } = use;
    if (scheme.policy) return undefined;
    const shape = { inputs: sectorRates(setting.traffic).length, actions: scheme.layoutsDeg.length };
    const { slots, ms } = episodeCost(trainingSetting(use));
    return { count: scheme.trainings, ms: trainingMs(scheme, shape, slots, ms) };
  },

  prepare: trainLayouts,

  async controller({ radio, observation }, { label, scheme, prepared, context }) {
    const policy = scheme.policy ?? prepared.policy;
    const encoding = encodingOf(policy);
    const predictor = await openPolicy(
      { settings: scheme, path: `schemes.${label}`, context },
      radio.engine,
      policy,
    );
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
      "devices",
    ),
  sweepFigures: (rows, nameOf) => sweepTrainingFigures(rows, nameOf, "devices"),
  files: ({ policy }) => policyFiles(policy),
};
