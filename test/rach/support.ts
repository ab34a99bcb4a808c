import { run } from "../../src/study/run.ts";

/** The row of one scheme in a scenario of the rach model. */
export async function rowOf(scheme, scenario = {}) {
  return (await run({ model: "rach", ...scenario, schemes: { scheme } })).rows[0];
}

export const metricsOf = async (scheme, scenario) => (await rowOf(scheme, scenario)).metrics;

/** Every lone preamble is detected and granted at once, and HARQ never repeats. */
export const FLAWLESS = { detectionExponent: 100, grantsPerResponse: 1024, repeatProbability: 0 };

/** Network keys with which every preamble is heard. */
export const CERTAIN = { sensitivityDbm: -300 };

export const lossList = (lossesDb, shares) => lossesDb.map((lossDb, i) => ({ lossDb, share: shares[i] }));

/** One device with this coupling loss, active at time 0. */
export const lone = (lossDb) => ({
  replications: 2,
  traffic: { devices: 1, shape: "burst" },
  coverage: [{ lossDb, share: 1 }],
});
