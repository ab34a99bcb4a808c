// The number of senders at which ideal and estimated barring aim, unless the scenario gives one.
import { exp, log2 } from "../wasm/math.ts";
import type { Plan } from "./plan.ts";
import type { Pool } from "./pools.ts";
import type { RachScenario, Scheme } from "./scenario.ts";

/** Past this share of the greatest throughput, more senders mostly use up each other's transmissions. */
const NEARLY_FULL = 0.97;
/** Beams decode several senders of one grant, so each doubling of their number bears more load. Fitted. */
const LOAD_PER_DOUBLING = 0.05;
const STEPS = 200;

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

/** The chance of hearing a sender in coverage, averaged over these transmissions of an attempt. A real cell hears nearly all. */
export function hearingOf({ fading, rach }: Plan, transmissions: number[]): number {
  if (fading) return 1;
  const missed = transmissions.reduce((sum, n) => sum + exp(-n * rach.detectionExponent), 0);
  return Math.max(1e-6, 1 - missed / transmissions.length);
}

/** Grants that go to lone senders at one occasion, with Poisson senders that are heard with this chance. */
function throughput({ preambles, grants }: Pool, hearing: number, late: boolean, load: number): number {
  const perPreamble = load / preambles;
  const lone = perPreamble * exp(-perPreamble) * hearing;
  const detected = late ? 1 - exp(-perPreamble * hearing) : lone;
  return (cappedMean(preambles, detected, grants) * lone) / detected;
}

/** The load that a pool serves best. */
export function bestLoad({ planner }: RachScenario, { beams }: Scheme, plan: Plan, pool: Pool): number {
  // Loads run up to one sender a preamble, in finer steps at the low end, where few grants put the answer.
  const loads = Array.from(
    { length: STEPS },
    (_, i) => (pool.preambles * (i + 1) * (i + 1)) / (STEPS * STEPS),
  );
  const late = plan.lateCollisions && beams === undefined;
  const hearing = hearingOf(plan, [2]);
  const served = loads.map((load) => throughput(pool, hearing, late, load));
  const most = Math.max(...served);
  const load = loads[served.findIndex((count) => count >= NEARLY_FULL * most)];
  const beamCount = beams === "adaptive" ? planner.beams : Array.isArray(beams) ? beams.length : (beams ?? 1);
  return Number((load * (1 + LOAD_PER_DOUBLING * log2(beamCount))).toPrecision(3));
}

/** By pool, the `load` in force. It is empty for barring that has none. */
export function loadsOf(scenario: RachScenario, scheme: Scheme, plan: Plan): number[] {
  const { barring, pools } = plan;
  if (!("load" in barring)) return [];
  return pools.map((pool) =>
    barring.load === "auto" ? bestLoad(scenario, scheme, plan, pool) : barring.load,
  );
}
