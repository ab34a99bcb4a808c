import { type Links, type Network, type Reports, slotWords } from "../links/frame.ts";
import type { Engine } from "../wasm/engine.ts";
import { fromDb } from "../wasm/math.ts";
import type { FoundLinks } from "./channel.ts";
import type { CranScenario } from "./scenario.ts";

/** Addresses of random streams in the engine. */
export interface BlockStreams {
  slots: number;
  falseCollisions: number;
  gainNoise: number;
}

/** One random-access block, played out. It lives in the engine's arena, until the caller frees it. */
export class Block {
  /** By active device: 1 if some sector decoded it. */
  readonly detected: Uint8Array;
  /** Where the strong links of each active device begin and end. */
  readonly linkStart: Int32Array;
  /** The address of the slots in which each active device sent. */
  readonly sends: number;
  private readonly address: number;
  private readonly collisions: number;
  private readonly collisionWords: number;

  constructor(
    private readonly engine: Engine,
    private readonly network: Network,
    private readonly receiver: CranScenario["receiver"],
    private readonly streams: BlockStreams,
    { start, sector, gain }: FoundLinks,
    devices: number,
  ) {
    const { wasm } = engine;
    const sectors = network.siteX.length * network.sectorsPerSite;
    const words = slotWords(network.slots);
    this.collisionWords = sectors * words;
    this.collisions = wasm.allocate(4 * this.collisionWords);
    this.sends = wasm.allocate(4 * devices * words);
    // prettier-ignore
    const block = wasm.createBlock(
      this.sends, this.collisions, start, sector, gain, devices, sectors, network.slots, words,
      network.accessProbability!, streams.slots,
    );
    if (receiver.falseCollisions > 0)
      wasm.drawFalseCollisions(block, receiver.falseCollisions, streams.falseCollisions);
    if (receiver.sumWeakLinks) wasm.sumWeakLinks(block, fromDb(network.thresholdDb));
    const detected = wasm.reserve(devices);
    wasm.detectInBlock(detected, block);
    if (receiver.captureDb !== "off") wasm.captureStrongest(detected, block, fromDb(receiver.captureDb));
    this.address = block;
    this.detected = engine.view(Uint8Array, detected, devices).slice();
    this.linkStart = this.copy(start, devices + 1);
  }

  /** What the sectors report; and for each device in the reports, its strong links and its place among the active. */
  report(): { reports: Reports; strong: Links; active: Int32Array } {
    const { engine, address } = this;
    const { wasm } = engine;
    const count = wasm.countDetections(address);
    const [sector, slot, device, gain] = [0, 1, 2, 3].map(() => wasm.reserve(4 * count));
    const active = wasm.reserve(4 * this.detected.length);
    const devices = wasm.listDetections(sector, slot, device, gain, active, address);
    wasm.reportGains(
      gain,
      count,
      this.network.thresholdDb,
      this.receiver.gainNoiseDb,
      this.streams.gainNoise,
    );

    const [strongStart, strongSector] = [
      wasm.allocate(4 * devices + 4),
      wasm.reserve(4 * this.linkStart.at(-1)!),
    ];
    wasm.listStrongLinks(strongStart, strongSector, active, devices, address);
    const start = this.copy(strongStart, devices + 1);
    return {
      reports: {
        devices,
        collisions: engine.view(Uint32Array, this.collisions, this.collisionWords).slice(),
        detections: {
          sector: this.copy(sector, count),
          slot: this.copy(slot, count),
          device: this.copy(device, count),
          gainDb: engine.view(Float32Array, gain, count).slice(),
        },
      },
      strong: { start, sector: this.copy(strongSector, start[devices]) },
      active: this.copy(active, devices),
    };
  }

  private copy(address: number, length: number): Int32Array {
    return this.engine.view(Int32Array, address, length).slice();
  }
}
