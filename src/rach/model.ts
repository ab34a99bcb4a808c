import type { Model, Outcome } from "../model/model.ts";
import { withEngine } from "../wasm/engine.ts";
import { rachFigures } from "./figures.ts";
import { keyFacts } from "./key-facts.ts";
import { loadOf } from "./load.ts";
import { metrics, pooledMetrics } from "./metrics.ts";
import { notesOn } from "./notes.ts";
import { type RachScenario, checkScenario, scenarioSchema } from "./scenario.ts";
import { simulateScheme } from "./simulate.ts";
import { timelineCurves } from "./timeline.ts";
import { deviceCount, periodS, usedByTraffic } from "./traffic.ts";

/** For one scheme, so that adding another changes neither the blocks nor the last digits of other rows. */
const BLOCK_MS = 25;
/** Rough costs: of a device in any scheme, and of an occasion under a custom rule. */
const DEVICE_MS = 8e-5;
const RULE_CALL_MS = 1e-4;

export const rach: Model<RachScenario> = {
  title: "Timed random access (LTE, 3GPP TR 37.868)",
  schema: scenarioSchema,
  metrics,
  keyFacts,
  check: checkScenario,

  workload({ traffic, rach, schemes }) {
    const ms = 0.005 + DEVICE_MS * deviceCount(traffic);
    const ruleMs = (RULE_CALL_MS * 1000 * periodS(traffic)) / rach.occasionMs;
    const costs = Object.values(schemes).map(({ barring }) => ms + (barring.type === "custom" ? ruleMs : 0));
    return { blockSize: Math.ceil(BLOCK_MS / ms), replicationMs: costs.reduce((sum, cost) => sum + cost) };
  },

  async simulate(scenario, block, _prepared, context) {
    const schemes = Object.entries(scenario.schemes);
    const outcomes: Outcome[][] = [];
    for (const [i, [label, { barring }]] of schemes.entries()) {
      const rule = barring.type === "custom" ? await context.load(barring.module) : undefined;
      const tick = (share: number): Promise<void> => context.tick((i + share) / schemes.length);
      outcomes.push([
        await withEngine((engine) => simulateScheme(engine, scenario, { label, rule }, block, tick)),
      ]);
    }
    return outcomes;
  },

  summarise(scenario, totals) {
    const { traffic } = scenario;
    const scheme = scenario.schemes[totals.scheme];
    const { metrics, curves } = pooledMetrics(scenario, totals);
    return {
      metrics,
      used: {
        ...usedByTraffic(traffic, "traffic"),
        ...("load" in scheme.barring && { "barring.load": loadOf(scenario, scheme) }),
      },
      curves: { ...curves, ...timelineCurves(scenario, totals.sums) },
      notes: notesOn(scenario, scheme, totals.estimates),
    };
  },

  figures: (_scenario, rows) => rachFigures(rows),
};
