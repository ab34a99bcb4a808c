import * as z from "zod";
import { key } from "../../model/keys.ts";
import { call, output } from "../../wasm/call.ts";
import type { Frame, Links } from "../frame.ts";
import type { Method } from "./method.ts";

const options = z.strictObject({
  type: key(
    z.literal("centroid"),
    "The nearer a site is to those that heard the device, the likelier its link",
  ),
});

/** Left to decide, it accepts links out to the distance within which this share of the measured ones lie. */
const ACCEPTED_SHARE = 0.8;

/** For each of `links`, the distance in metres from its site to the centroid of its device. */
function distances({ network, reports: { devices }, measured }: Frame, links: Links): Float32Array {
  const sites = [network.siteX, network.siteY, network.sectorsPerSite] as const;
  const { start, sector, gainDb } = measured;
  const centroids = new Float64Array(2 * devices);
  call("findCentroids", output(centroids), devices, start, sector, gainDb, network.thresholdDb, ...sites);
  const distanceM = new Float32Array(links.sector.length);
  call("centroidDistances", output(distanceM), devices, links.start, links.sector, centroids, ...sites);
  return distanceM;
}

/** A naive comparator: the score is minus the distance from the site to the device's centroid. */
export const centroid: Method<typeof options> = {
  options,
  create: () => ({ classify: async (frame) => distances(frame, frame.unknown).map((metres) => -metres) }),
  frameMs: (_options, { devices }) => devices / 2000,
  threshold(_options, _network, frame) {
    const rising = distances(frame, frame.measured).sort();
    return -(rising[Math.floor(ACCEPTED_SHARE * rising.length)] ?? 0);
  },
};
