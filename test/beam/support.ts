import { run } from "../../src/study/run.ts";

export const A1 = { type: "fixed", edgesDeg: [-30, 0, 30, 150, 180, 210] };
export const BOTH = { anyBeam: true, cancellation: true };

/** The rows of a beam scenario with the paper's stopping rule, by scheme label. */
export async function rowsOf(schemes, keys = {}) {
  const { rows } = await run({ model: "beam", stopBacklog: 10, schemes, ...keys });
  return Object.fromEntries(rows.map((row) => [row.scheme, row]));
}

export const delayOf = (row) => row.metrics.meanDelaySlots;

/** How much worse than static a scheme is, as a share, at the low end of the paired interval from this many devices. */
export async function excessOverStatic(scheme, keys, devices) {
  const replications = Math.ceil(devices / keys.traffic.arrivalRate);
  const rows = await rowsOf({ static: { type: "static" }, scheme }, { ...keys, replications });
  return rows.scheme.difference.metrics.meanDelaySlots.low / delayOf(rows.static).mean;
}

/** Plays an environment's episode to its end, and returns every step. */
export function playOut(environment, action) {
  const steps = [];
  do steps.push(environment.step(action));
  while (!steps.at(-1).terminated && !steps.at(-1).truncated);
  return steps;
}
