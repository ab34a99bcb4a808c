// Published results for the LTE random-access procedure, with how near a faithful model can be asked to come.

export interface PublishedValue {
  metric: string;
  published: number;
  /** The largest difference that passes, in the metric's own unit. */
  tolerance: number;
}

export interface PublishedCase {
  name: string;
  source: string;
  /** A whole scenario with one scheme, so its result has one row. */
  scenario: { model: "rach" } & Record<string, unknown>;
  values: PublishedValue[];
}

export interface Tr37868Case extends PublishedCase {
  /** Published too, but for comparison only: the TR gives fractions of a subframe, which no single run can. */
  percentiles: { p10DelayMs: number; p90DelayMs: number };
}

const SOURCE = "3GPP TR 37.868 V11.0.0, Table 6.4.1.1.1";

/** The table as printed, in per cent and milliseconds. */
// prettier-ignore
const TABLE = [
  // traffic model, devices, collision, success, transmissions, mean delay, p10, p90
  [1,  5_000,  0.01, 100,  1.43, 25.6,  15,     43.92],
  [1, 10_000,  0.03, 100,  1.45, 26.05, 15,     44.54],
  [1, 30_000,  0.22, 100,  1.5,  27.35, 15,     46.46],
  [2,  5_000,  0.45, 100,  1.56, 29.06, 15,     51.61],
  [2, 10_000,  1.98, 100,  1.77, 34.65, 15.25,  65.71],
  [2, 30_000, 47.76, 29.5, 3.49, 76.81, 15.89, 174.39],
];

const fromPercent = (percent: number): number => Math.round(100 * percent) / 10_000;

export const tr37868: Tr37868Case[] = TABLE.map(
  ([model, devices, collision, success, transmissions, delayMs, p10DelayMs, p90DelayMs]) => ({
    name: `TR 37.868 traffic model ${model}, ${devices} devices`,
    source: SOURCE,
    scenario: {
      model: "rach",
      traffic: { devices, shape: model === 1 ? "uniform" : "beta" },
      schemes: { plain: {} },
    },
    values: [
      // The table rounds to 0.01 points, which is all of its smallest entry.
      {
        metric: "collisionProbability",
        published: fromPercent(collision),
        tolerance: Math.max(0.15 * collision, 0.015) / 100,
      },
      { metric: "successProbability", published: fromPercent(success), tolerance: 0.025 },
      { metric: "meanTransmissions", published: transmissions, tolerance: 0.1 },
      // The TR does not fix the step timings, and in overload the delay depends on them most.
      { metric: "meanDelayMs", published: delayMs, tolerance: (success < 100 ? 0.15 : 0.07) * delayMs },
    ],
    percentiles: { p10DelayMs, p90DelayMs },
  }),
);
