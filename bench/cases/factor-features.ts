import { readFileSync } from "node:fs";
import { simulateFrames } from "../../src/cran/frames.ts";
import { scenarioSchema } from "../../src/cran/scenario.ts";
import { createRandom } from "../../src/kernels/random.ts";
import { readPowerTable } from "../../src/completion/files/read.ts";
import { type PowerMatrix, completeMatrix } from "../../src/completion/index.ts";
import { methodOptions, methods } from "../../src/links/classifiers/methods.ts";
import { Engine } from "../../src/wasm/engine.ts";
import type { FeatureCase } from "../case.ts";
import { knnImputerSeconds, pythonSeconds } from "../outside.ts";
import { survey } from "../surveys.ts";

function classifierCase(
  scheme: { type: "als" } | { type: "gradient"; tolerance: 0 },
  target: number,
): FeatureCase {
  return {
    name: `${scheme.type} classifier, Table I`,
    unit: "frame",
    async setUp() {
      const scenario = { model: "cran", network: { farM: 170 }, access: { activeDevices: 506 } };
      const { world, frames } = simulateFrames(scenarioSchema.parse(scenario));
      const [{ frame }] = frames;
      const workshop = {
        engine: new Engine(),
        random: createRandom({ seed: 1 }),
        tick: async () => {},
        load: async () => undefined as never,
      };
      const classifier = await methods[scheme.type].create(
        methodOptions.parse(scheme),
        world.network,
        workshop,
      );
      return () => classifier.classify(frame).then(() => 1);
    },
    rivals: [
      {
        name: "NumPy",
        target,
        seconds: () => pythonSeconds("numpy", "cran.py", scheme.type),
      },
    ],
  };
}

/** The fixed receivers of the POWDER table that RACHLAB_POWDER names, or else a simulated table of the same shape. */
async function powder(): Promise<PowerMatrix> {
  const path = process.env.RACHLAB_POWDER;
  if (!path) return survey(5006, 29, 0.64).matrix;
  return (await readPowerTable(readFileSync(path, "utf8"), { missing: [-101], columns: ["!bus-*"] })).matrix;
}

function completionCase(
  name: string,
  matrixOf: () => PowerMatrix | Promise<PowerMatrix>,
  target?: number,
): FeatureCase {
  return {
    name: `complete ${name}`,
    unit: "table",
    async setUp() {
      const matrix = await matrixOf();
      return () => completeMatrix(matrix).then(() => 1);
    },
    rivals: [{ name: "KNNImputer", target, seconds: async () => knnImputerSeconds(await matrixOf()) }],
  };
}

export const features: FeatureCase[] = [
  classifierCase({ type: "als" }, 2),
  // Both sides take all 1,000 steps.
  classifierCase({ type: "gradient", tolerance: 0 }, 1 / 1.5),
  completionCase(`5006x29, ${process.env.RACHLAB_POWDER ? "POWDER" : "simulated"}`, powder, 2),
  completionCase("2000x400, 3% present", () => survey(2000, 400, 0.03).matrix, 1),
  // KNNImputer's time is quadratic in the rows, and runs to many minutes here.
  { ...completionCase("100000x29", () => survey(100_000, 29, 0.5).matrix), rivals: [] },
];
