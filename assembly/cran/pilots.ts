// Pilot detection across sectors (Section II-A), on sets of slots of `slotWords` words, taken 128 slots at a time.
// The links of device j are entries `start[j]` to `start[j + 1] − 1` of `sector`.
import { Span } from "../core";
import { LANES } from "../math/lanes";
import { Stream } from "../random/stream";

/** Fills `count` zeroed sets, each slot with the given probability. */
export function drawSlots(
  sets: Span<u32>,
  count: i32,
  slots: i32,
  slotWords: i32,
  probability: f64,
  random: Stream,
): void {
  const highest = i32x4.splat(<i32>(probability * 2147483648.0 - 1));
  for (let i = 0; i < count; i++) {
    for (let first = 0; first < slots; first += 32) {
      const width = min(slots - first, 32);
      let word = 0;
      for (let t = 0; t < width; t += LANES) {
        word |= i32x4.bitmask(i32x4.le_s(i32x4.shr_u(random.bits4(), 1), highest)) << t;
      }
      sets[i * slotWords + (first >> 5)] = word & (-1 >>> (32 - width));
    }
  }
}

/** Adds to each sector's `busy` the slots with a strong sender, and to its `collisions` those with more than one. */
function markCollisions(
  busy: Span<u32>,
  collisions: Span<u32>,
  sends: Span<u32>,
  start: Span<i32>,
  sector: Span<i32>,
  devices: i32,
  slotWords: i32,
): void {
  for (let j = 0; j < devices; j++) {
    const first = start[j];
    const end = start[j + 1];
    for (let w = 0; w < slotWords; w += LANES) {
      const sent = sends.load4(j * slotWords + w);
      for (let k = first; k < end; k++) {
        const word = sector[k] * slotWords + w;
        const taken = busy.load4(word);
        collisions.store4(word, v128.or(collisions.load4(word), v128.and(taken, sent)));
        busy.store4(word, v128.or(taken, sent));
      }
    }
  }
}

/** Writes `detected`: 1 for a device that sent in a slot without a collision at one of its sectors. */
function markDetected(
  detected: Span<u8>,
  collisions: Span<u32>,
  sends: Span<u32>,
  start: Span<i32>,
  sector: Span<i32>,
  devices: i32,
  slotWords: i32,
): void {
  for (let j = 0; j < devices; j++) {
    const sent = sends.from(j * slotWords);
    let heard = false;
    for (let k = start[j], end = start[j + 1]; k < end && !heard; k++) {
      const collided = collisions.from(sector[k] * slotWords);
      let clear = i32x4.splat(0);
      for (let w = 0; w < slotWords; w += LANES)
        clear = v128.or(clear, v128.andnot(sent.load4(w), collided.load4(w)));
      heard = v128.any_true(clear);
    }
    detected[j] = <u8>heard;
  }
}

/** `busy` must be zero. `collisions` may already hold some from other causes. */
export function detectPilots(
  detected: Span<u8>,
  busy: Span<u32>,
  collisions: Span<u32>,
  sends: Span<u32>,
  start: Span<i32>,
  sector: Span<i32>,
  devices: i32,
  slotWords: i32,
): void {
  assert(slotWords % LANES == 0);
  markCollisions(busy, collisions, sends, start, sector, devices, slotWords);
  markDetected(detected, collisions, sends, start, sector, devices, slotWords);
}
