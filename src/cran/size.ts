// How much work and memory a scenario takes, roughly, from its mean densities.
import { slotWords } from "../links/frame.ts";
import { exp } from "../wasm/math.ts";
import { areaOf } from "./area.ts";
import {
  accessProbability,
  directReachM,
  fallsTo,
  farM,
  pilotSlots,
  predictedDetectionRate,
  reachM,
  relevantFloorDb,
  scatteredReachM,
  siteCount,
} from "./derived.ts";
import type { ScaledScenario } from "./scenario.ts";

/** One frame with no queue, and the network under it. */
export interface Size {
  /** Sectors times pilot slots. */
  cells: number;
  scatterers: number;
  blockers: number;
  /** Sector gains kept for the legs from scatterers to sites. */
  legGains: number;
  /** Those that can change a report, over all devices. */
  links: number;
  /** The mean number of strong senders in a cell. */
  contention: number;
  /** Vector steps. */
  steps: number;
  /** In the simulator's engine. */
  bytes: number;
}

const STEPS_A_MS = 400_000;
/** The frames that a queue usually takes to settle, or to be seen running away. */
const SETTLING_FRAMES = 4;
/** With more contention than this, a queue runs away. */
const STABLE_CONTENTION = 2.2;
/** The share of cells with a collision at the paper's operating point, for which classifiers state their cost. */
const USUAL_COLLISIONS = 0.22;
const MOST_CROWDING = 6;
/** Links over those with a clear direct path. */
const SCATTERING_GAIN = 1.5;

/** The chance that a Poisson count of this mean is above 1. */
const twoOrMore = (mean: number): number => 1 - (1 + mean) * exp(-mean);

export function devicesAFrame({ access }: ScaledScenario): number {
  return access.activeDevices ?? access.arrivalRate;
}

function bytesOf(scenario: ScaledScenario, size: Omit<Size, "bytes">): number {
  const { receiver, access } = scenario;
  const capture = receiver.captureDb !== "off";
  const detections = size.cells * Math.min(size.contention, capture ? 1 : 1 / Math.E);
  return (
    4 * size.legGains +
    80 * size.scatterers +
    30 * size.blockers +
    // Each device has its slots and room for 32 links; lists that outgrow that leave their old blocks behind.
    devicesAFrame(scenario) * (300 + 4 * slotWords(pilotSlots(access))) +
    size.links * (size.links > 32 * devicesAFrame(scenario) ? 48 : 16) +
    size.cells * (capture ? 13 : receiver.sumWeakLinks ? 9 : 5) +
    20 * detections
  );
}

export function sizeOf(scenario: ScaledScenario, areaM2: number): Size {
  const { network, channel, access } = scenario;
  const within = (count: number, radiusM: number): number =>
    count * Math.min(1, (Math.PI * radiusM * radiusM) / areaM2);
  const [sites, devices, scatterers, blockers] = [
    siteCount(scenario),
    devicesAFrame(scenario),
    channel.scatterersPerM2 * areaM2,
    channel.blockersPerM2 * areaM2,
  ];
  // Blockers leave e^(−2r·density·d) of the paths of length d clear; here that is averaged over a disc.
  const linkedWithin = (radiusM: number): number => {
    const cuts =
      2 * channel.blockerRadiusM * channel.blockersPerM2 * Math.min(radiusM, Math.sqrt(areaM2 / Math.PI));
    const clear = cuts < 0.01 ? 1 : (2 * twoOrMore(cuts)) / (cuts * cuts);
    return within(sites, radiusM) * Math.min(1, SCATTERING_GAIN * clear);
  };
  // A site's main lobe reaches furthest. The side lobes of its other sectors have a gain of about 1/S each.
  const linksFrom = (leastDb: number): number =>
    devices *
    (linkedWithin(directReachM(scenario, leastDb)) +
      (network.sectors - 1) * linkedWithin(fallsTo(channel, 1 / network.sectors, leastDb)));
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
  const size = {
    cells: sites * network.sectors * pilotSlots(access),
    scatterers,
    blockers,
    legGains: scatterers * within(sites, scattered) * (4 * vectors + 2),
    links: linksFrom(floorDb),
    contention: (linksFrom(network.thresholdDb) * accessProbability(access)) / (sites * network.sectors),
    steps: devices * stepsADevice,
  };
  return { ...size, bytes: bytesOf(scenario, size) };
}

/** The time of one replication that shows `frames` frames to classifiers, which usually take `classifyingMs` each. */
export function replicationMs(scenario: ScaledScenario, frames: number, classifyingMs: number): number {
  const { access } = scenario;
  const { legGains, steps, cells, contention } = sizeOf(scenario, areaOf(scenario.network).sizeM2);
  const queues = access.activeDevices === undefined;
  const sendsAtAll = queues ? predictedDetectionRate(access) : 1;
  const settling = queues ? Math.min(access.settlingFrames, SETTLING_FRAMES / sendsAtAll) : 0;
  const played = settling + frames;
  // A queue that runs away gains a frame's arrivals in every frame.
  const runsAway = queues && contention > STABLE_CONTENTION * sendsAtAll;
  const activeOverArrivals = Math.min((played + 1) / 2, runsAway ? Infinity : 1 / sendsAtAll);
  // A link stays unknown where its sector collided in each of the two or so slots in which the device was heard.
  const collisions = twoOrMore(contention) / USUAL_COLLISIONS;
  const crowding = Math.max(1, Math.min(MOST_CROWDING, collisions * collisions));
  const frameMs = 0.05 + (Math.max(1, activeOverArrivals) * steps + cells) / STEPS_A_MS;
  return 0.5 + (3 * legGains) / STEPS_A_MS + played * frameMs + frames * crowding * classifyingMs;
}
