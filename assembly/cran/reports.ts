// Turns a block into the reports of `src/links/frame.ts`, and its links into the truth about them.
import { sortLinks } from "../links/known";
import { Lanes } from "../math/elementary";
import { LANES, at, get, load4, mulAdd4, set, store4 } from "../math/lanes";
import { allocateArray, reserve } from "../core/addresses";
import { fillNormal } from "../random/distributions";
import { Span } from "../core";
import { Stream } from "../random/stream";
import { Block } from "./block";

/** Word w, of 64 slots, of the cells that decoded a device. */
function decodedWord(block: Block, w: i32): u64 {
  return get<u64>(block.busy, w) & ~get<u64>(block.collisions, w);
}

export function countDetections(address: usize): i32 {
  const block = changetype<Block>(address);
  let count = 0;
  for (let w = 0; 2 * w < block.sectors * block.slotWords; w++) count += <i32>popcnt(decodedWord(block, w));
  return count;
}

/** Without capture only a lone sender is decoded, so each link may simply overwrite its cells. */
function noteSenders(block: Block): usize {
  const senders = reserve(4.0 * block.sectors * block.slots);
  const sector = block.sector;
  const slots = block.slots;
  for (let j = 0; j < block.devices; j++) {
    const first = get<i32>(block.start, j);
    const end = get<i32>(block.start, j + 1);
    for (let n = block.slotsOf(j) - 1; n >= 0; n--) {
      const column = at<i32>(senders, get<i32>(block.slotList, n));
      for (let k = first; k < end; k++) set<i32>(column, get<i32>(sector, k) * slots, k);
    }
  }
  return senders;
}

/**
 * Writes one entry a detection, by sector and slot, with linear gains. Devices are numbered as they appear:
 * `active`: i32[devices] gets the block's index of each. Returns how many there are.
 */
export function listDetections(
  sector: usize,
  slot: usize,
  device: usize,
  gain: usize,
  active: usize,
  address: usize,
): i32 {
  const block = changetype<Block>(address);
  const strongest = block.strongest ? block.strongest : noteSenders(block);
  const owner = reserve(4.0 * get<i32>(block.start, block.devices));
  for (let j = 0; j < block.devices; j++) {
    for (let k = get<i32>(block.start, j), end = get<i32>(block.start, j + 1); k < end; k += LANES) {
      store4(owner, k, i32x4.splat(j));
    }
  }
  /** Each device's number plus one, or zero before it has appeared. */
  const numbers = allocateArray<i32>(block.devices);
  const words = block.slotWords >> 1;
  const linkGain = block.gain;
  let count = 0;
  let devices = 0;
  for (let v = 0; v < block.sectors; v++) {
    const cells = at<i32>(strongest, v * block.slots);
    for (let w = 0; w < words; w++) {
      for (let bits = decodedWord(block, v * words + w); bits; bits &= bits - 1) {
        const t = 64 * w + <i32>ctz(bits);
        const link = get<i32>(cells, t);
        const j = get<i32>(owner, link);
        if (!get<i32>(numbers, j)) {
          set<i32>(active, devices, j);
          set<i32>(numbers, j, ++devices);
        }
        set<i32>(sector, count, v);
        set<i32>(slot, count, t);
        set<i32>(device, count, get<i32>(numbers, j) - 1);
        set<f32>(gain, count++, get<f32>(linkGain, link));
      }
    }
  }
  return devices;
}

/** Turns f32[count] linear gains into dB, with normal noise. A sector reports no gain below `leastDb`. */
export function reportGains(gain: usize, count: i32, leastDb: f32, noiseDb: f32, stream: usize): void {
  const noise = allocateArray<f32>(count);
  if (noiseDb > 0) fillNormal(changetype<Span<f32>>(noise), count, changetype<Stream>(stream), noiseDb);
  const dbPerDoubling = f32x4.splat(3.0103);
  for (let i = 0; i < count; i += LANES) {
    const db = mulAdd4(Lanes.log2(load4(gain, i)), dbPerDoubling, load4(noise, i));
    store4(gain, i, f32x4.pmax(db, f32x4.splat(leastDb)));
  }
}

/** Writes the strong links of the `devices` listed in `active`, as `Links`. `start` must be zero. */
export function listStrongLinks(
  start: usize,
  sector: usize,
  active: usize,
  devices: i32,
  address: usize,
): void {
  const block = changetype<Block>(address);
  const device = reserve(4.0 * get<i32>(block.start, block.devices));
  let count = 0;
  for (let d = 0; d < devices; d++) {
    const j = get<i32>(active, d);
    const first = get<i32>(block.start, j);
    const length = get<i32>(block.start, j + 1) - first;
    for (let k = 0; k < length; k += LANES) {
      store4(sector, count + k, load4(block.sector, first + k));
      store4(device, count + k, i32x4.splat(d));
    }
    count += length;
    set<i32>(start, d + 1, count);
  }
  sortLinks(sector, device, count, start, devices, block.sectors);
}
