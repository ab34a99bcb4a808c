import * as z from "zod";
import { InputError, quote } from "../../base/errors.ts";
import type { Random } from "../../kernels/random.ts";
import { key, moduleKey, real } from "../../model/keys.ts";
import type { Frame } from "../frame.ts";
import type { Method } from "./method.ts";

/**
 * A user's classifier: one finite score for each of `frame.unknown`, higher being more likely strong.
 * `memory` starts empty in each replication and is the same object from frame to frame.
 */
export type CustomClassifier = (
  frame: Frame,
  tools: { random: Random; memory: Record<string, unknown> },
) => ArrayLike<number> | Promise<ArrayLike<number>>;

const options = z.strictObject({
  type: key(z.literal("custom"), "Your own classifier"),
  module: moduleKey<CustomClassifier>("Its default export takes a frame and scores the unknown links"),
  threshold: real(0, [-1e30, 1e30], "The score from which a link is called strong"),
});

export function checkedScores(given: ArrayLike<number> | undefined, count: number): Float32Array {
  if (given?.length !== count) {
    const found = typeof given?.length === "number" ? `${given.length} scores` : quote(given);
    throw new InputError(
      `The custom classifier gave ${found}, but must give one for each of ${count} unknown links.`,
    );
  }
  const scores = Float32Array.from(given);
  const bad = scores.findIndex((score, k) => !Number.isFinite(score) || typeof given[k] !== "number");
  if (bad < 0) return scores;
  throw new InputError(
    `The custom classifier gave ${quote(given[bad])} for link ${bad}, but a score must be a finite 32-bit number.`,
  );
}

export const custom: Method<typeof options> = {
  options,
  async create({ module }, _network, workshop) {
    const score = await workshop.load(module);
    const tools = { random: workshop.random, memory: {} };
    // A copy, because other schemes are judged on the same frame.
    const classify = async (frame: Frame): Promise<Float32Array> =>
      checkedScores(await score(structuredClone(frame), tools), frame.unknown.sector.length);
    return { classify, observe: classify, holdsUnsaved: () => Reflect.ownKeys(tools.memory).length > 0 };
  },
  frameMs: (_options, { devices }) => devices / 50,
  threshold: ({ threshold }) => threshold,
};
