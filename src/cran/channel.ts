import { InputError } from "../base/errors.ts";
import type { Engine } from "../wasm/engine.ts";
import { cos, fromDb, sin } from "../wasm/math.ts";
import type { Span } from "../wasm/module.ts";
import { type Points, localPoints } from "./area.ts";
import { directReachM, reachM, scatteredReachM } from "./derived.ts";
import type { ScaledScenario } from "./scenario.ts";
import type { World } from "./world.ts";

/** `key` picks a device's shadowing. */
export type Devices = Points & { key: Int32Array };

/** Links by device in the engine, with linear gains. */
export interface FoundLinks {
  start: Span<Int32Array>;
  sector: Span<Int32Array>;
  gain: Span<Float32Array>;
  count: number;
}

/** Items a call. A function starts in a slow tier, and only its later calls get the optimised code. */
const BATCH = 128;
/** Reaches are widened by this much, so that rounding loses no path. */
const SLACK = 1.001;
/** The most links in one frame. */
export const LINKS_LIMIT = 30_000_000;

/**
 * Builds the channel of eqs. 13-18 in `engine`. The function returned finds every link of `floorDb` or more,
 * and leaves them in the engine's arena for the caller to free.
 */
export function createChannel(
  engine: Engine,
  scenario: ScaledScenario,
  { area, sites, scatterers, blockers, network }: World,
  floorDb: number,
): (devices: Devices) => FoundLinks {
  const { wasm } = engine;
  const { channel } = scenario;
  const upload = (points: Points): [Span<Float32Array>, Span<Float32Array>] => {
    const [x, y] = localPoints(area, points);
    return [engine.upload(x), engine.upload(y)];
  };

  // An array's axis lies a quarter turn clockwise from its broadside.
  const angles = sites.map(({ azimuthDeg }) => (azimuthDeg * Math.PI) / 180);
  const [x, y] = upload({ x: network.siteX, y: network.siteY });
  const arrays = wasm.createSites(
    engine.create("SiteSettings", {
      ...scenario.network,
      ...channel,
      count: sites.length,
      x,
      y,
      axisX: new Float32Array(angles.map(cos)),
      axisY: new Float32Array(angles.map((angle) => -sin(angle))),
      reachM: SLACK * SLACK * reachM(scenario, floorDb),
    }),
  );

  const count = scatterers.x.length;
  const pathFloor = fromDb(channel.pathFloorDb);
  const bounces = wasm.createScatterers(
    ...upload(scatterers),
    count,
    pathFloor,
    SLACK * scatteredReachM(scenario),
  );
  for (let first = 0; first < count; first += BATCH) {
    wasm.addScattererLegs(bounces, arrays, channel.scattering, first, Math.min(first + BATCH, count));
  }

  const stripM = directReachM(scenario, floorDb) / 2;
  const discs = wasm.createBlockers(...upload(blockers), blockers.x.length, channel.blockerRadiusM, stripM);
  const shadowing = [channel.shadowingDb, channel.shadowingDb * channel.shadowingCutoff] as const;
  const handle = wasm.createChannel(arrays, bounces, discs, fromDb(floorDb), ...shadowing);

  return (devices) => {
    const total = devices.x.length;
    const [x, y] = upload(devices);
    const placed = engine.create("PlacedDevices", { x, y, key: devices.key });
    const start = engine.allocate(Int32Array, total + 1);
    const links = wasm.createFoundLinks(32 * total);
    let found = 0;
    for (let first = 0; first < total; first += BATCH) {
      found = wasm.addDeviceLinks(links, start, handle, placed, first, Math.min(first + BATCH, total));
      if (found > LINKS_LIMIT) {
        throw new InputError(
          `A frame has more than ${LINKS_LIMIT} links of ${floorDb} dB or more, which is the limit. ` +
            "Use fewer devices, raise network.thresholdDb, or lower receiver.weakRangeDb.",
        );
      }
    }
    const lists = engine.read("FoundLinks", links);
    const sector = engine.get("List<i32>", lists.sector, "data");
    return { start, sector, gain: engine.get("List<f32>", lists.gain, "data"), count: found };
  };
}
