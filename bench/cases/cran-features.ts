import { createStage } from "../../src/cran/frames.ts";
import { scenarioSchema } from "../../src/cran/scenario.ts";
import { Traffic } from "../../src/cran/traffic.ts";
import { Engine } from "../../src/wasm/engine.ts";
import type { FeatureCase, Rival } from "../case.ts";
import { pythonSeconds } from "../outside.ts";
import { time } from "../timing.ts";

/** Plays frames of the paper's density on a network of this size. Each gives gains, detection and the sector reports. */
function framesOf(sites: number, sectors = 4, pilotSlots = 100): () => number {
  const scenario = scenarioSchema.parse({
    model: "cran",
    network: { sites, sectors, sideM: 31.6 * Math.sqrt(sites), farM: 170 },
    access: { activeDevices: (506 * sites) / 100, pilotSlots },
  });
  const traffic = new Traffic(createStage(new Engine(), scenario, 0), "bench");
  return () => {
    const { block, counts } = traffic.step();
    block.report();
    return counts.active;
  };
}

function againstNumpy(sectors: number, slots: number): FeatureCase {
  return {
    name: `cran gains and detection, 100 sites of ${sectors} sectors, ${slots} slots`,
    unit: "frame",
    async setUp() {
      const frame = framesOf(100, sectors, slots);
      return () => Math.sign(frame());
    },
    rivals: [
      {
        name: "NumPy",
        target: 50,
        seconds: () => pythonSeconds("numpy", "cran.py", "detection", sectors, slots),
      },
    ],
  };
}

const paperSize: Rival = {
  name: "100 sites",
  target: 0.5,
  seconds: () => time(framesOf(100), 1).seconds / 506,
};

export const features: FeatureCase[] = [
  { ...againstNumpy(4, 100), headline: true },
  againstNumpy(1, 50),
  againstNumpy(8, 500),
  {
    name: "cran gains and detection, 10,000 sites",
    unit: "device",
    setUp: async () => framesOf(10_000),
    rivals: [paperSize],
  },
];
