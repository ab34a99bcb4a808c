// The subframes of an NB-IoT downlink. Those that can carry our messages are numbered from 0, skipping the rest.
import { Span, allocate } from "../core";

/** In every 20 ms, subframes 0, 4, 5, 9, 10 and 15 carry broadcasts. These bits are the others. */
export const CYCLE_MS: i32 = 20;
const USABLE: i32 = 0b1111_0111_1001_1100_1110;
export const USABLE_IN_CYCLE: i32 = 14;

/** The number of the first usable subframe that starts at or after a time. */
export function subframeFrom(timeMs: i64): i64 {
  const inCycle = <i32>(timeMs % CYCLE_MS);
  return USABLE_IN_CYCLE * (timeMs / CYCLE_MS) + popcnt(USABLE & ((1 << inCycle) - 1));
}

/** The positions of the bits of `USABLE`. */
const USABLE_MS = changetype<Span<u8>>(memory.data<u8>([1, 2, 3, 6, 7, 8, 11, 12, 13, 14, 16, 17, 18, 19]));

/** When a run of usable subframes ends. */
export function endOfRun(first: i64, length: i32): i64 {
  const last = first + length - 1;
  return CYCLE_MS * (last / USABLE_IN_CYCLE) + USABLE_MS[<i32>(last % USABLE_IN_CYCLE)] + 1;
}

/** Bookings reach at most this many subframes ahead, which is 93 s. No timer waits for a tenth of that. */
export const BOOKABLE = 1 << 16;
const WORDS = BOOKABLE >> 6;

/** Which subframes are taken: a ring of bits. */
@unmanaged
export class Downlink {
  private taken: Span<u64> = allocate<u64>(WORDS);
  /** The ring starts at this subframe, a multiple of 64. Nothing is taken from `end` on. */
  private start: i64;
  private end: i64;

  /** Frees the ring's entries for the subframes before this one. */
  forgetBefore(subframe: i64): void {
    const start = subframe & -64;
    for (let old = this.start; old < min(start, this.end); old += 64)
      this.taken[(<i32>(old >> 6)) & (WORDS - 1)] = 0;
    this.start = start;
  }

  restart(): void {
    this.forgetBefore(this.end + 64);
    this.start = this.end = 0;
  }

  /** The first subframe from `from` that is taken, or else free. It is at least `bound` if there is none before that. */
  private next(isTaken: bool, from: i64, bound: i64): i64 {
    for (; from < min(bound, this.end); from = (from | 63) + 1) {
      const word = this.taken[(<i32>(from >> 6)) & (WORDS - 1)];
      const ahead = (isTaken ? word : ~word) >> from;
      if (ahead) return from + ctz(ahead);
    }
    return isTaken ? bound : from;
  }

  isFree(first: i64, length: i32): bool {
    return this.next(true, first, first + length) >= first + length;
  }

  /** The start of the first free run from a subframe on, or -1 if it would end beyond the ring. */
  firstFree(from: i64, length: i32): i64 {
    while (true) {
      from = this.next(false, from, i64.MAX_VALUE);
      if (from + length > this.start + BOOKABLE) return -1;
      const taken = this.next(true, from, from + length);
      if (taken >= from + length) return from;
      from = taken;
    }
  }

  take(first: i64, length: i32): void {
    const end = first + length;
    assert(first >= this.start && end <= this.start + BOOKABLE, "a booking must lie within the ring");
    for (let from = first; from < end; from = (from | 63) + 1) {
      const run = ~(<u64>0) >> (64 - min<i64>(64, end - from));
      this.taken[(<i32>(from >> 6)) & (WORDS - 1)] |= run << from;
    }
    this.end = max(this.end, end);
  }
}
