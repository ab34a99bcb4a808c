import type { Model, Outcome, Row } from "../model/model.ts";
import { bottleneckOf } from "./bottleneck.ts";
import { withSite } from "./cell.ts";
import { checkScenario } from "./check.ts";
import { devicesMs, replicationMs } from "./cost.ts";
import { rachFigures } from "./figures.ts";
import { groupsOf } from "./groups.ts";
import { keyFacts } from "./key-facts.ts";
import { loadsOf } from "./load.ts";
import { metrics } from "./metrics.ts";
import { notesOn } from "./notes.ts";
import { partMetrics } from "./parts.ts";
import { planOf } from "./plan.ts";
import { presentation } from "./presentation.ts";
import { type RachScenario, scenarioSchema } from "./scenario.ts";
import { simulateScheme } from "./simulate.ts";
import { pooledMetrics } from "./summary.ts";
import { timelineCurves } from "./timeline.ts";
import { usedByTraffic } from "./traffic.ts";

const BLOCK_MS = 25;

function usedBy(scenario: RachScenario, label: string): Row["used"] {
  const plan = planOf(scenario, label);
  const loads = loadsOf(plan);
  return Object.assign(
    {},
    ...groupsOf(scenario).map(({ traffic, path, periodS }) => ({
      ...usedByTraffic(traffic, `${path}traffic`),
      [`${path}traffic.periodS`]: periodS,
    })),
    plan.rach.backoffMs === "auto" && { "rach.backoffMs": plan.backoffMs },
    loads.length > 0 && { "barring.load": loads.length > 1 ? loads.join(", ") : loads[0] },
  );
}

export const rach: Model<RachScenario> = {
  title: "Timed random access",
  schema: scenarioSchema,
  metrics,
  partMetrics,
  presentation,
  keyFacts,
  check: checkScenario,

  workload(scenario) {
    const costs = Object.keys(scenario.schemes).map((label) => replicationMs(scenario, label));
    // In a cell that collapses, a replication can take a thousand times as long as usual.
    const blockSize = Math.max(...costs) > 4 * BLOCK_MS ? 1 : Math.ceil(BLOCK_MS / devicesMs(scenario));
    return { blockSize, replicationMs: costs.reduce((sum, cost) => sum + cost) };
  },

  async simulate(scenario, block, _prepared, context) {
    const labels = Object.keys(scenario.schemes);
    const outcomes: Outcome[][] = [];
    for (const [i, label] of labels.entries()) {
      const tick = (share: number): Promise<void> => context.tick((i + share) / labels.length);
      outcomes.push([
        await withSite(scenario, label, (site) => simulateScheme(site, block, { ...context, tick })),
      ]);
    }
    return outcomes;
  },

  summarise(scenario, totals) {
    const { scheme: label, sums, estimates } = totals;
    const { metrics, curves } = pooledMetrics(scenario, totals);
    const { bottleneck, note } = bottleneckOf(planOf(scenario, label), sums as never);
    return {
      metrics,
      used: { ...usedBy(scenario, label), bottleneck },
      curves: { ...curves, ...timelineCurves(scenario, label, sums) },
      notes: [...(note ? [note] : []), ...notesOn(scenario, label, estimates)],
    };
  },

  figures: rachFigures,
};
