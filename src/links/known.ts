import { InputError } from "../base/errors.ts";
import { sharedEngine } from "../wasm/call.ts";
import type { Engine } from "../wasm/engine.ts";
import type { Handle } from "../wasm/module.ts";
import { type CaptureCount, LEAD_BINS, LEAD_BIN_DB, captureMarginDb, emptyCaptureCount } from "./capture.ts";
import { type Frame, type Network, type Reports, slotWords } from "./frame.ts";
import { downloadLinks, uploadDetections, uploadNetwork } from "./upload.ts";

/** The most unknown links in one frame. */
export const UNKNOWN_LINKS_LIMIT = 30_000_000;

/** Where the capture margin comes from. */
export interface CaptureSource {
  /** What earlier frames showed. This frame is added to it. */
  seen?: CaptureCount;
  /** Left out, it is estimated. */
  captureDb?: number | "none";
}

function addCaptures(
  seen: CaptureCount,
  engine: Engine,
  frame: Handle<"Frame">,
  decoded: Handle<"Decoded">,
): void {
  const leads = engine.allocate(Float64Array, LEAD_BINS);
  seen.collisions += engine.wasm.countCaptures(leads, LEAD_BINS, LEAD_BIN_DB, frame, decoded);
  engine.view(Float64Array, leads, LEAD_BINS).forEach((count, bin) => (seen.leads[bin] += count));
}

/** [sector][slotWords]: every slot of each absent site. */
function absentCells(
  { sectorsPerSite, slots }: Network,
  { collisions, absentSites = [] }: Reports,
): Uint32Array {
  const cells = new Uint32Array(collisions.length);
  const words = slotWords(slots);
  for (const site of absentSites) {
    for (let v = site * sectorsPerSite; v < (site + 1) * sectorsPerSite; v++)
      for (let t = 0; t < slots; t++) cells[v * words + (t >> 5)] |= 1 << t;
  }
  return cells;
}

/**
 * Sorts a frame's links into measured, known weak and unknown. A link is weak if its sector reported silence or
 * another device in a slot in which the device was heard (eq. 5) and that cell is not open, or if its site is further
 * than `farM` from a site that heard the device (eq. 6). The reports must be valid: every index in range, every
 * device detected.
 */
export function deriveFrame(
  network: Network,
  reports: Reports,
  { seen = emptyCaptureCount(), captureDb: given }: CaptureSource = {},
): Frame {
  const { devices, collisions } = reports;
  const words = slotWords(network.slots);
  const count = reports.detections.sector.length;
  const engine = sharedEngine();
  const { wasm } = engine;
  const emptyLinks = (room: number) => ({
    start: engine.allocate(Int32Array, devices + 1),
    sector: engine.reserve(Int32Array, room),
  });
  return engine.scoped(() => {
    const open = absentCells(network, reports);
    const [measured, unknown] = [count, 0].map((room) => engine.create("Links", emptyLinks(room)));
    const parts = {
      network: uploadNetwork(engine, network),
      sent: engine.allocate(Uint32Array, devices * words),
      open: engine.upload(open),
      gainDb: engine.reserve(Float32Array, count),
    };
    const frame = engine.create("Frame", {
      ...parts,
      devices,
      collisions,
      measured,
      unknown,
      captureDb: 0,
      detections: 0,
    });

    const captureDb = engine.scoped(() => {
      const detections = uploadDetections(engine, reports);
      wasm.findMeasuredLinks(frame, detections);
      const decoded = wasm.indexDetections(parts.network, detections);
      addCaptures(seen, engine, frame, decoded);
      const marginDb = given === "none" ? undefined : (given ?? captureMarginDb(seen));
      if (marginDb === undefined) return undefined;
      wasm.openCapturedCells(parts.open, parts.network, decoded, marginDb);
      engine.download(parts.open, open);
      return marginDb;
    });
    if (!wasm.findUnknownLinks(frame, UNKNOWN_LINKS_LIMIT)) {
      throw new InputError(
        `A frame has more than ${UNKNOWN_LINKS_LIMIT} unknown links, which is the limit. ` +
          `Use more pilot slots, fewer devices, or a far distance below ${network.farM} m.`,
      );
    }
    const links = downloadLinks(engine, measured, devices);
    return {
      network,
      reports,
      sent: engine.copy(Uint32Array, parts.sent, devices * words),
      captureDb,
      open,
      measured: { ...links, gainDb: engine.copy(Float32Array, parts.gainDb, links.sector.length) },
      unknown: downloadLinks(engine, unknown, devices),
    };
  });
}
