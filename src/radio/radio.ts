import { MAX_BEAMS } from "../kernels/edges.ts";
import type { Engine } from "../wasm/engine.ts";
import { fromDb, log10 } from "../wasm/math.ts";
import type { Handle, Span } from "../wasm/module.ts";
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
  /** Where `find` hands its edges to the module. */
  private readonly wantedSpan: Span<Float64Array>;
  private readonly wanted: () => Float64Array;

  constructor(
    readonly engine: Engine,
    private readonly settings: RadioSettings,
  ) {
    const { link, receiver, sectors, preambles } = settings;
    this.sectors = sectors;
    const near = link.minDistanceM / (1000 * link.radiusKm);
    this.cell = engine.wasm.createCell(
      engine.create("CellSettings", { ...link, sectors, nearShare: near * near }),
    );
    const noise = fromDb(receiver.noiseDbm - edgePowerDbm(link));
    this.receiver = engine.wasm.createReceiver(
      engine.create("ReceiverSettings", { ...receiver, preambles, noise }),
    );
    this.wantedSpan = engine.reserve(Float64Array, MAX_BEAMS);
    this.wanted = engine.window(Float64Array, this.wantedSpan, MAX_BEAMS);
    this.tablesEnd = engine.wasm.mark();
  }

  /** A layout that stays as it is. The edges must be valid. */
  layout(edgesDeg: readonly number[]): Layout {
    return this.once(`layout ${edgesDeg.join()}`, () => {
      const edges = this.engine.upload(Float64Array.from(edgesDeg));
      return this.engine.wasm.createLayout(this.cell, edges, edgesDeg.length);
    });
  }

  /** The layout with these valid edges, good until the next call. */
  find(edgesDeg: Float64Array): Layout {
    const beams = edgesDeg.length;
    const recent = (this.recentByBeams[beams] ??= this.recentLayouts(beams));
    const wanted = this.wanted();
    for (let b = 0; b < beams; b++) wanted[b] = edgesDeg[b];
    return this.engine.wasm.findLayout(recent, this.wantedSpan, beams);
  }

  /** Where layouts of this many beams are kept. */
  recentLayouts(beams: number): Handle<"RecentLayouts"> {
    let maxBeams = 8;
    while (maxBeams < beams) maxBeams *= 2;
    return this.once(`recent ${maxBeams}`, () => this.engine.wasm.createRecentLayouts(this.cell, maxBeams));
  }

  /** A planner for devices that spread over `preambles` preambles. */
  planner(
    beams: number,
    preambles: number,
    { gridPoints, slack, noiseSlack, minGain }: PlannerSettings,
  ): Handle<"Planner"> {
    const { link, receiver } = this.settings;
    const { wasm } = this.engine;
    const marginDb = edgePowerDbm(link) - receiver.noiseDbm - receiver.sinrDb;
    const deviationDb = Math.sqrt(
      link.shadowingDb * link.shadowingDb + link.fixedShadowingDb * link.fixedShadowingDb,
    );
    const failure = Math.max(0, 1 - wasm.loneSuccess(marginDb, deviationDb, link.pathLossExponent));
    // A multiple of the beams, so that they can be equal; at least twice, so that they need not be.
    const points = beams * Math.max(2, Math.ceil(gridPoints / beams));
    const keys = [beams, points, (slack + noiseSlack * failure) * preambles, minGain] as const;
    return this.once(`planner ${keys.join()}`, () => wasm.createPlanner(this.cell, ...keys));
  }

  private once<T extends number>(name: string, tabulate: () => T): T {
    if (!this.tables.has(name)) {
      this.tables.set(name, tabulate());
      this.tablesEnd = this.engine.wasm.mark();
    }
    return this.tables.get(name) as T;
  }
}
