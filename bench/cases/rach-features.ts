import { run } from "../../src/study/run.ts";
import { nbiotReference } from "../../test/reference/nbiot.ts";
import { type RachOptions, rachReference } from "../../test/reference/rach.ts";
import type { FeatureCase, Rival } from "../case.ts";

const SCHEMES: Record<string, { ours: object; theirs: RachOptions }> = {
  plain: { ours: {}, theirs: {} },
  "fixed barring": { ours: { barring: { type: "fixed" } }, theirs: { barring: "fixed" } },
  "estimated barring": {
    ours: { barring: { type: "estimated", load: 35 } },
    theirs: { barring: "estimated", load: 29 },
  },
  "6 beams": { ours: { beams: 6 }, theirs: { beams: 6 } },
};

type Traffic = { devices: number; shape?: string; periodS?: number };

/** Runs a scenario of one scheme, and counts its replications and transmissions. */
async function simulate(scheme: object, traffic: Traffic, replications: number, keys = {}) {
  const { rows } = await run({ model: "rach", replications, traffic, schemes: { scheme }, ...keys });
  return {
    replications,
    transmissions: replications * traffic.devices * rows[0].metrics.transmissionsPerDevice.mean!,
  };
}

function reference(options: RachOptions, target: number, runs = 16): Rival {
  function seconds(): number {
    const start = performance.now();
    rachReference({ ...options, runs });
    return (performance.now() - start) / 1000 / runs;
  }
  return { name: "the JS reference", target, seconds };
}

function againstReference(name: string, scheme: object, traffic: Traffic, rival: Rival): FeatureCase {
  const work = async (): Promise<number> =>
    (await simulate(scheme, traffic, traffic.devices < 100 ? 2000 : 20)).replications;
  return { name: `rach, ${name}`, unit: "replication", setUp: async () => work, rivals: [rival] };
}

/** A million devices may cost twice as much for each transmission as 30,000 do under the same scheme. */
function atScale(name: string, scheme: object): FeatureCase {
  async function seconds(): Promise<number> {
    const start = performance.now();
    const { transmissions } = await simulate(scheme, { devices: 30_000 }, 60);
    return (performance.now() - start) / 1000 / transmissions;
  }
  return {
    name: `rach, a million devices, ${name}`,
    unit: "transmission",
    setUp: async () => async () => (await simulate(scheme, { devices: 1_000_000 }, 2)).transmissions,
    rivals: [{ name: "30,000 devices", target: 0.5, seconds }],
  };
}

/** The reference does not try again, so neither do we. */
function nbiot(name: string, devices: number, periodS: number, runs: number): FeatureCase {
  const keys = { network: { standard: "nbiot" }, retry: false };
  const traffic = { devices, shape: "uniform", periodS };
  function seconds(): number {
    const start = performance.now();
    nbiotReference({ devices, periodS, runs });
    return (performance.now() - start) / 1000 / runs;
  }
  return {
    name: `rach, NB-IoT, ${name}`,
    unit: "replication",
    setUp: async () => async () => (await simulate({}, traffic, runs, keys)).replications,
    rivals: [{ name: "the JS reference", target: 10, seconds }],
  };
}

/** Time follows the transmissions, so the same devices may cost no more over a day than over an hour. */
function overADay(standard: string): FeatureCase {
  const over = async (periodS: number): Promise<number> =>
    (await simulate({}, { devices: 2000, shape: "uniform", periodS }, 200, { network: { standard } }))
      .replications;
  async function seconds(): Promise<number> {
    const start = performance.now();
    const replications = await over(3600);
    return (performance.now() - start) / 1000 / replications;
  }
  return {
    name: `rach, ${standard}, 2,000 devices over a day`,
    unit: "replication",
    setUp: async () => () => over(86_400),
    rivals: [{ name: "over an hour", target: 1, seconds }],
  };
}

const sparse = { devices: 3000, shape: "uniform", periodS: 120 };

export const features: FeatureCase[] = [
  ...Object.entries(SCHEMES).map(([name, { ours, theirs }]) =>
    againstReference(
      `30,000 devices, ${name}`,
      ours,
      { devices: 30_000 },
      reference(theirs, name === "plain" ? 8 : 2),
    ),
  ),
  againstReference("10 devices", {}, { devices: 10 }, reference({ devices: 10 }, 2, 500)),
  againstReference(
    "3,000 devices in 2 minutes",
    {},
    sparse,
    reference({ devices: 3000, beta: false, periodMs: 120_000 }, 2),
  ),
  nbiot("1,000 devices at once", 1000, 0, 200),
  nbiot("40,000 devices at once", 40_000, 0, 20),
  nbiot("40,000 devices over two hours", 40_000, 7200, 20),
  overADay("nbiot"),
  overADay("lte"),
  ...Object.entries(SCHEMES).map(([name, { ours }]) => atScale(name, ours)),
];
