import { InputError } from "../base/errors.ts";
import { sharedEngine } from "../wasm/call.ts";
import { type Frame, type Network, type Reports, slotWords } from "./frame.ts";

/** The most unknown links in one frame. */
export const UNKNOWN_LINKS_LIMIT = 30_000_000;

/**
 * Sorts a frame's links into measured, known weak and unknown. A link is weak if its sector reported silence or
 * another device in a slot in which the device was heard (eq. 5), or if its site is further than `farM` from
 * a site that heard the device (eq. 6). The reports must be valid: every index in range, every device detected.
 */
export function deriveFrame(network: Network, reports: Reports): Frame {
  const { siteX, siteY, sectorsPerSite, farM } = network;
  const { devices, detections } = reports;
  const words = slotWords(network.slots);
  const count = detections.sector.length;
  const engine = sharedEngine();
  const { wasm } = engine;
  try {
    const sent = wasm.allocate(4 * devices * words);
    const [start, unknownStart] = [wasm.allocate(4 * devices + 4), wasm.allocate(4 * devices + 4)];
    const [sector, gainDb] = [wasm.reserve(4 * count), wasm.reserve(4 * count)];
    const scratch = wasm.mark();
    // prettier-ignore
    wasm.findMeasuredLinks(
      sent, start, sector, gainDb, devices, words,
      engine.upload(detections.sector), engine.upload(detections.slot), engine.upload(detections.device),
      engine.upload(detections.gainDb), count,
    );
    wasm.rewind(scratch);
    // prettier-ignore
    const unknownSector = wasm.findUnknownLinks(
      unknownStart, sent, start, sector, devices, words, engine.upload(reports.collisions),
      engine.upload(siteX), engine.upload(siteY), siteX.length, sectorsPerSite, farM, UNKNOWN_LINKS_LIMIT,
    );
    if (unknownSector === 0) {
      throw new InputError(
        `A frame has more than ${UNKNOWN_LINKS_LIMIT} unknown links, which is the limit. ` +
          `Use more pilot slots, fewer devices, or a far distance below ${farM} m.`,
      );
    }

    const copy = (address: number, length: number): Int32Array =>
      engine.view(Int32Array, address, length).slice();
    const links = (first: number, sectors: number): Frame["unknown"] => {
      const starts = copy(first, devices + 1);
      return { start: starts, sector: copy(sectors, starts[devices]) };
    };
    const measured = links(start, sector);
    return {
      network,
      reports,
      sent: engine.view(Uint32Array, sent, devices * words).slice(),
      measured: { ...measured, gainDb: engine.view(Float32Array, gainDb, measured.sector.length).slice() },
      unknown: links(unknownStart, unknownSector),
    };
  } finally {
    wasm.rewind(engine.start);
  }
}
