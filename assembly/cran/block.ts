// One random-access block: who sends when, and what each sector's receiver makes of it.
import { Span, allocate, reserve } from "../core";
import { listSlots } from "../links/frame";
import { Stream } from "../random/stream";
import { detectPilots, drawSlots } from "./pilots";

/** The active devices and their links, with linear gains: those of device j are entries `start[j]` to `start[j + 1] - 1`. */
@unmanaged
export class BlockSettings {
  devices: i32;
  sectors: i32;
  slots: i32;
  slotWords: i32;
  start: Span<i32>;
  sector: Span<i32>;
  gain: Span<f32>;
}

/** What sector v receives in slot t is a reception, with the index v·slots + t. */
@unmanaged
export class Block {
  devices: i32 = this.links.devices;
  sectors: i32 = this.links.sectors;
  slots: i32 = this.links.slots;
  slotWords: i32 = this.links.slotWords;
  /** Sets of slots: by device, then by sector. */
  sends: Span<u32> = allocate<u32>(this.devices, this.slotWords);
  busy: Span<u32> = allocate<u32>(this.sectors, this.slotWords);
  collisions: Span<u32> = allocate<u32>(this.sectors, this.slotWords);
  /** The false collisions among them, which capture does not undo. */
  spoiled: Span<u32> = allocate<u32>(this.sectors, this.slotWords);
  /** By device: 1 if some sector decoded it. */
  detected: Span<u8> = reserve<u8>(this.devices);
  /** By reception: the summed gains of the senders that it cannot decode. Only imperfect receivers have it. */
  interference: Span<f32> | null;
  /** By busy reception: its strongest link, where there is capture. */
  strongest: Span<i32> | null;
  /** The answer of the last `slotsOf`. */
  slotList: Span<i32> = reserve<i32>(this.slots);

  constructor(public links: BlockSettings) {}

  /** Fills `slotList` with a device's slots, and returns how many there are. */
  slotsOf(device: i32): i32 {
    return listSlots(this.slotList, this.sends.from(device * this.slotWords), this.slotWords);
  }

  /** The word of a sector's set that holds a slot, as bit `slot % 32`. */
  @inline wordOf(sector: i32, slot: i32): i32 {
    return sector * this.slotWords + (slot >> 5);
  }
}

/** Each device sends in each slot with the given probability. */
export function createBlock(settings: BlockSettings, probability: f64, random: Stream): Block {
  const block = new Block(settings);
  drawSlots(block.sends, block.devices, block.slots, block.slotWords, probability, random);
  return block;
}

/** Turns each report into a collision with the given probability. It comes before all other steps. */
export function drawFalseCollisions(block: Block, probability: f64, random: Stream): void {
  drawSlots(block.spoiled, block.sectors, block.slots, block.slotWords, probability, random);
  block.collisions.copy(block.spoiled, block.sectors * block.slotWords);
}

/** Takes the links below `threshold` out of the list, and marks a collision wherever their gains sum to it. */
export function sumWeakLinks(block: Block, threshold: f32): void {
  const links = block.links;
  const interference = allocate<f32>(block.sectors, block.slots);
  block.interference = interference;
  let kept = 0;
  for (let j = 0, k = 0; j < block.devices; j++) {
    const count = block.slotsOf(j);
    for (const end = links.start[j + 1]; k < end; k++) {
      const v = links.sector[k];
      const gain = links.gain[k];
      if (gain >= threshold) {
        links.sector[kept] = v;
        links.gain[kept++] = gain;
        continue;
      }
      for (let n = 0; n < count; n++) {
        const reception = v * block.slots + block.slotList[n];
        interference[reception] += gain;
      }
    }
    links.start[j + 1] = kept;
  }
  for (let v = 0; v < block.sectors; v++) {
    for (let t = 0; t < block.slots; t++) {
      const word = block.wordOf(v, t);
      block.collisions[word] |= (<u32>(interference[v * block.slots + t] >= threshold)) << t;
    }
  }
}

/** Marks the collisions of strong links beside any already there, and fills `detected`. */
export function detectInBlock(b: Block): void {
  detectPilots(
    b.detected,
    b.busy,
    b.collisions,
    b.sends,
    b.links.start,
    b.links.sector,
    b.devices,
    b.slotWords,
  );
}

/** Fills `strongest`, and adds the other strong senders to `interference`. */
function findStrongest(block: Block): void {
  const links = block.links;
  if (!block.interference) block.interference = allocate<f32>(block.sectors, block.slots);
  const interference = block.interference!;
  const best = allocate<f32>(block.sectors, block.slots);
  const strongest = reserve<i32>(block.sectors, block.slots);
  block.strongest = strongest;
  for (let j = 0; j < block.devices; j++) {
    const count = block.slotsOf(j);
    for (let k = links.start[j], end = links.start[j + 1]; k < end; k++) {
      const gain = links.gain[k];
      for (let n = 0, first = links.sector[k] * block.slots; n < count; n++) {
        const reception = first + block.slotList[n];
        const rival = best[reception];
        interference[reception] += gain > rival ? rival : gain;
        if (gain <= rival) continue;
        best[reception] = gain;
        strongest[reception] = k;
      }
    }
  }
}

/** Capture: in a collision, decodes a strong sender whose gain is `ratio` times that of all others together. */
export function captureStrongest(block: Block, ratio: f32): void {
  const links = block.links;
  findStrongest(block);
  const interference = block.interference!;
  const strongest = block.strongest!;
  for (let j = 0; j < block.devices; j++) {
    const count = block.slotsOf(j);
    for (let k = links.start[j], end = links.start[j + 1]; k < end; k++) {
      const v = links.sector[k];
      for (let n = 0; n < count; n++) {
        const t = block.slotList[n];
        const reception = v * block.slots + t;
        if (strongest[reception] != k || !(links.gain[k] >= ratio * interference[reception])) continue;
        const word = block.wordOf(v, t);
        if (block.spoiled[word] & (1 << t)) continue;
        block.collisions[word] &= ~(1 << t);
        block.detected[j] = 1;
      }
    }
  }
}
