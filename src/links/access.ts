import { type Frame, type Reports, slotWords } from "./frame.ts";

/** Slots in which a device would have been heard had it sent, and those of them in which it did. */
export interface AccessCount {
  chances: number;
  sent: number;
}

/** However small the capture margin, links this far above the threshold count, or there would be none. */
const LEAST_RANGE_DB = 3;

function countBits(words: Int32Array): number {
  let count = 0;
  for (let w = 0; w < words.length; w++) {
    const pairs = words[w] - ((words[w] >>> 1) & 0x55555555);
    const fours = (pairs & 0x33333333) + ((pairs >>> 2) & 0x33333333);
    count += Math.imul((fours + (fours >>> 4)) & 0x0f0f0f0f, 0x01010101) >>> 24;
  }
  return count;
}

/** [sector][words]: the slots that were not silent. */
function busySlots({ collisions, detections: { sector, slot } }: Reports, words: number): Int32Array {
  const busy = new Int32Array(collisions);
  for (let d = 0; d < sector.length; d++) busy[sector[d] * words + (slot[d] >> 5)] |= 1 << slot[d];
  return busy;
}

/** [device][words]: the slots in which none of the sectors that heard the device below `belowDb` was silent. */
function alwaysBusy(
  busy: Int32Array,
  { start, sector, gainDb }: Frame["measured"],
  belowDb: number,
  words: number,
): Int32Array {
  const always = new Int32Array((start.length - 1) * words);
  for (let n = 0; n < always.length; n++) {
    const j = (n / words) | 0;
    let slots = ~0;
    for (let k = start[j]; k < start[j + 1]; k++)
      if (gainDb[k] < belowDb) slots &= busy[sector[k] * words + n - j * words];
    always[n] = slots;
  }
  return always;
}

/** [device][words]: the slots in which the device was heard by a sector that heard it more than once, below `belowDb`. */
function heardAgain({ reports, measured }: Frame, belowDb: number, words: number): Int32Array {
  const {
    devices,
    detections: { sector, slot, device },
  } = reports;
  // By device: the measured link of its latest detection.
  const link = measured.start.map((first) => first - 1);
  const heard = new Int32Array(devices * words);
  const previous = new Int32Array(devices).fill(-1);
  for (let d = 0; d < sector.length; d++) {
    const j = device[d];
    const before = previous[j];
    previous[j] = d;
    if (before < 0 || sector[before] !== sector[d]) {
      link[j]++;
      continue;
    }
    if (measured.gainDb[link[j]] >= belowDb) continue;
    heard[j * words + (slot[d] >> 5)] |= 1 << slot[d];
    heard[j * words + (slot[before] >> 5)] |= 1 << slot[before];
  }
  return heard;
}

/**
 * Counting the slots in which devices were heard would miss those lost to collisions, and the devices never heard.
 * So a slot counts only if a sector that heard the device in some other slot was free of other devices in this one.
 * That does not depend on whether the device sent in it. Under capture, only the links that are too weak to be decoded
 * over another show that.
 */
export function countAccess(frame: Frame): AccessCount {
  const {
    network: { slots, thresholdDb },
    reports,
    measured,
    captureDb = Infinity,
  } = frame;
  const words = slotWords(slots);
  const belowDb = thresholdDb + Math.max(captureDb, LEAST_RANGE_DB);
  const sent = countBits(heardAgain(frame, belowDb, words));
  const silent =
    reports.devices * slots - countBits(alwaysBusy(busySlots(reports, words), measured, belowDb, words));
  return { chances: sent + silent, sent };
}

/** The access probability p that the counts suggest. It lies strictly between 0 and 1. */
export function accessProbability({ chances, sent }: AccessCount): number {
  return (sent + 0.5) / (chances + 1);
}
