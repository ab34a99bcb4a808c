import { InputError } from "../base/errors.ts";
import type { Engine } from "../wasm/engine.ts";
import { cos, fromDb, sin } from "../wasm/math.ts";
import { type Points, localPoints } from "./area.ts";
import { directReachM, reachM, scatteredReachM } from "./derived.ts";
import type { CranScenario } from "./scenario.ts";
import type { World } from "./world.ts";

/** `key` picks a device's shadowing. */
export type Devices = Points & { key: Int32Array };

/** Addresses in the engine: i32[devices + 1], and i32[count] and f32[count] by device, with linear gains. */
export interface FoundLinks {
  start: number;
  sector: number;
  gain: number;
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
  scenario: CranScenario,
  { area, sites, scatterers, blockers, network }: World,
  floorDb: number,
): (devices: Devices) => FoundLinks {
  const { wasm } = engine;
  const { channel } = scenario;
  const { sectors, antennas, antennaSpacing } = scenario.network;
  const upload = (points: Points): [number, number] => {
    const [x, y] = localPoints(area, points);
    return [engine.upload(x), engine.upload(y)];
  };

  // An array's axis lies a quarter turn clockwise from its broadside.
  const angles = sites.map(({ azimuthDeg }) => (azimuthDeg * Math.PI) / 180);
  const axisX = engine.upload(new Float32Array(angles.map(cos)));
  const axisY = engine.upload(new Float32Array(angles.map((angle) => -sin(angle))));
  // prettier-ignore
  const arrays = wasm.createSites(
    ...upload({ x: network.siteX, y: network.siteY }), axisX, axisY, sites.length, sectors, antennas, antennaSpacing,
    channel.breakpointM, channel.exponent, SLACK * SLACK * reachM(scenario, floorDb),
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
  const address = wasm.createChannel(arrays, bounces, discs, fromDb(floorDb), ...shadowing);

  return (devices) => {
    const total = devices.x.length;
    const [x, y] = upload(devices);
    const key = engine.upload(devices.key);
    const start = wasm.allocate(4 * total + 4);
    const links = wasm.createFoundLinks(32 * total);
    let found = 0;
    for (let first = 0; first < total; first += BATCH) {
      found = wasm.addDeviceLinks(links, start, address, x, y, key, first, Math.min(first + BATCH, total));
      if (found > LINKS_LIMIT) {
        throw new InputError(
          `A frame has more than ${LINKS_LIMIT} links of ${floorDb} dB or more, which is the limit. ` +
            "Use fewer devices, raise network.thresholdDb, or lower receiver.weakRangeDb.",
        );
      }
    }
    return { start, sector: wasm.foundSectors(links), gain: wasm.foundGains(links), count: found };
  };
}
