import { methods } from "../links/classifiers/methods.ts";
import type { Model } from "../model/model.ts";
import { checkScenario } from "./check.ts";
import { sweepFigures } from "./curves.ts";
import { siteCount } from "./derived.ts";
import { judgeSchemes, windowShortfalls } from "./judge.ts";
import { metrics } from "./metrics.ts";
import { type CranScenario, scenarioSchema } from "./scenario.ts";
import { devicesAFrame, replicationMs } from "./size.ts";
import { summarise } from "./summary.ts";

/** The cost of a frame over all schemes. It throws where one of them cannot handle the size. */
function classifyingMs(scenario: CranScenario): number {
  const size = { sectors: siteCount(scenario) * scenario.network.sectors, devices: devicesAFrame(scenario) };
  return Object.values(scenario.schemes).reduce(
    (ms, options) => ms + methods[options.type].frameMs(options, size),
    0,
  );
}

export const cran: Model<CranScenario> = {
  title: "C-RAN random access and link classification",
  schema: scenarioSchema,
  metrics,
  standIn: {
    scheme: { type: "baseline" },
    metrics: Object.keys(metrics).filter((name) => name !== "missRate" && name !== "auc"),
  },

  check(scenario) {
    checkScenario(scenario);
    classifyingMs(scenario);
  },

  workload(scenario) {
    const frames = scenario.frames + scenario.warmupFrames + Math.max(...windowShortfalls(scenario));
    return { blockSize: 1, replicationMs: replicationMs(scenario, frames, classifyingMs(scenario)) };
  },

  // A block is one replication.
  simulate: async (scenario, { first }, _prepared, context) =>
    (await judgeSchemes(scenario, first, context)).map((outcome) => [outcome]),

  summarise,
  figures: async (scenario, rows) => (await import("./figures.ts")).cranFigures(scenario, rows),
  sweepFigures,
};
