import { downloadLinks } from "../links/upload.ts";
import { type Links, type Network, type Reports, slotWords } from "../links/frame.ts";
import type { Engine } from "../wasm/engine.ts";
import { fromDb } from "../wasm/math.ts";
import type { Handle, Span } from "../wasm/module.ts";
import type { FoundLinks } from "./channel.ts";
import type { ScaledScenario } from "./scenario.ts";

export type BlockStreams = Record<"slots" | "falseCollisions" | "gainNoise", Handle<"Stream">>;

/** One random-access block, played out. It lives in the engine's arena, until the caller frees it. */
export class Block {
  /** By active device: 1 if some sector decoded it. */
  readonly detected: Uint8Array;
  /** Where the strong links of each active device begin and end. */
  readonly linkStart: Int32Array;
  /** The slots in which each active device sent. */
  readonly sends: Span<Uint32Array>;
  private readonly handle: Handle<"Block">;

  constructor(
    private readonly engine: Engine,
    private readonly network: Network,
    private readonly receiver: ScaledScenario["receiver"],
    private readonly streams: BlockStreams,
    links: FoundLinks,
    devices: number,
  ) {
    const { wasm } = engine;
    const sectors = network.siteX.length * network.sectorsPerSite;
    const { slots } = network;
    const settings = engine.create("BlockSettings", {
      ...links,
      devices,
      sectors,
      slots,
      slotWords: slotWords(slots),
    });
    const block = wasm.createBlock(settings, network.accessProbability!, streams.slots);
    if (receiver.falseCollisions > 0)
      wasm.drawFalseCollisions(block, receiver.falseCollisions, streams.falseCollisions);
    if (receiver.sumWeakLinks) wasm.sumWeakLinks(block, fromDb(network.thresholdDb));
    wasm.detectInBlock(block);
    if (receiver.captureDb !== "off") wasm.captureStrongest(block, fromDb(receiver.captureDb));
    this.handle = block;
    this.sends = engine.get("Block", block, "sends");
    this.detected = engine.copy(Uint8Array, engine.get("Block", block, "detected"), devices);
    this.linkStart = engine.copy(Int32Array, links.start, devices + 1);
  }

  /** What the sectors report; and for each device in the reports, its strong links and its place among the active. */
  report(): { reports: Reports; strong: Links; active: Int32Array } {
    const { engine, handle, network, receiver, streams } = this;
    const report = engine.wasm.reportBlock(
      handle,
      network.thresholdDb,
      receiver.gainNoiseDb,
      streams.gainNoise,
    );
    const { detections, devices, active, strong } = engine.read("Report", report);
    const { count, sector, slot, device, gainDb } = engine.read("Detections", detections);
    const block = engine.read("Block", handle);
    return {
      reports: {
        devices,
        collisions: engine.copy(Uint32Array, block.collisions, block.sectors * block.slotWords),
        detections: {
          sector: engine.copy(Int32Array, sector, count),
          slot: engine.copy(Int32Array, slot, count),
          device: engine.copy(Int32Array, device, count),
          gainDb: engine.copy(Float32Array, gainDb, count),
        },
      },
      strong: downloadLinks(engine, strong, devices),
      active: engine.copy(Int32Array, active, devices),
    };
  }
}
