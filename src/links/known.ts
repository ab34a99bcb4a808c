import { InputError } from "../base/errors.ts";
import { sharedEngine } from "../wasm/call.ts";
import { type Frame, type Network, type Reports, slotWords } from "./frame.ts";
import { downloadLinks, uploadNetwork } from "./upload.ts";

/** The most unknown links in one frame. */
export const UNKNOWN_LINKS_LIMIT = 30_000_000;

/**
 * Sorts a frame's links into measured, known weak and unknown. A link is weak if its sector reported silence or
 * another device in a slot in which the device was heard (eq. 5), or if its site is further than `farM` from
 * a site that heard the device (eq. 6). The reports must be valid: every index in range, every device detected.
 */
export function deriveFrame(network: Network, reports: Reports): Frame {
  const { devices, detections, collisions } = reports;
  const words = slotWords(network.slots);
  const count = detections.sector.length;
  const engine = sharedEngine();
  const emptyLinks = (room: number) => ({
    start: engine.allocate(Int32Array, devices + 1),
    sector: engine.reserve(Int32Array, room),
  });
  return engine.scoped(() => {
    const [sent, gainDb] = [
      engine.allocate(Uint32Array, devices * words),
      engine.reserve(Float32Array, count),
    ];
    const [measured, unknown] = [count, 0].map((room) => engine.create("Links", emptyLinks(room)));
    const frame = engine.create("Frame", {
      network: uploadNetwork(engine, network),
      devices,
      collisions,
      sent,
      measured,
      gainDb,
      unknown,
    });
    engine.scoped(() =>
      engine.wasm.findMeasuredLinks(frame, engine.create("Detections", { ...detections, count })),
    );
    if (!engine.wasm.findUnknownLinks(frame, UNKNOWN_LINKS_LIMIT)) {
      throw new InputError(
        `A frame has more than ${UNKNOWN_LINKS_LIMIT} unknown links, which is the limit. ` +
          `Use more pilot slots, fewer devices, or a far distance below ${network.farM} m.`,
      );
    }
    const links = downloadLinks(engine, measured, devices);
    return {
      network,
      reports,
      sent: engine.copy(Uint32Array, sent, devices * words),
      measured: { ...links, gainDb: engine.copy(Float32Array, gainDb, links.sector.length) },
      unknown: downloadLinks(engine, unknown, devices),
    };
  });
}
