import { InputError, quote } from "../base/errors.ts";
import { createRandom } from "../kernels/random.ts";
import type { Outcome } from "../model/model.ts";
import type { Engine } from "../wasm/engine.ts";
import type { BarringRule, Observation } from "./barring.ts";
import { Cell } from "./cell.ts";
import { grantsOf } from "./load.ts";
import { valuesOf } from "./metrics.ts";
import type { RachScenario } from "./scenario.ts";
import { timelineSums } from "./timeline.ts";

/** Occasions and transmissions in one call of the module: some milliseconds. */
const WORK_PER_CALL = 1e6;
const RULE_CALLS_PER_TICK = 2000;

/** Runs a replication on for a while, and says whether there is more. */
type Advance = () => boolean;

function underRule(
  cell: Cell,
  { seed, rach }: RachScenario,
  label: string,
  replication: number,
  rule: BarringRule,
): Advance {
  const seen: Observation = {
    timeMs: 0,
    preambles: rach.preambles,
    grants: grantsOf(rach),
    idle: 0,
    detected: 0,
    passProbability: 1,
    memory: {},
    random: createRandom({ seed, replication, stream: "barring" }),
  };
  return () => {
    for (let call = 0; call < RULE_CALLS_PER_TICK; call++) {
      if (!cell.advance(1)) return false;
      seen.timeMs += rach.occasionMs;
      seen.idle = cell.idlePreambles;
      seen.detected = cell.detectedPreambles;
      const pass = rule(seen);
      if (typeof pass !== "number" || !(pass >= 0 && pass <= 1)) {
        const message = `returned ${quote(pass)} at ${seen.timeMs} ms, but must return a number from 0 to 1`;
        throw new InputError(message, `schemes.${label}.barring.module`);
      }
      cell.bar((seen.passProbability = pass));
    }
    return true;
  };
}

/** Runs replications `first` to `first + count - 1` of one scheme. `rule` is its custom barring rule, if any. */
export async function simulateScheme(
  engine: Engine,
  scenario: RachScenario,
  { label, rule }: { label: string; rule?: BarringRule },
  { first, count }: { first: number; count: number },
  tick: (share: number) => Promise<void>,
): Promise<Outcome> {
  const cell = new Cell(engine, scenario, scenario.schemes[label]);
  const counts = [];
  for (let i = 0; i < count; i++) {
    cell.start(first + i);
    const advance = rule
      ? underRule(cell, scenario, label, first + i, rule)
      : () => cell.advance(WORK_PER_CALL);
    while (advance()) await tick(i / count);
    counts.push(cell.finish());
  }
  await tick(1);
  const { delays, timeline, doublings } = cell.totals();
  return { values: valuesOf(scenario, counts), sums: { delays, ...timelineSums(timeline, doublings) } };
}
