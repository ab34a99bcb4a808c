import { run } from "../../src/study/run.ts";
import { type RachOptions, rachReference } from "../../test/reference/rach.ts";
import type { FeatureCase, Rival } from "../case.ts";

const SCHEMES: Record<string, { ours: object; theirs: RachOptions }> = {
  plain: { ours: {}, theirs: {} },
  "fixed barring": { ours: { barring: { type: "fixed" } }, theirs: { barring: "fixed" } },
  "estimated barring": {
    ours: { barring: { type: "estimated", load: 35 } },
    theirs: { barring: "estimated", load: 35 },
  },
  "6 beams": { ours: { beams: 6 }, theirs: { beams: 6 } },
};

/** Runs a scenario of one scheme, and counts its replications and transmissions. */
async function simulate(scheme: object, traffic: { devices: number }, replications: number) {
  const { rows } = await run({ model: "rach", replications, traffic, schemes: { scheme } });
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

function againstReference(
  name: string,
  scheme: object,
  traffic: { devices: number },
  rival: Rival,
): FeatureCase {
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
  ...Object.entries(SCHEMES).map(([name, { ours }]) => atScale(name, ours)),
];
