import { run } from "../../src/study/run.ts";

export const A1 = { type: "fixed", edgesDeg: [-30, 0, 30, 150, 180, 210] };
export const BOTH = { anyBeam: true, cancellation: true };

/** The rows of a beam scenario with the paper's stopping rule, by scheme label. */
export async function rowsOf(schemes, keys = {}) {
  const { rows } = await run({ model: "beam", stopBacklog: 10, schemes, ...keys });
  return Object.fromEntries(rows.map((row) => [row.scheme, row]));
}

export const delayOf = (row) => row.metrics.meanDelaySlots;

/** Plays an environment's episode to its end, and returns every step. */
export function playOut(environment, action) {
  const steps = [];
  do steps.push(environment.step(action));
  while (!steps.at(-1).terminated && !steps.at(-1).truncated);
  return steps;
}
