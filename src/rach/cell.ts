import { equalEdges } from "../radio/layout.ts";
import { Radio } from "../radio/radio.ts";
import type { Engine } from "../wasm/engine.ts";
import {
  BarringKind,
  type Handle,
  PLANNED_OCCASIONS,
  type Structs,
  TIMELINE_BINS,
  TIMELINE_SERIES,
} from "../wasm/module.ts";
import { estimatorOf } from "./barring.ts";
import { grantsOf, loadOf } from "./load.ts";
import type { RachScenario, Scheme } from "./scenario.ts";
import { createArrivals, deviceCount } from "./traffic.ts";

export type Counts = Structs["Counts"];

function createProcedure(engine: Engine, { rach }: RachScenario, scheme: Scheme): Handle<"Procedure"> {
  const lateCollisions = scheme.lateCollisions || scheme.beams !== undefined;
  return engine.wasm.createProcedure(engine.create("ProcedureSettings", { ...rach, lateCollisions }));
}

function createBarring(engine: Engine, scenario: RachScenario, scheme: Scheme): Handle<"Barring"> {
  const { barring } = scheme;
  const { preambles, occasionMs } = scenario.rach;
  const { factor, timeS, spread } = barring.type === "fixed" ? barring : { factor: 1, timeS: 0, spread: 0 };
  const meanWait = (1000 * timeS) / occasionMs;
  const load = "load" in barring ? loadOf(scenario, scheme) : 0;
  const estimator = barring.type === "estimated" ? estimatorOf(barring, load, preambles) : undefined;
  const settings = engine.create("BarringSettings", {
    kind: BarringKind[barring.type],
    pass: factor,
    shortestWait: meanWait * (1 - spread),
    longestWait: meanWait * (1 + spread),
    load,
    ...(estimator ?? { corrections: new Float64Array(0), overloadCut: 1, overloadRun: 0 }),
  });
  return engine.wasm.createBarring(settings, deviceCount(scenario.traffic));
}

function createUplink(
  engine: Engine,
  scenario: RachScenario,
  { beams, receiver }: Scheme,
): Handle<"Uplink"> | 0 {
  if (beams === undefined) return 0;
  const { traffic, rach, planner } = scenario;
  const own = Object.entries(receiver ?? {}).filter(([, value]) => value !== undefined);
  const radio = new Radio(engine, {
    link: scenario.cell,
    receiver: { ...scenario.receiver, ...Object.fromEntries(own) },
    sectors: traffic.sectorShares.length,
    preambles: grantsOf(rach),
  });
  const total = traffic.sectorShares.reduce((sum, share) => sum + share);
  let sum = 0;
  const cumulativeShares = Float32Array.from(traffic.sectorShares, (share) => (sum += share) / total);
  const adaptive = beams === "adaptive";
  const plannedPreambles = rach.preambles * PLANNED_OCCASIONS;
  return engine.wasm.createUplink(
    deviceCount(traffic),
    radio.cell,
    radio.receiver,
    radio.layout(Array.isArray(beams) ? beams : equalEdges(adaptive ? planner.beams : beams)),
    engine.upload(cumulativeShares),
    adaptive ? radio.planner(planner.beams, plannedPreambles, planner) : 0,
    planner.replanTransmissions,
  );
}

/** One scheme's cell in an engine's memory, which runs any number of replications. */
export class Cell {
  private readonly access: Handle<"Access">;
  private readonly barring: Handle<"Barring">;

  constructor(
    private readonly engine: Engine,
    private readonly scenario: RachScenario,
    scheme: Scheme,
  ) {
    const { traffic, rach, deadlineMs, cutoffS } = scenario;
    this.barring = createBarring(engine, scenario, scheme);
    this.access = engine.wasm.createAccess(
      createProcedure(engine, scenario, scheme),
      createArrivals(engine, traffic, rach.occasionMs),
      this.barring,
      createUplink(engine, scenario, scheme),
      deadlineMs,
      (1000 * cutoffS) / rach.occasionMs,
    );
  }

  start(replication: number): void {
    this.engine.wasm.startAccess(this.access, this.scenario.seed, replication);
  }

  /** Runs on for about `work` occasions and transmissions; 1 is one occasion. False once the replication is over. */
  advance(work: number): boolean {
    return Boolean(this.engine.wasm.advanceAccess(this.access, work));
  }

  get idlePreambles(): number {
    return this.engine.wasm.idlePreambles(this.access);
  }

  get detectedPreambles(): number {
    return this.engine.wasm.detectedPreambles(this.access);
  }

  /** Under a custom rule, sets the chance of passing at the next occasion. */
  bar(passProbability: number): void {
    this.engine.wasm.setBarringPass(this.barring, passProbability);
  }

  finish(): Counts {
    const { traffic, connectedShare } = this.scenario;
    // The allowance keeps 0.07 of 100 devices at 7.
    const rank = Math.ceil(connectedShare * deviceCount(traffic) - 1e-7);
    const { engine } = this;
    return engine.scoped(() => engine.read("Counts", engine.wasm.finishAccess(this.access, rank)));
  }

  /** The totals of the replications finished so far. A bin of the timeline holds 2^doublings occasions. */
  totals(): { delays: Float64Array; timeline: Float64Array; doublings: number } {
    const { engine } = this;
    const access = engine.read("Access", this.access);
    const { pooled, pooledBins } = engine.read("Delays", access.delays);
    const { totals, doublings } = engine.read("Timeline", access.timeline);
    return {
      delays: engine.copy(Float64Array, pooled, 3 * pooledBins),
      timeline: engine.copy(Float64Array, totals, TIMELINE_BINS * TIMELINE_SERIES),
      doublings,
    };
  }
}
