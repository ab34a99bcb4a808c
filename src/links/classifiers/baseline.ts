import * as z from "zod";
import { key, real } from "../../model/keys.ts";
import type { Method } from "./method.ts";

const options = z.strictObject({
  type: key(z.literal("baseline"), "A coin decides each unknown link (Section III-B of the paper)"),
  alpha: real(0, [0, 1], "Chance that the coin calls an unknown link strong, α of eq. 4"),
});

/** All unknown links tie, which the ROC treats as a coin of every bias. */
export const baseline: Method<typeof options> = {
  options,
  create: () => ({ classify: async ({ unknown }) => new Float32Array(unknown.sector.length) }),
  frameMs: () => 0,
  threshold: () => 1,
  coin: ({ alpha }) => alpha,
};
