import type { Engine } from "../wasm/engine.ts";
import { fromDb, log10 } from "../wasm/math.ts";
import type { Handle } from "../wasm/module.ts";
import type { Link, PlannerSettings, Receiver } from "./keys.ts";

export type Layout = Handle<"Layout">;

export interface RadioSettings {
  link: Link;
  receiver: Receiver;
  sectors: number;
  /** The receiver takes preamble indices below this. */
  preambles: number;
}

/** The median power from the edge of the cell at the centre of a beam (eq. 4). It is the module's unit of power. */
export function edgePowerDbm(link: Link): number {
  const lossDb = link.pathLossDb + 10 * link.pathLossExponent * log10(link.radiusKm) + link.penetrationDb;
  return link.txPowerDbm + link.txGainDbi + link.rxGainDbi - lossDb;
}

/** A cell and its receiver in an engine's memory. */
export class Radio {
  readonly sectors: number;
  readonly cell: Handle<"Cell">;
  readonly receiver: Handle<"Receiver">;
  /** The arena's position after the last table. A radio outlives a rewind to here. */
  tablesEnd: Handle<"Mark">;
  private readonly tables = new Map<string, number>();
  private readonly recentByBeams: (Handle<"RecentLayouts"> | undefined)[] = [];

  constructor(
    readonly engine: Engine,
    private readonly settings: RadioSettings,
  ) {
    const { link, receiver, sectors, preambles } = settings;
    this.sectors = sectors;
    const near = link.minDistanceM / (1000 * link.radiusKm);
    const { elementSpacing: spacing, maxElements, arrayGain } = link;
    const array = { spacing, maxElements, arrayGain, backGain: fromDb(-link.frontToBackDb) };
    this.cell = engine.wasm.createCell(
      engine.create("CellSettings", { ...link, sectors, array, nearShare: near * near }),
    );
    const noise = fromDb(receiver.noiseDbm - edgePowerDbm(link));
    this.receiver = engine.wasm.createReceiver(
      engine.create("ReceiverSettings", { ...receiver, preambles, noise }),
    );
    this.tablesEnd = engine.wasm.mark();
  }

  /** A layout that stays as it is. The edges must be valid. */
  layout(edgesDeg: readonly number[]): Layout {
    return this.once(`layout ${edgesDeg.join()}`, () => {
      const edges = this.engine.upload(Float64Array.from(edgesDeg));
      return this.engine.wasm.createLayout(this.cell, edges, edgesDeg.length);
    });
  }

  /** Where layouts of this many beams are kept. */
  recentLayouts(beams: number): Handle<"RecentLayouts"> {
    const known = this.recentByBeams[beams];
    if (known !== undefined) return known;
    let maxBeams = 8;
    while (maxBeams < beams) maxBeams *= 2;
    const create = (): Handle<"RecentLayouts"> => this.engine.wasm.createRecentLayouts(this.cell, maxBeams);
    return (this.recentByBeams[beams] = this.once(`recent ${maxBeams}`, create));
  }

  /** A planner for devices that spread over `preambles` preambles. One edge lies `offsetSteps` of its grid past the busiest sector's centre. */
  planner(
    beams: number,
    preambles: number,
    { gridPoints, slack, noiseSlack, minGain }: PlannerSettings,
    offsetSteps = 0,
  ): Handle<"Planner"> {
    const { engine } = this;
    const { link, receiver } = this.settings;
    const marginDb = edgePowerDbm(link) - receiver.noiseDbm - receiver.sinrDb;
    const deviationDb = Math.sqrt(
      link.shadowingDb * link.shadowingDb + link.fixedShadowingDb * link.fixedShadowingDb,
    );
    const lone = (gainDb: number): number =>
      engine.wasm.loneSuccess(marginDb + gainDb, deviationDb, link.pathLossExponent);
    const unitSlack = (slack + noiseSlack * Math.max(0, 1 - lone(0))) * preambles;
    // Under light load an arc scores in inverse proportion to its slack, and should follow a lone device's chance.
    const slackWith = (elements: number): number =>
      link.arrayGain && elements > 1 ? (unitSlack * lone(0)) / lone(10 * log10(elements)) : unitSlack;
    // A multiple of the beams, so that they can be equal; at least twice, so that they need not be.
    const points = beams * Math.max(2, Math.ceil(gridPoints / beams));
    return this.once(
      `planner ${[beams, points, offsetSteps, preambles, slack, noiseSlack, minGain].join()}`,
      () => {
        const slacks = Float32Array.from({ length: link.maxElements + 1 }, (_, elements) =>
          slackWith(elements),
        );
        const offsetDeg = (360 * offsetSteps) / points;
        return engine.wasm.createPlanner(this.cell, beams, points, offsetDeg, engine.upload(slacks), minGain);
      },
    );
  }

  /** What estimates the backlog from the receiver's counts. */
  estimator(): Handle<"Estimator"> {
    const { link, receiver } = this.settings;
    const edgeSnrDb = edgePowerDbm(link) - receiver.noiseDbm;
    return this.once("estimator", () =>
      this.engine.wasm.createEstimator(this.cell, this.receiver, edgeSnrDb),
    );
  }

  private once<T extends number>(name: string, tabulate: () => T): T {
    if (!this.tables.has(name)) {
      this.tables.set(name, tabulate());
      this.tablesEnd = this.engine.wasm.mark();
    }
    return this.tables.get(name) as T;
  }
}
