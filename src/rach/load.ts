// The number of senders at which barring aims, unless the scenario gives one.
import { exp, log2 } from "../wasm/math.ts";
import type { Procedure, RachScenario, Scheme } from "./scenario.ts";

/** Past this share of the greatest throughput, more senders mostly use up each other's transmissions. */
const NEARLY_FULL = 0.97;
/** Beams decode several senders of one grant, so each doubling of their number bears more load. Fitted. */
const LOAD_PER_DOUBLING = 0.05;
const STEPS = 200;

export function grantsOf({ preambles, grantsPerResponse, responseWindowMs }: Procedure): number {
  return Math.min(preambles, grantsPerResponse * responseWindowMs);
}

/** E[min(X, cap)] for a binomial X. Terms are scaled as they grow, since the first may underflow. */
function cappedMean(trials: number, chance: number, cap: number): number {
  let [term, total, sum] = [1, 1, 0];
  for (let k = 1; k <= trials; k++) {
    term *= (((trials - k + 1) / k) * chance) / (1 - chance) / total;
    sum = sum / total + term * Math.min(k, cap);
    total = 1 + term;
  }
  return sum / total;
}

/** Grants that go to lone senders at one occasion, with Poisson senders that are on their second transmission. */
function throughput(rach: Procedure, late: boolean, load: number): number {
  const perPreamble = load / rach.preambles;
  const detection = Math.max(1e-6, 1 - exp(-2 * rach.detectionExponent));
  const lone = perPreamble * exp(-perPreamble) * detection;
  const detected = late ? 1 - exp(-perPreamble * detection) : lone;
  return (cappedMean(rach.preambles, detected, grantsOf(rach)) * lone) / detected;
}

/** The `load` in force for a scheme with ideal or estimated barring. */
export function loadOf({ rach, planner }: RachScenario, { barring, beams, lateCollisions }: Scheme): number {
  if ("load" in barring && barring.load !== "auto") return barring.load;
  // Loads run up to one sender a preamble, in finer steps at the low end, where few grants put the answer.
  const loads = Array.from(
    { length: STEPS },
    (_, i) => (rach.preambles * (i + 1) * (i + 1)) / (STEPS * STEPS),
  );
  const served = loads.map((load) => throughput(rach, lateCollisions && beams === undefined, load));
  const most = Math.max(...served);
  const load = loads[served.findIndex((count) => count >= NEARLY_FULL * most)];
  const beamCount = beams === "adaptive" ? planner.beams : Array.isArray(beams) ? beams.length : (beams ?? 1);
  return Number((load * (1 + LOAD_PER_DOUBLING * log2(beamCount))).toPrecision(3));
}
