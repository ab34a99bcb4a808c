import { methods } from "../links/classifiers/methods.ts";
import type { Model } from "../model/model.ts";
import type { Tree } from "../model/tree.ts";
import { checkScenario } from "./check.ts";
import { sweepFigures } from "./curves.ts";
import { siteCount } from "./derived.ts";
import { judgeSchemes, windowShortfalls } from "./judge.ts";
import { keyFacts } from "./key-facts.ts";
import { SCHEME_METRICS, metrics } from "./metrics.ts";
import { scaled } from "./scale.ts";
import { type CranScenario, type ScaledScenario, scenarioSchema } from "./scenario.ts";
import { devicesAFrame, replicationMs } from "./size.ts";
import { summarise } from "./summary.ts";

/** The cost of a frame over all schemes. It throws where one of them cannot handle the size. */
function classifyingMs(scenario: ScaledScenario): number {
  const size = { sectors: siteCount(scenario) * scenario.network.sectors, devices: devicesAFrame(scenario) };
  return Object.values(scenario.schemes).reduce(
    (ms, options) => ms + methods[options.type].frameMs(options, size),
    0,
  );
}

/** Whether a key sets α or β, which show only in the rates as decided. */
function setsDecision([path, value]: [string, unknown]): boolean {
  return (path.endsWith("alpha") && value !== 0) || (path.endsWith("betaDb") && value !== "auto");
}

export const cran: Model<CranScenario> = {
  title: "C-RAN random access and link classification",
  schema: scenarioSchema,
  metrics,
  standIn: {
    scheme: { type: "baseline" },
    metrics: Object.keys(metrics).filter((name) => !SCHEME_METRICS.includes(name)),
  },

  presentation({ schemes = {} }, rows) {
    const settings = [...Object.values(schemes as Tree), ...rows.map(({ point }) => point)];
    const headline = settings.flatMap((keys) => Object.entries(keys as Tree)).some(setsDecision);
    return { decidedMissRate: { headline }, decidedFalseAlarm: { headline } };
  },

  keyFacts,

  check(scenario) {
    checkScenario(scaled(scenario));
    classifyingMs(scaled(scenario));
  },

  workload(given) {
    const scenario = scaled(given);
    const frames = scenario.frames + scenario.warmupFrames + Math.max(...windowShortfalls(scenario));
    return { blockSize: 1, replicationMs: replicationMs(scenario, frames, classifyingMs(scenario)) };
  },

  // A block is one replication.
  simulate: async (scenario, { first }, _prepared, context) =>
    (await judgeSchemes(scaled(scenario), first, context)).map((outcome) => [outcome]),

  summarise,
  figures: async (scenario, rows) => (await import("./figures.ts")).cranFigures(scaled(scenario), rows),
  sweepFigures,
};
