import type { Preset } from "../model/model.ts";

const fixed = { type: "fixed", factor: 0.5, timeS: 4 };
const estimated = { type: "estimated" };

export const rachPresets: Record<string, Preset> = {
  "rach-3gpp": {
    description: "The six cases of 3GPP TR 37.868 (LTE): uniform and Beta traffic, 5,000 to 30,000 devices",
    scenario: {
      model: "rach",
      columns: [
        "successProbability",
        "collisionProbability",
        "meanTransmissions",
        "meanDelayMs",
        "p10DelayMs",
        "p90DelayMs",
      ],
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
  "rach-control": {
    description:
      "30,000 devices in 10 s in the TR's LTE cell, by the standard's signals alone: the best fixed setting against feedback control",
    scenario: {
      model: "rach",
      rach: { maxTransmissions: 200 },
      connectedByS: 10,
      schemes: {
        plain: {},
        tuned: { rach: { backoffMs: 960 }, barring: { type: "fixed", factor: 0.8, timeS: 4 } },
        feedback: { control: { type: "feedback" } },
      },
    },
  },
  "rach-nbiot": {
    description:
      "1,000 devices wake within a minute in a commercial NB-IoT cell: backoff and class barring against its defaults",
    scenario: {
      model: "rach",
      network: { standard: "nbiot" },
      traffic: { devices: 1000, shape: "uniform", periodS: 60 },
      connectedByS: 180,
      schemes: {
        plain: {},
        early: { lateCollisions: false },
        backoff: { rach: { backoffMs: 65_536 }, network: { t300: 60_000 } },
        eab: { barring: { type: "rotating", rotateMs: 20_480 } },
      },
    },
  },
  "rach-outage": {
    description:
      "Power returns to 40,000 meters in an NB-IoT cell, whose wake-up is spread over half an hour to four hours",
    scenario: {
      model: "rach",
      replications: 4,
      network: { standard: "nbiot" },
      traffic: { devices: 40_000, shape: "uniform" },
      connectedByS: 7200,
      cutoffS: 7200,
      schemes: { plain: {} },
      sweep: { "traffic.periodS": [1800, 3600, 4500, 5400, 7200, 14_400] },
    },
  },
  "rach-meters": {
    description:
      "Power returns to 30,000 meters in the TR's LTE cell, whose wake-up is spread over 0 to 300 s",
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
