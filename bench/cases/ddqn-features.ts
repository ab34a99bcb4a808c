import * as z from "zod";
import { createRandom } from "../../src/kernels/random.ts";
import { fusedLearner } from "../../src/learn/fused.ts";
import type { Learner } from "../../src/learn/learner.ts";
import { createDenseNetwork } from "../../src/learn/network.ts";
import { trainingKeys } from "../../src/learn/settings.ts";
import { Engine } from "../../src/wasm/engine.ts";
import { ddqnTorch } from "../../test/reference/programs.ts";
import type { FeatureCase, Rival } from "../case.ts";
import { time } from "../timing.ts";

const SIZES = [6, 64, 64, 3];
const settings = z.object(trainingKeys).parse({});
const random = createRandom({ seed: 1 });
const start = createDenseNetwork(SIZES, random);

/** One target period of updates, each on a batch of its own. */
async function updates(learner: Pick<Learner, "update" | "copyToTarget">): Promise<() => number> {
  const { randomBatch } = await import("../twins/ddqn.ts");
  const batches = Array.from({ length: settings.targetPeriod }, () =>
    randomBatch(settings.batchSize, 6, 3, random),
  );
  return () => {
    for (const batch of batches) learner.update(batch);
    learner.copyToTarget();
    return batches.length;
  };
}

const torch = (target: number): Rival => ({
  name: "PyTorch",
  target,
  seconds: () => ddqnTorch().secondsPerUpdate,
});

export const features: FeatureCase[] = [
  {
    name: "ddqn fused update, 6-64-64-3, batch 64",
    unit: "update",
    setUp: () => updates(fusedLearner(new Engine(), SIZES, start, settings)),
    rivals: [torch(5)],
    headline: true,
  },
  {
    name: "ddqn tfjs update, 6-64-64-3, batch 64",
    unit: "update",
    async setUp() {
      const { tfjsLearner } = await import("../../src/learn/tfjs/learner.ts");
      return updates(await tfjsLearner(new Engine(), { inputs: 6, actions: 3 }, start, settings, random));
    },
    rivals: [
      {
        name: "stock tfjs-layers",
        target: 1.4,
        async seconds() {
          const { stockLearner } = await import("../twins/ddqn.ts");
          const work = await updates(await stockLearner(start, settings));
          return time(work, 2).seconds / settings.targetPeriod;
        },
      },
      torch(0.65),
    ],
    headline: true,
  },
];
