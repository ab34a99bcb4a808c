import { createRandom } from "../kernels/random.ts";
import type { Block, Context, Outcome } from "../model/model.ts";
import { Stop, Watch } from "../wasm/module.ts";
import { type Site, cellMaker } from "./cell.ts";
import { type Control, controlOf, controlTypeOf } from "./control/index.ts";
import { type Agent, standingAction, stationOf } from "./control/station.ts";
import { AccessEnvironment } from "./environment.ts";
import { planOf } from "./plan.ts";
import { ruleDriver } from "./rule.ts";
import { Scores } from "./scores.ts";
import { Timeline } from "./timeline.ts";

/** Occasions and transmissions in one call of the module: some milliseconds. */
const WORK_PER_CALL = 1e6;
const STEPS_PER_TICK = 5000;

/** A scheme whose settings no controller changes. */
async function simulateFixed(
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
      : () => engine.wasm.advanceClock(cell.clock, WORK_PER_CALL, false) === Stop.work;
    while (advance()) await context.tick(i / count);
    scores.add(cell);
  }
  await context.tick(1);
  const { values, sums } = scores.outcome();
  return { values, sums: { ...sums, ...timeline?.sums() } };
}

async function simulateControlled(
  site: Site,
  control: Control,
  { first, count, curves }: Block,
  context: Context,
): Promise<Outcome> {
  const { scenario, label } = site;
  const plan = planOf(scenario, label);
  const station = stationOf(plan, control);
  const type = controlTypeOf(control);
  const agentOf = await type.agents({ keys: control, path: `schemes.${label}.control`, station, context });
  const environment = new AccessEnvironment(site, { cells: 1, station, watch: type.watch, curves });
  const { observations, terminated, truncated } = environment;

  /** Says whether there is more. */
  function playAWhile(agent: Agent, action: Int32Array): boolean {
    for (let step = 0; step < STEPS_PER_TICK; step++) {
      environment.step(action);
      if (terminated[0] || truncated[0]) return false;
      agent(observations, action);
    }
    return true;
  }

  for (let replication = first; replication < first + count; replication++) {
    const address = { seed: scenario.seed, replication };
    const agent = agentOf(() => createRandom({ ...address, stream: "control" }));
    const action = standingAction(station, plan);
    environment.reset(0, address);
    while (playAWhile(agent, action)) await context.tick((replication - first) / count);
    environment.score(0);
  }
  await context.tick(1);
  return environment.outcome();
}

/** Runs a block of replications of one scheme. */
export function simulateScheme(site: Site, block: Block, context: Context): Promise<Outcome> {
  const control = controlOf(site.scenario.schemes[site.label]);
  return control ? simulateControlled(site, control, block, context) : simulateFixed(site, block, context);
}
