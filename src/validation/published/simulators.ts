// Results of two public simulators by other authors, each run with the settings given here.
import type { PublishedCase } from "./tr37868.ts";

const TELLO_OQUENDO = "Tello-Oquendo's simulator (dfpach/QL_Pacb)";
const ALCARAZ = "jjalcaraz-upct/nb-iot-environment";

/** The TR's cell with 30,000 devices, in Octave, with the barring held fixed. Each is the mean of two runs. */
// prettier-ignore
const BARRING_AND_BACKOFF = [
  // factor, backoff, success, transmissions, mean delay, p95
  [1,    20, 0.318, 3.49,   68.7,    183],
  [1,   240, 0.377, 3.97,  408,    1_188],
  [1,   960, 0.778, 4.54, 1805,    4_767],
  [0.7,  20, 0.664, 3.06, 2531,    9_360],
  [0.5,  20, 0.973, 2.48, 4131,   15_770],
  [0.3,  20, 1,     1.66, 9344,   31_935],
];

const within3Percent = (metric: string, published: number): PublishedCase["values"][0] => ({
  metric,
  published,
  tolerance: 0.03 * published,
});

const lte = BARRING_AND_BACKOFF.map(([factor, backoffMs, success, transmissions, delayMs, p95Ms]) => ({
  name: `${factor < 1 ? `Barring factor ${factor}` : "No barring"}, backoff ${backoffMs} ms`,
  source: TELLO_OQUENDO,
  scenario: {
    model: "rach" as const,
    rach: { backoffMs },
    schemes: { plain: { barring: { type: "fixed", factor, timeS: 4 } } },
  },
  values: [
    { metric: "successProbability", published: success, tolerance: 0.015 },
    within3Percent("meanTransmissions", transmissions),
    within3Percent("meanDelayMs", delayMs),
    within3Percent("p95DelayMs", p95Ms),
  ],
}));

/** Poisson arrivals on the 12 preambles of one level, with early collisions and no giving up. This checks contention only. */
const nbiot = [
  [3, 1.216],
  [5, 1.515],
].map(([ratePerS, transmissions]) => ({
  name: `NB-IoT, ${ratePerS} arrivals a second`,
  source: ALCARAZ,
  scenario: {
    model: "rach" as const,
    network: {
      standard: "nbiot",
      "rsrp-ThresholdsPrachInfoList": [],
      "preambleTransMax-CE": 200,
      t300: 60_000,
      sensitivityDbm: -300,
    },
    rach: { backoffMs: 8192 },
    traffic: { shape: "poisson", ratePerS, periodS: 3600 },
    schemes: { plain: { lateCollisions: false } },
  },
  values: [within3Percent("meanTransmissions", transmissions)],
}));

export const outsideSimulators: PublishedCase[] = [...lte, ...nbiot];
