// One scheme's cell in an engine's memory.
import { overridden } from "../model/keys.ts";
import { withRadio } from "../radio/kept.ts";
import { equalEdges } from "../radio/layout.ts";
import type { Radio, RadioSettings } from "../radio/radio.ts";
import { type Engine, withEngine } from "../wasm/engine.ts";
import { type Handle, PLANNED_OCCASIONS, type Watch } from "../wasm/module.ts";
import { groupsOf } from "./groups.ts";
import { lossClassesOf, planOf } from "./plan.ts";
import type { RachScenario } from "./scenario.ts";
import { accessSettings, sectorsOf } from "./settings.ts";

/** Where a scheme's cells are built. It has a radio if it has beams, or places devices by the `cell` keys. */
export interface Workspace {
  scenario: RachScenario;
  label: string;
  engine: Engine;
  radio?: Radio;
}

export function radioSettings(scenario: RachScenario, label: string): RadioSettings | undefined {
  const { beams, receiver } = scenario.schemes[label];
  const plan = planOf(scenario, label);
  const groups = groupsOf(scenario);
  const placed = plan.fading && groups.some(({ coverage }) => !lossClassesOf(coverage, plan));
  if (beams === undefined && !placed) return undefined;
  const [{ preambles, windowMs }] = plan.pools;
  return {
    link: scenario.cell,
    receiver: overridden(scenario.receiver, receiver),
    sectors: sectorsOf(groups),
    // The receiver tells senders apart by their grants.
    preambles: Math.min(preambles, plan.rach.grantsPerResponse * windowMs),
  };
}

/** Lends a workspace, which is good until `work` ends. */
export function withWorkspace<T>(
  scenario: RachScenario,
  label: string,
  work: (workspace: Workspace) => Promise<T>,
): Promise<T> {
  const settings = radioSettings(scenario, label);
  if (settings) return withRadio(settings, (radio) => work({ scenario, label, engine: radio.engine, radio }));
  return withEngine((engine) => work({ scenario, label, engine }));
}

function beamSettings({ scenario, label, engine, radio }: Workspace): Handle<"BeamSettings"> | 0 {
  const { beams } = scenario.schemes[label];
  if (beams === undefined || !radio) return 0;
  const { planner } = scenario;
  const adaptive = beams === "adaptive";
  const plannedPreambles = planOf(scenario, label).pools[0].preambles * PLANNED_OCCASIONS;
  return engine.create("BeamSettings", {
    receiver: radio.receiver,
    layout: radio.layout(Array.isArray(beams) ? beams : equalEdges(adaptive ? planner.beams : beams)),
    planner: adaptive ? radio.planner(planner.beams, plannedPreambles, planner) : 0,
    plannedLayouts: adaptive ? radio.recentLayouts(planner.beams) : 0,
    replanTransmissions: planner.replanTransmissions,
  });
}

export interface Cell {
  clock: Handle<"Clock">;
  access: Handle<"Access">;
  pools: Handle<"Pool">[];
}

/**
 * Gives a function that makes cells, each of which can run any number of replications. Call this before any other
 * allocation in the workspace, since the radio keeps all that lies before its tables.
 */
export function cellMaker(
  workspace: Workspace,
  watch: Watch,
  controlPeriodMs?: number,
): (timeline?: Handle<"Timeline">) => Cell {
  const { scenario, label, engine, radio } = workspace;
  const beams = beamSettings(workspace);
  const given = accessSettings(scenario, label, controlPeriodMs);
  const settings = engine.create("AccessSettings", given);
  return (timeline) => {
    const access = engine.wasm.createAccess(settings, radio?.cell ?? 0, beams, timeline ?? 0);
    const pools = engine.handles(engine.get("Access", access, "pools"), given.poolCount);
    return { clock: engine.wasm.createClock(access, watch), access, pools };
  };
}
