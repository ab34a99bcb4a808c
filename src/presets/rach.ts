import type { Preset } from "../model/model.ts";

const fixed = { type: "fixed", factor: 0.5, timeS: 4 };
const estimated = { type: "estimated" };

export const rachPresets: Record<string, Preset> = {
  "rach-3gpp": {
    description: "The six cases of 3GPP TR 37.868 (LTE): uniform and Beta traffic, 5,000 to 30,000 devices",
    scenario: {
      model: "rach",
      schemes: { plain: {} },
      sweep: { "traffic.shape": ["uniform", "beta"], "traffic.devices": [5000, 10_000, 30_000] },
    },
  },
  "rach-compare": {
    description: "30,000 LTE devices in 10 s: barring and beams against the plain procedure",
    scenario: {
      model: "rach",
      schemes: {
        plain: {},
        acb: { barring: fixed },
        estimated: { barring: estimated },
        omni: { beams: 1 },
        beams: { beams: 6 },
        "beams-estimated": { beams: 6, barring: estimated },
      },
    },
  },
  "rach-meters": {
    description: "Power returns to 30,000 LTE meters, whose wake-up is spread over 0 to 300 s",
    scenario: {
      model: "rach",
      traffic: { shape: "uniform" },
      schemes: {
        plain: {},
        acb: { barring: fixed },
        estimated: { barring: estimated },
        omni: { beams: 1 },
        beams: { beams: 6 },
      },
      sweep: { "traffic.periodS": [0, 2, 5, 10, 15, 30, 60, 120, 300] },
    },
  },
};
