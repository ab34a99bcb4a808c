// Every way to classify links. A new one is its own file plus one line here.
import * as z from "zod";
import { baseline } from "./baseline.ts";
import { belief } from "./belief.ts";
import { centroid } from "./centroid.ts";
import { custom } from "./custom.ts";
import { als, gradient } from "./factor/paper.ts";
import { subspace } from "./factor/subspace.ts";
import type { Method } from "./method.ts";

const listed = { baseline, centroid, gradient, als, subspace, belief, custom };

type Options = (typeof listed)[keyof typeof listed]["options"];

/** By the `type` of their options. */
export const methods: Record<keyof typeof listed, Method> = listed;

/** The options of any one method. */
export const methodOptions: z.ZodDiscriminatedUnion<[Options, ...Options[]], "type"> = z.discriminatedUnion(
  "type",
  Object.values(listed).map(({ options }) => options) as [Options, ...Options[]],
);

export type MethodOptions = z.output<typeof methodOptions>;
