import { equalEdges } from "../radio/layout.ts";
import { Radio } from "../radio/radio.ts";
import type { Engine } from "../wasm/engine.ts";
import { estimatorOf } from "./barring.ts";
import { grantsOf, loadOf } from "./load.ts";
import type { RachScenario, Scheme } from "./scenario.ts";
import { TIMELINE_VALUES } from "./timeline.ts";
import { createArrivals, deviceCount } from "./traffic.ts";

const BARRING_KINDS = ["none", "fixed", "ideal", "estimated", "custom"];

/** What one replication came to, as `finishAccess` writes it. Most are numbers of devices. */
export type Counts = [
  lostToCongestion: number,
  lostToErrors: number,
  lostToCoverage: number,
  waiting: number,
  connected: number,
  onTime: number,
  totalDelayMs: number,
  timeToConnectMs: number,
  transmissions: number,
  transmissionsOfConnected: number,
  collidedPreambles: number,
  occasions: number,
];
const COUNTS: Counts["length"] = 12;

function createProcedure({ wasm }: Engine, { rach }: RachScenario, scheme: Scheme): number {
  return wasm.createProcedure(
    rach.occasionMs,
    rach.preambles,
    rach.maxTransmissions,
    rach.backoffMs,
    scheme.lateCollisions || scheme.beams !== undefined,
    rach.detectionExponent,
    rach.grantsPerResponse,
    rach.responseDelayMs,
    rach.responseWindowMs,
    rach.msg3DelayMs,
    rach.repeatProbability,
    rach.harqTransmissions,
    rach.msg4DelayMs,
    rach.msg3RepeatMs,
    rach.msg4RepeatMs,
    rach.contentionTimerMs,
  );
}

function createBarring(engine: Engine, scenario: RachScenario, scheme: Scheme): number {
  const { barring } = scheme;
  const { preambles, occasionMs } = scenario.rach;
  const { factor, timeS, spread } = barring.type === "fixed" ? barring : { factor: 1, timeS: 0, spread: 0 };
  const meanWait = (1000 * timeS) / occasionMs;
  const load = "load" in barring ? loadOf(scenario, scheme) : 0;
  const estimator = barring.type === "estimated" ? estimatorOf(barring, load, preambles) : undefined;
  return engine.wasm.createBarring(
    BARRING_KINDS.indexOf(barring.type),
    deviceCount(scenario.traffic),
    factor,
    meanWait * (1 - spread),
    meanWait * (1 + spread),
    load,
    estimator ? engine.upload(estimator.corrections) : 0,
    estimator?.overloadCut ?? 1,
    estimator?.overloadRun ?? 0,
  );
}

function createUplink(engine: Engine, scenario: RachScenario, { beams, receiver }: Scheme): number {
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
  const plannedPreambles = rach.preambles * engine.wasm.PLANNED_OCCASIONS.value;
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
  private readonly access: number;
  private readonly barring: number;
  private readonly out: number;

  constructor(
    private readonly engine: Engine,
    private readonly scenario: RachScenario,
    scheme: Scheme,
  ) {
    const { traffic, rach, deadlineMs, cutoffS } = scenario;
    this.barring = createBarring(engine, scenario, scheme);
    this.out = engine.wasm.allocate(8 * COUNTS);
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
    this.engine.wasm.finishAccess(this.access, rank, this.out);
    return [...this.engine.view(Float64Array, this.out, COUNTS)] as Counts;
  }

  /** The totals of the replications finished so far. A bin of the timeline holds 2^doublings occasions. */
  totals(): { delays: Float64Array; timeline: Float64Array; doublings: number } {
    const { engine } = this;
    engine.wasm.locateAccessTotals(this.access, this.out);
    const [delays, bins, timeline, doublings] = engine.view(Int32Array, this.out, 4);
    return {
      delays: engine.view(Float64Array, delays, 3 * bins).slice(),
      timeline: engine.view(Float64Array, timeline, TIMELINE_VALUES).slice(),
      doublings,
    };
  }
}
