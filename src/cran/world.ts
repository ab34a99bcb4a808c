import { type Random, createRandom } from "../kernels/random.ts";
import type { Network } from "../links/frame.ts";
import type { Site } from "../links/sites/read.ts";
import { call, output } from "../wasm/call.ts";
import { type Area, type Points, areaOf, drawPoints, localPoints, pick } from "./area.ts";
import { accessProbability, farM, pilotSlots } from "./derived.ts";
import type { ScaledScenario } from "./scenario.ts";

/** All that stays fixed through a replication. Only `network` is known to classifiers. */
export interface World {
  area: Area;
  sites: Required<Site>[];
  scatterers: Points;
  blockers: Points;
  network: Network;
}

/** Points are taken in strips, as high as a square that holds this many. */
const POINTS_A_SQUARE = 25;

/** Uniform points, numbered so that neighbours are together: on a large network that keeps the work in cache. */
export function drawByPlace(area: Area, count: number, random: Random): Points {
  const points = drawPoints(area, count, random);
  const order = new Int32Array(count);
  const stripM = Math.sqrt((POINTS_A_SQUARE * area.sizeM2) / count);
  call("orderByPlace", output(order), ...localPoints(area, points), count, stripM);
  return { x: pick(points.x, order), y: pick(points.y, order) };
}

function sitesOf(scenario: ScaledScenario, random: Random): Site[] {
  const { sites } = scenario.network;
  if (typeof sites !== "number") return sites;
  const { x, y } = drawByPlace(areaOf({ ...scenario.network, marginM: 0 }), sites, random);
  return Array.from(x, (xM, b) => ({ id: `s${b}`, xM, yM: y[b] }));
}

/** The sites, scatterers and blockers of one replication. */
export function createWorld(scenario: ScaledScenario, replication = 0): World {
  const { seed, network, channel, access } = scenario;
  const stream = (name: string): Random => createRandom({ seed, replication, stream: name });
  const area = areaOf(network);
  const poissonPoints = (perM2: number, random: Random): Points =>
    drawPoints(area, random.poisson(perM2 * area.sizeM2), random);

  const placed = sitesOf(scenario, stream("sites"));
  const turns = stream("azimuths").uniforms(placed.length);
  const sites = placed.map(({ id, xM, yM, azimuthDeg }, b) => ({
    id,
    xM,
    yM,
    azimuthDeg: azimuthDeg ?? 360 * turns[b],
  }));
  return {
    area,
    sites,
    scatterers: poissonPoints(channel.scatterersPerM2, stream("scatterers")),
    blockers: poissonPoints(channel.blockersPerM2, stream("blockers")),
    network: {
      siteX: Float64Array.from(sites, ({ xM }) => xM),
      siteY: Float64Array.from(sites, ({ yM }) => yM),
      sectorsPerSite: network.sectors,
      slots: pilotSlots(access),
      thresholdDb: network.thresholdDb,
      farM: farM(scenario),
      accessProbability: accessProbability(access),
    },
  };
}
