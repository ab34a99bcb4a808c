import { type Frame, slotWords } from "./frame.ts";

/** Slots in which a device would have been heard had it sent, and those of them in which it did. */
export interface AccessCount {
  chances: number;
  sent: number;
}

function countBits(words: Uint32Array): number {
  let count = 0;
  for (let w = 0; w < words.length; w++) for (let bits = words[w] | 0; bits; bits &= bits - 1) count++;
  return count;
}

/**
 * Counting the slots in which devices were heard would miss those lost to collisions, and the devices never heard.
 * So a slot counts only if a sector that heard the device in some other slot was free of other devices in this one.
 * That does not depend on whether the device sent in it.
 */
export function countAccess({ network, reports, measured }: Frame): AccessCount {
  const words = slotWords(network.slots);
  const { sector, slot, device } = reports.detections;
  const busy = reports.collisions.slice();
  const heard = new Uint32Array(reports.devices * words);
  const previous = new Int32Array(reports.devices).fill(-1);
  for (let d = 0; d < sector.length; d++) {
    const [j, before] = [device[d], previous[device[d]]];
    busy[sector[d] * words + (slot[d] >> 5)] |= 1 << slot[d];
    if (before >= 0 && sector[before] === sector[d]) {
      heard[j * words + (slot[d] >> 5)] |= 1 << slot[d];
      heard[j * words + (slot[before] >> 5)] |= 1 << slot[before];
    }
    previous[j] = d;
  }
  const alwaysBusy = new Uint32Array(reports.devices * words).fill(~0);
  for (let j = 0; j < reports.devices; j++) {
    for (let k = measured.start[j]; k < measured.start[j + 1]; k++) {
      for (let w = 0; w < words; w++) alwaysBusy[j * words + w] &= busy[measured.sector[k] * words + w];
    }
  }
  const sent = countBits(heard);
  return { chances: sent + reports.devices * network.slots - countBits(alwaysBusy), sent };
}

/** The access probability p that the counts suggest. It lies strictly between 0 and 1. */
export function accessProbability({ chances, sent }: AccessCount): number {
  return (sent + 0.5) / (chances + 1);
}
