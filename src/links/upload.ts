// A frame in the module's memory.
import type { Engine } from "../wasm/engine.ts";
import type { Handle } from "../wasm/module.ts";
import { type Frame, type Links, type Network, type Reports, slotWords } from "./frame.ts";

export function uploadNetwork(engine: Engine, network: Network): Handle<"Network"> {
  const sites = network.siteX.length;
  return engine.create("Network", {
    ...network,
    sites,
    sectors: sites * network.sectorsPerSite,
    slotWords: slotWords(network.slots),
  });
}

export function uploadDetections(engine: Engine, { detections }: Reports): Handle<"Detections"> {
  return engine.create("Detections", { ...detections, count: detections.sector.length });
}

export function uploadFrame(engine: Engine, frame: Frame): Handle<"Frame"> {
  const { reports, measured, captureDb } = frame;
  return engine.create("Frame", {
    ...frame,
    ...reports,
    network: uploadNetwork(engine, frame.network),
    gainDb: measured.gainDb,
    captureDb: captureDb ?? 0,
    detections: captureDb === undefined ? 0 : uploadDetections(engine, reports),
  });
}

export function downloadLinks(engine: Engine, links: Handle<"Links">, devices: number): Links {
  const start = engine.copy(Int32Array, engine.get("Links", links, "start"), devices + 1);
  return { start, sector: engine.copy(Int32Array, engine.get("Links", links, "sector"), start[devices]) };
}
