import { openBeamCells } from "../../src/beam/environment.ts";
import { PAPER_LAYOUTS_DEG } from "../../src/beam/scheme.ts";
import type { BeamController } from "../../src/beam/schemes/custom.ts";
import { arrayFactor, createRandom } from "../../src/kernels/index.ts";
import { equalEdges } from "../../src/radio/layout.ts";
import { run } from "../../src/study/run.ts";
import { beamNumpy, beamReference, beamTuned } from "../../test/reference/programs.ts";
import type { FeatureCase, Rival } from "../case.ts";
import { pythonSeconds } from "../outside.ts";

interface Cell {
  devices: number;
  beams: number;
  sectors: number;
  /** In one timed call. */
  episodes: number;
}

const PAPER: Cell = { devices: 300, beams: 6, sectors: 6, episodes: 10_000 };

function episodesOf(
  { devices, beams, sectors, episodes }: Cell,
  only: object = { type: "static" },
): () => Promise<number> {
  const traffic = { arrivalRate: devices, sectors };
  const scenario = { model: "beam", replications: episodes, traffic, cell: { beams }, stopBacklog: 10 };
  return () => run({ ...scenario, schemes: { only } }).then(() => episodes);
}

function plainCpp({ devices, beams, sectors, episodes }: Cell, target?: number): Rival {
  const rates =
    sectors === 1
      ? [devices]
      : [(20 * devices) / 21, ...Array<number>(sectors - 1).fill(devices / 21 / (sectors - 1))];
  const count = Math.ceil(episodes / 4);
  const options = { episodes: count, rates: rates.join(), edges: equalEdges(beams).join() };
  return {
    name: "plain C++",
    target,
    seconds: () => beamReference(options).seconds / count,
  };
}

const batchedNumpy: Rival = {
  name: "batched NumPy",
  target: 15,
  seconds: () => beamNumpy(2000).seconds / 2000,
};

/** It marks the limit of native code with vectors twice as wide as ours. */
const tunedCpp: Rival = { name: "tuned C++", target: 0.9, seconds: () => beamTuned().secondsPerEpisode };

const staticEpisodes: Rival = {
  name: "static beams",
  target: 1 / 2.5,
  async seconds() {
    const start = performance.now();
    const episodes = await episodesOf(PAPER)();
    return (performance.now() - start) / 1000 / episodes;
  },
};

const oneOfThree: BeamController = (_, { slot }) => PAPER_LAYOUTS_DEG[slot % 3];

/** Steps many cells together with static beams, and starts each again when it ends. Returns how many did. */
function manyCells(count: number): () => number {
  const { cells } = openBeamCells({ stopBacklog: 10, layoutsDeg: [equalEdges(6)] }, count);
  const actions = new Int32Array(count);
  let replication = 0;
  return () => {
    const before = replication;
    for (let slot = 0; slot < 100; slot++) {
      for (let cell = 0; cell < count; cell++) {
        if (cells.terminated[cell]) cells.reset(cell, { seed: 1, replication: replication++ });
      }
      cells.step(actions);
    }
    return replication - before;
  };
}

const otherSizes: [string, Partial<Cell>][] = [
  ["3 beams", { beams: 3 }],
  ["64 beams", { beams: 64, episodes: 2000 }],
  ["10 devices", { devices: 10, episodes: 100_000 }],
  ["10,000 devices", { devices: 10_000, episodes: 8 }],
  ["1 sector", { sectors: 1 }],
  ["8 sectors", { sectors: 8 }],
];

const ANGLES = 100_000;

export const features: FeatureCase[] = [
  {
    name: "beam episodes",
    unit: "episode",
    setUp: async () => episodesOf(PAPER),
    rivals: [batchedNumpy, plainCpp(PAPER, 9), tunedCpp],
    headline: true,
  },
  {
    name: "beam episodes, adaptive",
    unit: "episode",
    setUp: async () => episodesOf(PAPER, { type: "adaptive" }),
    rivals: [staticEpisodes],
  },
  {
    name: "beam episodes, a user's controller",
    unit: "episode",
    setUp: async () => episodesOf(PAPER, { type: "custom", module: oneOfThree }),
    rivals: [{ ...staticEpisodes, target: 1 / 1.5 }],
  },
  {
    name: "beam episodes, 1,024 cells together",
    unit: "episode",
    setUp: async () => manyCells(1024),
    rivals: [{ ...batchedNumpy, target: 10 }],
  },
  ...otherSizes.map(([name, changes]) => ({
    name: `beam episodes, ${name}`,
    unit: "episode",
    setUp: async () => episodesOf({ ...PAPER, ...changes }),
    rivals: [plainCpp({ ...PAPER, ...changes }, 2)],
  })),
  {
    name: "arrayFactor, 100,000 angles",
    unit: "call",
    async setUp() {
      const anglesDeg = createRandom({ seed: 1 })
        .uniforms(ANGLES)
        .map((u) => 360 * u - 180);
      const out = new Float32Array(ANGLES);
      const calls = 200;
      return () => {
        for (let i = 0; i < calls; i++) arrayFactor(anglesDeg, { centreDeg: 15, widthDeg: 30 }, out);
        return calls;
      };
    },
    rivals: [
      {
        name: "NumPy float32",
        target: 2,
        seconds: () => pythonSeconds("numpy", "array_factor.py", ANGLES),
      },
    ],
  },
];
