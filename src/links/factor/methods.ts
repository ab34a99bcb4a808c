import { als, gradient } from "./paper.ts";
import { subspace } from "./subspace.ts";

export const factorMethods = { gradient, als, subspace };
