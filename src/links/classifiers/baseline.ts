import * as z from "zod";
import { key } from "../../model/keys.ts";
import type { Method } from "./method.ts";

const options = z.strictObject({
  type: key(z.literal("baseline"), "A coin decides each unknown link (Section III-B of the paper)"),
});

/** All unknown links tie, which the ROC treats as a coin. Left to decide, it keeps to the measured links. */
export const baseline: Method<typeof options> = {
  options,
  create: () => ({ classify: async ({ unknown }) => new Float32Array(unknown.sector.length) }),
  frameMs: () => 0,
  threshold: () => 1,
};
