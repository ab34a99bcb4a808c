import * as z from "zod";
import { LIMITS } from "../../base/limits.ts";
import { readPolicy } from "../../learn/policy-files.ts";
import { policySchema } from "../../learn/policy.ts";
import { trainingKeys } from "../../learn/settings.ts";
import { auto, key, whole } from "../../model/keys.ts";
import { layoutsKey, schemeSchema } from "../scheme.ts";

const training = {
  ...trainingKeys,
  trainings: whole(1, [1, 1000], "Policies to train; the interval is taken across them"),
  layoutsDeg: layoutsKey,
  episodeSlots: whole(
    200,
    [1, LIMITS.episodeSlots],
    "A training episode is cut this long after its last arrivals",
    "slots",
  ),
  backlogScale: auto(z.number().min(1e-6).max(1e9), "The backlog that the network sees as 1", "devices"),
};

export const ddqnSchema = schemeSchema(
  "ddqn",
  "A double deep Q network picks among the layouts (Algorithm 2)",
  {
    ...training,
    policy: key(
      policySchema.optional(),
      "A saved policy to evaluate without training: its folder, or its model.json",
      {
        replaces: Object.keys(training),
        read: readPolicy,
      },
    ),
  },
);

export type DdqnScheme = z.output<typeof ddqnSchema>;
