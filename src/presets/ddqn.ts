import { PAPER_LAYOUTS_DEG } from "../beam/scheme.ts";
import type { Preset } from "../model/model.ts";

/** The paper's episodes end with a few devices left. */
const paper = { model: "beam", stopBacklog: 10 };
const references = { static: { type: "static" }, random: { type: "random" } };
const sixCases = { "traffic.arrivalRate": [150, 300], "traffic.hotspotRatio": [2, 5, 20] };
const fullTraining = { type: "ddqn", learner: "fused", episodes: 20_000 };

export const ddqnPresets: Record<string, Preset> = {
  "beam-ddqn": {
    description: "One quick DDQN training on tfjs, with the hot sector drawn anew in each episode",
    scenario: {
      ...paper,
      traffic: { hotspot: "random" },
      schemes: { ...references, ddqn: { type: "ddqn", learner: "tfjs", episodes: 500 } },
    },
  },
  "beam-table3": {
    description: "Table III of the beam paper: static, random and DDQN delays in its six cases",
    scenario: {
      ...paper,
      replications: 10_000,
      schemes: { ...references, ddqn: { type: "ddqn", learner: "fused" } },
      sweep: sixCases,
    },
  },
  "beam-fig3": {
    description: "Fig. 3 of the beam paper: the gain patterns of the layouts a1 to a3",
    scenario: {
      ...paper,
      schemes: Object.fromEntries(
        PAPER_LAYOUTS_DEG.map((edgesDeg, i) => [`a${i + 1}`, { type: "fixed", edgesDeg }]),
      ),
    },
  },
  "beam-fig4": {
    description:
      "Fig. 4 of the beam paper: loss and action value over 20,000 training episodes, in six cases",
    scenario: { ...paper, schemes: { ddqn: fullTraining }, sweep: sixCases },
  },
  "beam-fig5": {
    description: "Fig. 5 of the beam paper: the delay CDFs at 300 devices, after 20,000 training episodes",
    scenario: { ...paper, replications: 10_000, schemes: { ...references, ddqn: fullTraining } },
  },
};
