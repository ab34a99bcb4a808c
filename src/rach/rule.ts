// Runs a replication under a user's barring rule, which is asked after every occasion. One that answers silence with the
// chance in force, and has never read the time, its memory or its random numbers in silence, would go on doing so. It is not asked again until somebody sends.
import { InputError, quote } from "../base/errors.ts";
import { createRandom } from "../kernels/random.ts";
import { Observed, Seen, Stop } from "../wasm/module.ts";
import type { BarringRule, Observation } from "./barring.ts";
import type { Cell, Workspace } from "./cell.ts";
import { planOf } from "./plan.ts";

const CALLS_PER_TICK = 2000;

/** The observation, which calls `onState` when a rule reads anything that can differ between two silent occasions. */
function watching(seen: Observation, onState: () => void): Observation {
  return new Proxy(seen, {
    get(target, name: keyof Observation) {
      if (name === "timeMs" || name === "memory" || name === "random") onState();
      return target[name];
    },
  });
}

/** Gives a function that runs the cell on for a while, and says whether there is more. */
export function ruleDriver(
  { scenario, label, engine }: Workspace,
  cell: Cell,
  replication: number,
  rule: BarringRule,
): () => boolean {
  const { wasm } = engine;
  const { pools } = planOf(scenario, label);
  const random = createRandom({ seed: scenario.seed, replication, stream: "barring" });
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
  let mayRest = true;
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
      const at = level * Seen.count;
      // Any occasions before this one were skipped, since nobody sent at them.
      seen.idle = counts[at + Seen.idle] - (counts[at + Seen.occasions] - 1) * seen.preambles;
      seen.detected = counts[at + Seen.detected];
      const watched =
        seen.idle === seen.preambles && mayRest ? watching(seen, () => (mayRest = false)) : seen;
      const pass = rule(watched);
      if (typeof pass !== "number" || !(pass >= 0 && pass <= 1)) {
        const message = `returned ${quote(pass)} at ${seen.timeMs} ms, but must return a number from 0 to 1`;
        throw new InputError(message, `schemes.${label}.barring.module`);
      }
      wasm.setGate(cell.clock, pass, watched !== seen && mayRest && pass === seen.passProbability);
      seen.passProbability = pass;
    }
    return true;
  };
}
