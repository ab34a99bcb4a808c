// One random-access block: who sends when, and what each sector's receiver makes of it.
import { listSlots } from "../links/known";
import { at, get, set } from "../math/lanes";
import { allocateArray, create, reserve } from "../core/addresses";
import { detectPilots, drawSlots } from "./pilots";

/** A cell is one slot of one sector, at index sector·slots + slot. */
@unmanaged
export class Block {
  devices: i32;
  sectors: i32;
  slots: i32;
  slotWords: i32;
  /** Links by device, with linear gains. */
  start: usize;
  sector: usize;
  gain: usize;
  /** Sets of slots: by device, then by sector. */
  sends: usize;
  busy: usize;
  collisions: usize;
  /** The false collisions among them, which capture does not undo. */
  spoiled: usize;
  /** f32[cell]: the summed gains of senders other than the strongest. Only imperfect receivers have it. */
  others: usize;
  /** i32[cell]: in a busy cell, the link that the sector would decode. Filled when first needed. */
  strongest: usize;
  slotList: usize;

  /** Fills `slotList` with a device's slots, and returns how many there are. */
  slotsOf(device: i32): i32 {
    return listSlots(this.slotList, at<u32>(this.sends, device * this.slotWords), this.slotWords);
  }

  /** The address of the word of `sets` that holds slot t of sector v, as bit `t % 32`. */
  @inline word(sets: usize, v: i32, t: i32): usize {
    return at<u32>(sets, v * this.slotWords + (t >> 5));
  }


  @inline addOther(cell: i32, gain: f32): void {
    set<f32>(this.others, cell, get<f32>(this.others, cell) + gain);
  }
}

/** Draws `sends`: u32[devices][slotWords]. It and `collisions`: u32[sectors][slotWords] must be zero. */
export function createBlock(
  sends: usize,
  collisions: usize,
  start: usize,
  sector: usize,
  gain: usize,
  devices: i32,
  sectors: i32,
  slots: i32,
  slotWords: i32,
  probability: f64,
  stream: usize,
): usize {
  const block = create<Block>();
  block.devices = devices;
  block.sectors = sectors;
  block.slots = slots;
  block.slotWords = slotWords;
  block.start = start;
  block.sector = sector;
  block.gain = gain;
  block.sends = sends;
  block.busy = allocateArray<u32>(sectors, slotWords);
  block.collisions = collisions;
  block.spoiled = allocateArray<u32>(sectors, slotWords);
  block.slotList = reserve(4.0 * slots);
  drawSlots(block.sends, devices, slots, slotWords, probability, stream);
  return changetype<usize>(block);
}

/** Turns each report into a collision with the given probability. It comes before all other steps. */
export function drawFalseCollisions(address: usize, probability: f64, stream: usize): void {
  const block = changetype<Block>(address);
  drawSlots(block.spoiled, block.sectors, block.slots, block.slotWords, probability, stream);
  memory.copy(block.collisions, block.spoiled, (<usize>(block.sectors * block.slotWords)) << 2);
}

/** Takes the links below `threshold` out of the list, and marks a collision wherever their gains sum to it. */
export function sumWeakLinks(address: usize, threshold: f32): void {
  const block = changetype<Block>(address);
  block.others = allocateArray<f32>(block.sectors, block.slots);
  let kept = 0;
  for (let j = 0, k = 0; j < block.devices; j++) {
    const count = block.slotsOf(j);
    for (const end = get<i32>(block.start, j + 1); k < end; k++) {
      const v = get<i32>(block.sector, k);
      const gain = get<f32>(block.gain, k);
      if (gain >= threshold) {
        set<i32>(block.sector, kept, v);
        set<f32>(block.gain, kept++, gain);
      } else {
        for (let n = 0; n < count; n++) block.addOther(v * block.slots + get<i32>(block.slotList, n), gain);
      }
    }
    set<i32>(block.start, j + 1, kept);
  }
  for (let v = 0; v < block.sectors; v++) {
    for (let t = 0; t < block.slots; t++) {
      const word = block.word(block.collisions, v, t);
      store<u32>(
        word,
        load<u32>(word) | ((<u32>(get<f32>(block.others, v * block.slots + t) >= threshold)) << t),
      );
    }
  }
}

/** Marks the collisions of strong links beside any already there, and writes `detected`: u8[devices]. */
export function detectInBlock(detected: usize, address: usize): void {
  const b = changetype<Block>(address);
  detectPilots(detected, b.busy, b.collisions, b.sends, b.start, b.sector, b.devices, b.slotWords);
}

/** Capture: in a collision, decodes a strong sender whose gain is `ratio` times that of all others together. */
export function captureStrongest(detected: usize, address: usize, ratio: f32): void {
  const block = changetype<Block>(address);
  if (!block.others) block.others = allocateArray<f32>(block.sectors, block.slots);
  block.strongest = reserve(4.0 * block.sectors * block.slots);
  const best = allocateArray<f32>(block.sectors, block.slots);
  // The first round finds the strongest link of each cell; the second tests it against the rest.
  for (let round = 0; round < 2; round++) {
    for (let j = 0; j < block.devices; j++) {
      const count = block.slotsOf(j);
      for (let k = get<i32>(block.start, j), end = get<i32>(block.start, j + 1); k < end; k++) {
        const v = get<i32>(block.sector, k);
        const gain = get<f32>(block.gain, k);
        for (let n = 0; n < count; n++) {
          const t = get<i32>(block.slotList, n);
          const cell = v * block.slots + t;
          if (round == 0) {
            const rival = get<f32>(best, cell);
            block.addOther(cell, gain > rival ? rival : gain);
            if (gain <= rival) continue;
            set<f32>(best, cell, gain);
            set<i32>(block.strongest, cell, k);
          } else if (get<i32>(block.strongest, cell) == k && gain >= ratio * get<f32>(block.others, cell)) {
            if (load<u32>(block.word(block.spoiled, v, t)) & (1 << t)) continue;
            const word = block.word(block.collisions, v, t);
            store<u32>(word, load<u32>(word) & ~(1 << t));
            set<u8>(detected, j, 1);
          }
        }
      }
    }
  }
}
