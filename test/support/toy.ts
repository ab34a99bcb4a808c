// A model with known answers, for the layers that must work with any model. Importing this registers it as "toy".
import * as z from "zod";
import { InputError } from "../../src/base/errors.ts";
import { createRandom } from "../../src/kernels/random.ts";
import { replicationsKey, seedKey } from "../../src/model/keys.ts";
import { models } from "../../src/study/models.ts";

const knobs = { x: z.number(), y: z.number(), z: z.number() };
const DEVICES = 1e6;

/** What the model has been asked to do. */
export const toyLog = { blocks: [], trainings: [] };

/** `truth` gives the means of the metrics from the knobs in force; it may throw. The delay has noise of this spread. */
export function toyScenario(truth, rest = {}) {
  return { model: "toy", truth, schemes: { one: {} }, ...rest };
}

const knobsOf = (scenario, label) => ({ ...scenario.knobs, ...scenario.schemes[label].knobs });

models.toy = {
  title: "Toy",
  schema: z.strictObject({
    model: z.literal("toy"),
    seed: seedKey,
    replications: replicationsKey(20, ""),
    truth: z.custom(),
    facts: z.custom().optional(),
    noise: z.number().default(0),
    levels: z.union([z.number(), z.array(z.number())]).optional(),
    knobs: z
      .strictObject({ x: knobs.x.default(0), y: knobs.y.default(0), z: knobs.z.default(0) })
      .prefault({}),
    schemes: z.record(
      z.string(),
      z.strictObject({
        trains: z.boolean().default(false),
        knobs: z.strictObject(knobs).partial().optional(),
      }),
    ),
  }),
  metrics: {
    success: { label: "Success", definition: "", range: [0, 1], trials: "devices", headline: true },
    delay: {
      label: "Delay",
      definition: "",
      range: [-Infinity, Infinity],
      conditionalOn: "success",
      headline: true,
    },
  },
  partMetrics: () => ["smart-phones.success", "smart-phones.delay"],
  keyFacts: (scenario, path) => scenario.facts?.(path.join("."), scenario),
  check(scenario) {
    for (const label in scenario.schemes) {
      if (scenario.truth(knobsOf(scenario, label), scenario).illegal)
        throw new InputError("is illegal", "knobs");
    }
  },
  workload: ({ schemes }) => ({
    blockSize: 64,
    replicationMs: 0.01,
    preparations: Object.fromEntries(
      Object.keys(schemes).flatMap((label) => (schemes[label].trains ? [[label, { count: 1, ms: 1 }]] : [])),
    ),
  }),
  async prepare(scenario, label) {
    toyLog.trainings.push({ seed: scenario.seed, ...knobsOf(scenario, label) });
    return knobsOf(scenario, label);
  },
  async simulate(scenario, block, prepared) {
    return Object.keys(scenario.schemes).map((label) => {
      const own = knobsOf(scenario, label);
      toyLog.blocks.push({ ...block, seed: scenario.seed, knobs: own, prepared: prepared[label] });
      const {
        success = 1,
        delay = 0,
        phones = success,
        successSwing = 0,
        jams,
      } = scenario.truth(own, scenario);
      if (jams) throw new InputError("jammed while it ran", "knobs");
      const each = (value) => Array.from({ length: block.count }, (_, i) => value(block.first + i));
      // Every setting has noise of its own, which is the hardest case for a search.
      const stream = JSON.stringify(own);
      const delays = each(
        (replication) =>
          delay +
          scenario.noise *
            Math.sqrt(12) *
            (createRandom({ seed: scenario.seed, replication, stream }).uniform() - 0.5),
      );
      const values = {
        devices: each(() => DEVICES),
        success: each((replication) => success + (replication % 2 ? successSwing : -successSwing)),
        delay: delays,
        "smart-phones.devices": each(() => DEVICES),
        "smart-phones.success": each(() => phones),
        "smart-phones.delay": delays.map((value) => 2 * value),
      };
      return [{ values }];
    });
  },
  summarise: () => ({ curves: { line: { x: [0, 1], y: [0, 1] } } }),
  figures: () => [],
};
