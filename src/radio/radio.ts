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
  readonly cell: Handle<"Cell">;
  readonly receiver: Handle<"Receiver">;
  /** The arena's position after the last table. A radio outlives a rewind to here. */
  tablesEnd: Handle<"Mark">;
  private readonly tables = new Map<string, number>();

  constructor(
    readonly engine: Engine,
    private readonly settings: RadioSettings,
  ) {
    const { link, receiver, sectors, preambles } = settings;
    const near = link.minDistanceM / (1000 * link.radiusKm);
    this.cell = engine.wasm.createCell(
      engine.create("CellSettings", { ...link, sectors, nearShare: near * near }),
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
      const layout = this.steerable(edgesDeg.length);
      this.steer(layout, edgesDeg);
      this.engine.wasm.tabulateLayout(layout);
      return layout;
    });
  }

  /** A layout to `steer`. */
  steerable(beams: number): Layout {
    return this.engine.wasm.createLayout(this.cell, beams);
  }

  /** Moves the edges of a layout. Their number must stay the same. */
  steer(layout: Layout, edgesDeg: ArrayLike<number>): void {
    const edges = this.edges(layout);
    if (edges.every((edge, i) => edge === edgesDeg[i])) return;
    edges.set(edgesDeg);
    this.engine.wasm.steerLayout(layout);
  }

  /** A window on a layout's edges, in degrees. */
  edges(layout: Layout): Float64Array {
    const { engine } = this;
    return engine.view(
      Float64Array,
      engine.get("Layout", layout, "edgesDeg"),
      engine.get("Layout", layout, "beams"),
    );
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
