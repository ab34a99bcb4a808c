// The figures of one point. The map and the gains show the first replication, which is built again for them.
import { createRandom } from "../kernels/random.ts";
import type { Figure } from "../model/figure.ts";
import type { Row } from "../model/model.ts";
import { type Engine, withEngine } from "../wasm/engine.ts";
import { toDb } from "../wasm/math.ts";
import { type Area, type Points, drawPoints } from "./area.ts";
import { createChannel } from "./channel.ts";
import { rocFigures } from "./curves.ts";
import type { ScaledScenario } from "./scenario.ts";
import { devicesAFrame } from "./size.ts";
import { type World, createWorld } from "./world.ts";

/** The most points in one layer, which keeps a figure's file small. */
const MOST_POINTS = 4000;
const MOST_DEVICES = 500;
/** Gains are shown from this far below the threshold. */
const SHOWN_BELOW_DB = 20;

/** An even share of `values`. */
function thinned(values: ArrayLike<number>): number[] {
  const count = Math.min(values.length, MOST_POINTS);
  return Array.from({ length: count }, (_, i) => values[Math.floor((i * values.length) / count)]);
}

const layerOf = ({ x, y }: Points): { x: number[]; y: number[] } => ({ x: thinned(x), y: thinned(y) });

function outline({ corners }: Area): { x: number[]; y: number[] } {
  const closed = [...corners, corners[0]];
  return { x: closed.map(([x]) => x), y: closed.map(([, y]) => y) };
}

/** The paper's Fig. 3. */
function networkMap(
  { channel }: ScaledScenario,
  { area, network, scatterers, blockers }: World,
  devices: Points,
): Figure {
  const crowded = Math.max(network.siteX.length, scatterers.x.length, blockers.x.length) > MOST_POINTS;
  return {
    id: "network",
    title: "The network",
    caption: `The first replication, with a sample of devices${crowded ? ` and at most ${MOST_POINTS} of anything else` : ""}.`,
    x: { label: "East (m)" },
    y: { label: "North (m)" },
    equalAspect: true,
    layers: [
      { mark: "line", ...outline(area), faint: true },
      { mark: "dots", series: "Scatterers", ...layerOf(scatterers), faint: true },
      { mark: "discs", series: "Blockers", ...layerOf(blockers), radius: channel.blockerRadiusM },
      { mark: "dots", series: "Devices", ...layerOf(devices) },
      { mark: "squares", series: "Sites", ...layerOf({ x: network.siteX, y: network.siteY }) },
    ],
  };
}

/** The paper's Fig. 4. Devices are added one at a time until the figure is full. */
function gainFigure(engine: Engine, scenario: ScaledScenario, world: World, devices: Points): Figure {
  const { siteX, siteY, sectorsPerSite, thresholdDb } = world.network;
  const findLinks = createChannel(engine, scenario, world, thresholdDb - SHOWN_BELOW_DB);
  const [x, y]: number[][] = [[], []];
  let shown = 0;
  for (; shown < devices.x.length && x.length < MOST_POINTS; shown++) {
    const device = {
      x: devices.x.subarray(shown, shown + 1),
      y: devices.y.subarray(shown, shown + 1),
      key: Int32Array.of(shown),
    };
    const { sector, gain, count } = findLinks(device);
    for (const v of thinned(engine.view(Int32Array, sector, count))) {
      const b = Math.floor(v / sectorsPerSite);
      const [dx, dy] = [siteX[b] - device.x[0], siteY[b] - device.y[0]];
      x.push(Math.sqrt(dx * dx + dy * dy));
    }
    y.push(...thinned(engine.view(Float32Array, gain, count)).map(toDb));
  }
  return {
    id: "gain-against-distance",
    title: "Sector gain against distance",
    caption: `The links of ${shown} devices in the first replication, down to ${SHOWN_BELOW_DB} dB below the threshold.`,
    x: { label: "Distance from device to site (m)" },
    y: { label: "Sector gain (dB)" },
    layers: [
      { mark: "dots", series: "Links", x, y, faint: true },
      {
        mark: "line",
        series: "Threshold",
        x: [0, Math.max(1, ...x)],
        y: [thresholdDb, thresholdDb],
        dashed: true,
      },
    ],
  };
}

export async function cranFigures(scenario: ScaledScenario, rows: Row[]): Promise<Figure[]> {
  const world = createWorld(scenario);
  const count = Math.min(Math.round(devicesAFrame(scenario)), MOST_DEVICES);
  const devices = drawPoints(world.area, count, createRandom({ seed: scenario.seed, stream: "figure" }));
  return [
    ...rocFigures(rows, "roc", ({ scheme }) => ({ series: scheme })),
    networkMap(scenario, world, devices),
    await withEngine((engine) => gainFigure(engine, scenario, world, devices)),
  ];
}
