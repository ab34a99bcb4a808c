import type { Preset } from "../model/model.ts";

const comparison = {
  static: { type: "static" },
  omni: { type: "fixed", edgesDeg: [0] },
  random: { type: "random" },
  a1: { type: "fixed", edgesDeg: [-30, 0, 30, 150, 180, 210] },
  adaptive: { type: "adaptive" },
  estimated: { type: "adaptive", sees: "receiver" },
  best: { type: "adaptive", receiver: { anyBeam: true, cancellation: true } },
};

export const beamPresets: Record<string, Preset> = {
  "beam-compare": {
    description: "Beam layouts and receivers in the paper's hardest case: 300 devices, 95% in one sector",
    scenario: { model: "beam", stopBacklog: 10, schemes: comparison },
  },
  "beam-moving-hotspot": {
    description: "Devices keep arriving for 60 slots while the hot spot goes half way round the cell",
    scenario: {
      model: "beam",
      replications: 500,
      traffic: { arrivalRate: 30, arrivalSlots: 60, driftDegPerSlot: 3 },
      stopBacklog: 10,
      schemes: comparison,
    },
  },
};
