// Turns a block into what the sectors report, and its links into the truth about them.
import { Span, allocate, ownersOf, reserve } from "../core";
import { LANES, mulAdd4 } from "../math/lanes";
import { Detections, Links, sortLinks } from "../links/frame";
import { Lanes } from "../math/elementary";
import { fillNormal } from "../random/distributions";
import { Stream } from "../random/stream";
import { Block } from "./block";

/** The detected devices are numbered as they appear in `detections`. */
@unmanaged
export class Report {
  detections: Detections;
  devices: i32;
  /** By detected device: its number in the block, and its strong links. */
  active: Span<i32>;
  strong: Links;
}

/** Word w, of 64 slots, of the receptions that decoded a device. */
function decodedWord(block: Block, w: i32): u64 {
  return block.busy.as<u64>()[w] & ~block.collisions.as<u64>()[w];
}

/** By reception, the link that it would decode. Without capture that is a lone sender, so links may overwrite each other. */
function decodedLinks(block: Block): Span<i32> {
  const strongest = block.strongest;
  if (strongest) return strongest;
  const link = reserve<i32>(block.sectors, block.slots);
  const sector = block.links.sector;
  const slots = block.slots;
  for (let j = 0; j < block.devices; j++) {
    const first = block.links.start[j];
    const end = block.links.start[j + 1];
    for (let n = block.slotsOf(j) - 1; n >= 0; n--) {
      const inSlot = link.from(block.slotList[n]);
      for (let k = first; k < end; k++) inSlot[sector[k] * slots] = k;
    }
  }
  return link;
}

/** Fills `detections`, with its linear gains in `gain`, and `active`. Returns the number of devices. */
function listDetections(detections: Detections, gain: Span<f32>, active: Span<i32>, block: Block): i32 {
  const linkOf = decodedLinks(block);
  const owner = ownersOf(block.links.start, block.devices);
  // Each device's number plus one, or zero before it has appeared.
  const numbers = allocate<i32>(block.devices);
  const words = block.slotWords >> 1;
  const linkGain = block.links.gain;
  let count = 0;
  let devices = 0;
  for (let v = 0; v < block.sectors; v++) {
    const linkInSlot = linkOf.from(v * block.slots);
    for (let w = 0; w < words; w++) {
      for (let bits = decodedWord(block, v * words + w); bits; bits &= bits - 1) {
        const t = 64 * w + <i32>ctz(bits);
        const link = linkInSlot[t];
        const j = owner[link];
        if (!numbers[j]) {
          active[devices] = j;
          numbers[j] = ++devices;
        }
        detections.sector[count] = v;
        detections.slot[count] = t;
        detections.device[count] = numbers[j] - 1;
        gain[count++] = linkGain[link];
      }
    }
  }
  return devices;
}

function strongLinks(active: Span<i32>, devices: i32, block: Block): Links {
  const all = block.links;
  const strong: Links = { start: allocate<i32>(devices + 1), sector: reserve<i32>(all.start[block.devices]) };
  for (let d = 0, count = 0; d < devices; d++) {
    const first = all.start[active[d]];
    const length = all.start[active[d] + 1] - first;
    for (let k = 0; k < length; k += LANES) strong.sector.store4(count + k, all.sector.load4(first + k));
    strong.start[d + 1] = count += length;
  }
  sortLinks(strong, ownersOf(strong.start, devices), devices, block.sectors);
  return strong;
}

/** Reported gains have normal noise of `noiseDb`, and none is below `leastDb`. */
export function reportBlock(block: Block, leastDb: f32, noiseDb: f32, random: Stream): Report {
  let count = 0;
  for (let w = 0; 2 * w < block.sectors * block.slotWords; w++) count += <i32>popcnt(decodedWord(block, w));
  const gainDb = reserve<f32>(count);
  const detections: Detections = {
    count,
    sector: reserve<i32>(count),
    slot: reserve<i32>(count),
    device: reserve<i32>(count),
    gainDb,
  };
  const gain = reserve<f32>(count);
  const active = reserve<i32>(block.devices);
  const devices = listDetections(detections, gain, active, block);

  const noise = allocate<f32>(count);
  if (noiseDb > 0) fillNormal(noise, count, random, noiseDb);
  const dbPerDoubling = f32x4.splat(3.0103);
  for (let i = 0; i < count; i += LANES) {
    const db = mulAdd4(Lanes.log2(gain.load4(i)), dbPerDoubling, noise.load4(i));
    gainDb.store4(i, f32x4.pmax(db, f32x4.splat(leastDb)));
  }
  return { detections, devices, active, strong: strongLinks(active, devices, block) };
}
