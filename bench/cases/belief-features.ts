import { simulateFrames } from "../../src/cran/frames.ts";
import { scenarioSchema } from "../../src/cran/scenario.ts";
import { createRandom } from "../../src/kernels/random.ts";
import { belief } from "../../src/links/classifiers/belief.ts";
import { formatReports } from "../../src/links/files/export.ts";
import type { Frame } from "../../src/links/frame.ts";
import { classifyLinks, formatLinks } from "../../src/links/index.ts";
import { Engine } from "../../src/wasm/engine.ts";
import type { FeatureCase } from "../case.ts";
import { pythonSeconds } from "../outside.ts";
import { timeAsync } from "../timing.ts";

const DEVICES_A_SITE = 5.06;
/** After this many frames every sector's memory is full. */
const WARMUP_FRAMES = 16;

/** A network of the paper's density. */
function simulate(sites: number, frames: number, warmupFrames: number): ReturnType<typeof simulateFrames> {
  const network = { sites, sideM: 31.6 * Math.sqrt(sites), farM: 170 };
  const access = { activeDevices: Math.round(DEVICES_A_SITE * sites) };
  return simulateFrames(scenarioSchema.parse({ model: "cran", network, access, frames, warmupFrames }));
}

/** Classifies the next of some frames, with full memory, and says how many devices it had. */
async function withFullMemory(sites: number, kept: number): Promise<() => Promise<number>> {
  const { world, frames } = simulate(sites, kept, WARMUP_FRAMES);
  const classifier = await belief.create(belief.options.parse({ type: "belief" }), world.network, {
    engine: new Engine(),
    random: createRandom({ seed: 1 }),
    tick: async () => {},
    load: async (module) => module as never,
  });
  const timed: Frame[] = [];
  for (const { frame, warmup } of frames) {
    if (warmup) await classifier.classify(frame);
    else timed.push(frame);
  }
  let turn = 0;
  return async () => {
    const frame = timed[turn++ % kept];
    await classifier.classify(frame);
    return frame.reports.devices;
  };
}

const numpySeconds = (): number => pythonSeconds("numpy", "cran.py", "belief");

async function paperFrameSeconds(): Promise<number> {
  const classify = await withFullMemory(100, 32);
  return (await timeAsync(classify, 1)).seconds;
}

export const features: FeatureCase[] = [
  {
    name: "belief with full memory, 100 sites",
    unit: "frame",
    async setUp() {
      const classify = await withFullMemory(100, 32);
      return async () => Math.sign(await classify());
    },
    rivals: [{ name: "NumPy", target: 5, seconds: numpySeconds }],
  },
  {
    name: "belief with full memory, 10,000 sites",
    unit: "device",
    setUp: () => withFullMemory(10_000, 4),
    rivals: [
      {
        name: "100 sites",
        target: 0.5,
        seconds: async () => (await paperFrameSeconds()) / (100 * DEVICES_A_SITE),
      },
    ],
  },
  {
    name: "belief from CSV to CSV, 100 sites",
    unit: "frame",
    async setUp() {
      const { world, frames } = simulate(100, 32, 0);
      const { sites } = world;
      const text = [...formatReports(frames, sites)].join("");
      return async () => {
        const job = classifyLinks({ reports: { name: "reports", text }, sites, thresholdDb: -18, farM: 170 });
        for await (const piece of formatLinks(job, sites)) new TextEncoder().encode(piece);
        return job.summary().frames;
      };
    },
    rivals: [
      { name: "NumPy, with no files", target: 2, seconds: numpySeconds },
      { name: "belief alone", seconds: paperFrameSeconds },
    ],
  },
];
