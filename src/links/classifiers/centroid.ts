import * as z from "zod";
import { key } from "../../model/keys.ts";
import { sharedEngine } from "../../wasm/call.ts";
import type { Frame } from "../frame.ts";
import { uploadFrame } from "../upload.ts";
import type { Method } from "./method.ts";

const options = z.strictObject({
  type: key(
    z.literal("centroid"),
    "The nearer a site is to those that heard the device, the likelier its link",
  ),
});

/** Left to decide, it accepts links out to the distance within which this share of the measured ones lie. */
const ACCEPTED_SHARE = 0.8;

/** For each link of a kind, the distance in metres from its site to the centroid of its device. */
function distances(frame: Frame, kind: "measured" | "unknown"): Float32Array {
  const engine = sharedEngine();
  return engine.scoped(() => {
    const handle = uploadFrame(engine, frame);
    const distanceM = engine.wasm.linkDistances(handle, engine.get("Frame", handle, kind));
    return engine.copy(Float32Array, distanceM, frame[kind].sector.length);
  });
}

/** A naive comparator: the score is minus the distance from the site to the device's centroid. */
export const centroid: Method<typeof options> = {
  options,
  create: () => ({ classify: async (frame) => distances(frame, "unknown").map((metres) => -metres) }),
  frameMs: (_options, { devices }) => devices / 2000,
  threshold(_options, _network, frame) {
    const rising = distances(frame, "measured").sort();
    return -(rising[Math.floor(ACCEPTED_SHARE * rising.length)] ?? 0);
  },
};
