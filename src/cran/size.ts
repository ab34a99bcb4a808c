// How much work and memory a scenario takes, from its mean densities, and the refusal of what is too large.
import { InputError, quote } from "../base/errors.ts";
import { LIMITS } from "../base/limits.ts";
import { areaOf } from "./area.ts";
import {
  directReachM,
  farM,
  pilotSlots,
  reachM,
  relevantFloorDb,
  scatteredReachM,
  siteCount,
} from "./derived.ts";
import type { CranScenario } from "./scenario.ts";

const MOST = {
  /** Sectors times pilot slots. */
  cells: 50_000_000,
  /** Of scatterers, and of blockers. */
  obstacles: 5_000_000,
  /** Sector gains kept for the legs from scatterers to sites. */
  legGains: 200_000_000,
  /** Pairs of a device and a sector within direct reach. */
  pairs: 200_000_000,
  /** Vector steps a frame: about half a minute. */
  steps: 2e10,
};
const STEPS_A_MS = 600_000;

type Size = Record<"cells" | "scatterers" | "blockers" | "legGains" | "pairs" | "steps", number>;

export function devicesAFrame({ access }: CranScenario): number {
  return access.activeDevices ?? access.arrivalRate;
}

function sizeOf(scenario: CranScenario, areaM2: number): Size {
  const { network, channel, access } = scenario;
  const within = (count: number, radiusM: number): number =>
    count * Math.min(1, (Math.PI * radiusM * radiusM) / areaM2);
  const [sites, scatterers, blockers] = [
    siteCount(scenario),
    channel.scatterersPerM2 * areaM2,
    channel.blockersPerM2 * areaM2,
  ];
  const vectors = Math.ceil(network.sectors / 4);
  const floorDb = relevantFloorDb(scenario);
  const [direct, scattered] = [directReachM(scenario, floorDb), scatteredReachM(scenario)];
  // Scattered paths are commonest where the two legs are equally long.
  const legM = 1.5 * channel.breakpointM * (Math.sqrt(1 + scattered / channel.breakpointM) - 1);
  const stepsADevice =
    within(scatterers, scattered) +
    within(scatterers, legM) * within(sites, legM) * vectors +
    within(sites, reachM(scenario, floorDb)) * 4 * vectors +
    within(sites, direct) * (20 + within(blockers, direct + 4 * channel.blockerRadiusM) / 20) +
    // Eq. 6 sets each site that heard a device against those around it.
    (within(sites, directReachM(scenario, network.thresholdDb)) * within(sites, farM(scenario))) / 4 +
    pilotSlots(access);
  return {
    cells: sites * network.sectors * pilotSlots(access),
    scatterers,
    blockers,
    legGains: scatterers * within(sites, scattered) * (4 * vectors + 2),
    pairs: devicesAFrame(scenario) * within(sites, direct) * network.sectors,
    steps: devicesAFrame(scenario) * stepsADevice,
  };
}

/** Rough times to build a replication's channel, and to play one frame on it. */
export function simulationMs(scenario: CranScenario): { setUp: number; frame: number } {
  const { legGains, steps, cells } = sizeOf(scenario, areaOf(scenario.network).sizeM2);
  return { setUp: 0.5 + (3 * legGains) / STEPS_A_MS, frame: 0.05 + (steps + cells) / STEPS_A_MS };
}

function checkLayout({ network }: CranScenario, areaM2: number): void {
  const { sites, sectors, antennas, marginM } = network;
  if (sectors > antennas) {
    throw new InputError(
      `is ${sectors}, but an array of ${antennas} antennas forms at most ${antennas}`,
      "network.sectors",
    );
  }
  if (areaM2 < 1) {
    throw new InputError(
      `is ${marginM}, and the sites enclose no area for devices, being fewer than three or in a line; give a margin`,
      "network.marginM",
    );
  }
  if (typeof sites === "number") return;
  const seen = new Set<string>();
  const repeated = sites.find(({ id }) => seen.size === seen.add(id).size);
  if (repeated)
    throw new InputError(`has two sites named ${quote(repeated.id)}; give each its own`, "network.sites");
}

export function checkScenario(scenario: CranScenario): void {
  const { access } = scenario;
  const slots = pilotSlots(access);
  if (slots < 1 || slots > LIMITS.pilotSlots) {
    throw new InputError(
      `is ${access.overhead}, which gives ${slots} pilot slots, but there must be from 1 to ${LIMITS.pilotSlots}`,
      "access.overhead",
    );
  }
  const areaM2 = areaOf(scenario.network).sizeM2;
  checkLayout(scenario, areaM2);

  const size = sizeOf(scenario, areaM2);
  const limit = (value: number, most: number, key: string, what: string, cure: string): void => {
    if (value <= most) return;
    const [found, allowed] = [value, most].map((count) => count.toPrecision(2));
    throw new InputError(`gives about ${found} ${what}, but at most ${allowed} are allowed; ${cure}`, key);
  };
  const load = access.activeDevices === undefined ? "access.arrivalRate" : "access.activeDevices";
  const shorten = "lower it, or shorten the reach with network.thresholdDb and the channel's keys";
  const thin = `lower it to suit the area of ${(areaM2 / 1e6).toPrecision(3)} km²`;
  limit(
    size.cells,
    MOST.cells,
    "network.sites",
    "reports a frame",
    "use fewer sites, sectors or pilot slots",
  );
  limit(size.scatterers, MOST.obstacles, "channel.scatterersPerM2", "scatterers", thin);
  limit(size.blockers, MOST.obstacles, "channel.blockersPerM2", "blockers", thin);
  limit(
    size.legGains,
    MOST.legGains,
    "channel.scatterersPerM2",
    "gains from scatterers to sectors",
    "lower it, or raise channel.pathFloorDb",
  );
  limit(size.pairs, MOST.pairs, load, "pairs of a device and a sector in reach", shorten);
  limit(size.steps, MOST.steps, load, "steps of work a frame", shorten);
}
