// Runs a replication under a user's barring rule, which is asked after every occasion.
import { InputError, quote } from "../base/errors.ts";
import { createRandom } from "../kernels/random.ts";
import { Observed, Seen, Stop } from "../wasm/module.ts";
import type { BarringRule, Observation } from "./barring.ts";
import type { Cell, Site } from "./cell.ts";
import { planOf } from "./plan.ts";

const CALLS_PER_TICK = 2000;

/** Gives a function that runs the cell on for a while, and says whether there is more. */
export function ruleDriver(
  { scenario, label, engine }: Site,
  cell: Cell,
  replication: number,
  rule: BarringRule,
): () => boolean {
  const { wasm } = engine;
  const { pools } = planOf(scenario, label);
  const random = createRandom({ seed: scenario.seed, replication, stream: "barring" });
  const gates = cell.pools.map((pool) => engine.get("Pool", pool, "gate") || undefined!);
  const observations = pools.map(({ preambles, grants }, level): Observation => ({
    timeMs: 0,
    level,
    preambles,
    grants,
    idle: 0,
    detected: 0,
    passProbability: 1,
    memory: {},
    random,
  }));
  const seenSpan = engine.get("Clock", cell.clock, "view");
  let counts: Float64Array = new Float64Array(0);
  return () => {
    for (let call = 0; call < CALLS_PER_TICK; call++) {
      if (wasm.advanceClock(cell.clock, 1, false) !== Stop.occasion) return false;
      if (counts.length === 0)
        counts = engine
          .view(Float64Array, seenSpan, Observed.levels + pools.length * Seen.count)
          .subarray(Observed.levels);
      const level = wasm.openLevel(cell.clock);
      const seen = observations[level];
      seen.timeMs = wasm.openMs(cell.clock);
      seen.idle = counts[level * Seen.count + Seen.idle];
      seen.detected = counts[level * Seen.count + Seen.detected];
      const pass = rule(seen);
      if (typeof pass !== "number" || !(pass >= 0 && pass <= 1)) {
        const message = `returned ${quote(pass)} at ${seen.timeMs} ms, but must return a number from 0 to 1`;
        throw new InputError(message, `schemes.${label}.barring.module`);
      }
      if (pass !== seen.passProbability)
        engine.set("Gate", gates[level], "pass", (seen.passProbability = pass));
    }
    return true;
  };
}
