import type { Model, Outcome } from "../model/model.ts";
import { withRadio } from "../radio/kept.ts";
import { episodeCost } from "./cost.ts";
import { metrics, summariseDelays } from "./metrics.ts";
import { scenarioSchema, typeNamed, useOf, usesOf, type BeamScenario } from "./scenario.ts";
import { schemeTypes } from "./schemes/index.ts";
import { checkSetting, radioSettings } from "./setting.ts";
import { cellOf, controllerOf, playEpisodes } from "./simulate.ts";

/** What a kind of scheme prepared, under that kind's name. */
interface Prepared {
  type: string;
  value: unknown;
}

/** For one scheme. Adding a scheme must not change the blocks, nor with them the last digits of other rows. */
const BLOCK_MS = 25;

export const beam: Model<BeamScenario, Prepared> = {
  title: "Beam-based random access",
  schema: scenarioSchema,
  metrics,

  check(scenario) {
    checkSetting(scenario);
    for (const use of usesOf(scenario)) use.type.check?.(use);
  },

  workload(scenario) {
    const { ms } = episodeCost(scenario);
    const needs = usesOf(scenario).map((use) => [use.label, use.type.preparations?.(use)] as const);
    return {
      blockSize: Math.ceil(BLOCK_MS / ms),
      replicationMs: ms * needs.reduce((runs, [, need]) => runs + (need?.count ?? 1), 0),
      preparations: Object.fromEntries(needs.flatMap(([label, need]) => (need ? [[label, need]] : []))),
    };
  },

  async prepare(scenario, label, index, context) {
    const use = useOf(scenario, label);
    return { type: use.scheme.type, value: await use.type.prepare!(use, index, context) };
  },

  async simulate(scenario, block, preparations, context) {
    const uses = usesOf(scenario);
    const outcomes: Outcome[][] = uses.map(() => []);
    for (const [i, use] of uses.entries()) {
      const runs = use.type.preparations?.(use) ? preparations[use.label]! : [undefined];
      for (const [run, prepared] of runs.entries()) {
        const tick = (share: number): Promise<void> =>
          context.tick((i + (run + share) / runs.length) / uses.length);
        const outcome = await withRadio(radioSettings(use.setting), async (radio) => {
          const cell = cellOf(radio, use);
          const controller = await controllerOf(cell, use, context, prepared?.value);
          return playEpisodes(cell, controller, block, tick).finally(() => controller.dispose?.());
        });
        outcomes[i].push(outcome);
      }
    }
    return outcomes;
  },

  summarise(scenario, totals) {
    const use = useOf(scenario, totals.scheme);
    const common = summariseDelays(scenario, totals);
    const own = use.type.summarise?.(use, { ...totals, prepared: totals.prepared.map(({ value }) => value) });
    return {
      ...own,
      metrics: common.metrics,
      curves: { ...common.curves, ...own?.curves },
      notes: [...common.notes, ...(own?.notes ?? [])],
    };
  },

  figures: async (scenario, rows) => (await import("./figures.ts")).beamFigures(scenario, rows),
  sweepFigures: (rows, nameOf) => schemeTypes.flatMap((type) => type.sweepFigures?.(rows, nameOf) ?? []),
  files: ({ type, value }) => typeNamed(type).files?.(value) ?? {},
};
