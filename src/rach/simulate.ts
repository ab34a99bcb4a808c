import { createRandom } from "../kernels/random.ts";
import type { Block, Context, Outcome } from "../model/model.ts";
import { Stop, Watch } from "../wasm/module.ts";
import type { Settings } from "../wasm/structs.ts";
import { type Cell, type Site, cellMaker } from "./cell.ts";
import { type Control, controlOf, controlTypeOf } from "./control/index.ts";
import { type Agent, standingAction, stationOf } from "./control/station.ts";
import type { AgentControl } from "./control/type.ts";
import { AccessEnvironment } from "./environment.ts";
import { planOf } from "./plan.ts";
import { ruleDriver } from "./rule.ts";
import { Scores } from "./scores.ts";
import { Timeline } from "./timeline.ts";

/** Occasions and transmissions in one call of the module: some milliseconds. */
const WORK_PER_CALL = 1e6;
const STEPS_PER_TICK = 5000;

/** Runs a cell's clock without an environment. */
interface Driver {
  watch: Watch;
  updateMs?: number;
  /** The function that it gives takes a replication that has just been restarted, and gives one that runs it on for a while and says whether there is more. */
  attach(cell: Cell): (replication: number) => () => boolean;
}

async function uncontrolledDriver(site: Site, context: Context): Promise<Driver> {
  const { barring } = planOf(site.scenario, site.label);
  if (barring.type === "custom") {
    const rule = await context.load(barring.module);
    return {
      watch: Watch.everyOccasion,
      attach: (cell) => (replication) => ruleDriver(site, cell, replication, rule),
    };
  }
  const { wasm } = site.engine;
  return {
    watch: Watch.never,
    attach:
      ({ clock }) =>
      () =>
      () =>
        wasm.advanceClock(clock, WORK_PER_CALL, false) === Stop.work,
  };
}

function feedbackDriver({ engine }: Site, settings: Settings<"FeedbackSettings">): Driver {
  const { wasm } = engine;
  return {
    watch: Watch.whenHeard,
    updateMs: settings.updateMs,
    attach({ clock }) {
      const feedback = wasm.createFeedback(engine.create("FeedbackSettings", settings));
      return () => {
        wasm.restartFeedback(feedback, clock);
        return () => wasm.advanceFeedback(feedback, clock, WORK_PER_CALL) === Stop.work;
      };
    },
  };
}

async function simulateDriven(
  site: Site,
  driver: Driver,
  { first, count, curves }: Block,
  context: Context,
): Promise<Outcome> {
  const makeCell = cellMaker(site, driver.watch, driver.updateMs);
  const timeline = curves ? new Timeline(site) : undefined;
  const cell = makeCell(timeline?.handle);
  const scores = new Scores(site);
  const start = driver.attach(cell);
  for (let i = 0; i < count; i++) {
    site.engine.wasm.restartClock(cell.clock, site.scenario.seed, first + i, 0);
    const advance = start(first + i);
    while (advance()) await context.tick(i / count);
    scores.add(cell);
  }
  await context.tick(1);
  const { values, sums } = scores.outcome();
  return { values, sums: { ...sums, ...timeline?.sums() } };
}

async function simulateAgents(
  site: Site,
  control: Control,
  type: AgentControl,
  { first, count, curves }: Block,
  context: Context,
): Promise<Outcome> {
  const { scenario, label } = site;
  const plan = planOf(scenario, label);
  const station = stationOf(plan, control);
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
export async function simulateScheme(site: Site, block: Block, context: Context): Promise<Outcome> {
  const { scenario, label } = site;
  const control = controlOf(scenario.schemes[label]);
  if (!control) return simulateDriven(site, await uncontrolledDriver(site, context), block, context);
  const type = controlTypeOf(control);
  if ("agents" in type) return simulateAgents(site, control, type, block, context);
  const settings = type.settings(control, stationOf(planOf(scenario, label), control));
  return simulateDriven(site, feedbackDriver(site, settings), block, context);
}
