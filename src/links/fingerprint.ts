import type { Reports } from "./frame.ts";

/** 64 bits, as two words, that change with any detection and with `salt`. */
export function fingerprint({ detections }: Reports, salt = 0): [number, number] {
  const { sector, slot, device, gainDb } = detections;
  let [first, second] = [salt ^ 0x811c9dc5, salt];
  for (const words of [
    sector,
    slot,
    device,
    new Int32Array(gainDb.buffer, gainDb.byteOffset, gainDb.length),
  ]) {
    for (let n = 0; n < words.length; n++) {
      first = Math.imul(first ^ words[n], 0x01000193);
      second = Math.imul(second ^ (second >>> 15) ^ words[n], 0x9e3779b1) + 1;
    }
  }
  return [first, second | 0];
}
