import type { Block, Context, Outcome } from "../model/model.ts";
import { Stop, Watch } from "../wasm/module.ts";
import { type Site, cellMaker } from "./cell.ts";
import { planOf } from "./plan.ts";
import { ruleDriver } from "./rule.ts";
import { Scores } from "./scores.ts";
import { Timeline } from "./timeline.ts";

/** Occasions and transmissions in one call of the module: some milliseconds. */
const WORK_PER_CALL = 1e6;

/** Runs replications `first` to `first + count - 1` of one scheme. */
export async function simulateScheme(
  site: Site,
  { first, count, curves }: Block,
  context: Context,
): Promise<Outcome> {
  const { scenario, label, engine } = site;
  const { barring } = planOf(scenario, label);
  const rule = barring.type === "custom" ? await context.load(barring.module) : undefined;
  const makeCell = cellMaker(site, rule ? Watch.everyOccasion : Watch.never);
  const timeline = curves ? new Timeline(site) : undefined;
  const cell = makeCell(timeline?.handle);
  const scores = new Scores(site);
  for (let i = 0; i < count; i++) {
    engine.wasm.restartClock(cell.clock, scenario.seed, first + i, 0);
    const advance = rule
      ? ruleDriver(site, cell, first + i, rule)
      : () => engine.wasm.advanceClock(cell.clock, WORK_PER_CALL) === Stop.work;
    while (advance()) await context.tick(i / count);
    scores.add(cell);
  }
  await context.tick(1);
  const { values, sums } = scores.outcome();
  return { values, sums: { ...sums, ...timeline?.sums() } };
}
