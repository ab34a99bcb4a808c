// Pilot detection across sectors (Section II-A), on sets of slots: u32[slotWords], taken 128 slots at a time.
// The links of device j are entries `start[j]` to `start[j + 1] − 1` of `sector`.
import { LANES, at, get, load4, set, store4 } from "../math/lanes";
import { Stream } from "../random/stream";

/** Fills `count` zeroed sets, each slot with the given probability. */
export function drawSlots(
  sets: usize,
  count: i32,
  slots: i32,
  slotWords: i32,
  probability: f64,
  stream: usize,
): void {
  const random = changetype<Stream>(stream);
  const highest = i32x4.splat(<i32>(probability * 2147483648.0 - 1));
  for (let i = 0; i < count; i++) {
    for (let first = 0; first < slots; first += 32) {
      const width = min(slots - first, 32);
      let word = 0;
      for (let t = 0; t < width; t += LANES) {
        word |= i32x4.bitmask(i32x4.le_s(i32x4.shr_u(random.bits4(), 1), highest)) << t;
      }
      set<u32>(sets, i * slotWords + (first >> 5), word & (-1 >>> (32 - width)));
    }
  }
}

/** Adds to each sector's `busy` the slots with a strong sender, and to its `collisions` those with more than one. */
function markCollisions(
  busy: usize,
  collisions: usize,
  sends: usize,
  start: usize,
  sector: usize,
  devices: i32,
  slotWords: i32,
): void {
  for (let j = 0; j < devices; j++) {
    const first = get<i32>(start, j);
    const end = get<i32>(start, j + 1);
    for (let w = 0; w < slotWords; w += LANES) {
      const sent = load4(sends, j * slotWords + w);
      for (let k = first; k < end; k++) {
        const word = get<i32>(sector, k) * slotWords + w;
        const taken = load4(busy, word);
        store4(collisions, word, v128.or(load4(collisions, word), v128.and(taken, sent)));
        store4(busy, word, v128.or(taken, sent));
      }
    }
  }
}

/** Writes `detected`: u8[devices], 1 for a device that sent in a slot without a collision at one of its sectors. */
function markDetected(
  detected: usize,
  collisions: usize,
  sends: usize,
  start: usize,
  sector: usize,
  devices: i32,
  slotWords: i32,
): void {
  for (let j = 0; j < devices; j++) {
    const sent = at<u32>(sends, j * slotWords);
    let heard = false;
    for (let k = get<i32>(start, j), end = get<i32>(start, j + 1); k < end && !heard; k++) {
      const collided = at<u32>(collisions, get<i32>(sector, k) * slotWords);
      let clear = i32x4.splat(0);
      for (let w = 0; w < slotWords; w += LANES)
        clear = v128.or(clear, v128.andnot(load4(sent, w), load4(collided, w)));
      heard = v128.any_true(clear);
    }
    set<u8>(detected, j, <u8>heard);
  }
}

/** `busy` must be zero. `collisions` may already hold some from other causes. */
export function detectPilots(
  detected: usize,
  busy: usize,
  collisions: usize,
  sends: usize,
  start: usize,
  sector: usize,
  devices: i32,
  slotWords: i32,
): void {
  markCollisions(busy, collisions, sends, start, sector, devices, slotWords);
  markDetected(detected, collisions, sends, start, sector, devices, slotWords);
}
