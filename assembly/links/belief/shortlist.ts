// The first step of the search for similar devices: a rough comparison of outlines, which reads no record.
import { Span, reserve } from "../../core";
import { Archive } from "./archive";

/** Remembered devices that may be like the one in hand. */
@unmanaged
export class Candidates {
  /** By candidate: its record, and the number of bits in which its outline disagrees. */
  record: Span<Span<i32>> = reserve<Span<i32>>(this.room);
  private apart: Span<u8> = reserve<u8>(this.room);
  count: i32;

  constructor(private room: i32) {}

  /** Adds the devices that a sector lists. `strong` and `possible` outline the measured and the unknown links in hand. */
  add(archive: Archive, sector: i32, strong: u64, possible: u64): void {
    const count = min(archive.members[sector], archive.depth);
    const outlines = archive.outline.from(sector * archive.depth);
    const apart = this.apart.from(this.count);
    const known = strong | ~possible;
    for (let n = 0; n < count; n++) apart[n] = <u8>popcnt((outlines[n] ^ strong) & known);
    this.record.from(this.count).copy(archive.record.from(sector * archive.depth), count);
    this.count += count;
  }

  /** Keeps the `wanted` candidates of closest outline, and all that tie with them. */
  shortlist(wanted: i32): void {
    const apart = this.apart;
    const count = this.count;
    if (count <= wanted) return;
    apart.store4(count, i8x16.splat(127));
    // Finds, a bit at a time, the largest bound that fewer than `wanted` lie below.
    let bound = 0;
    for (let bit = 32; bit; bit >>= 1) {
      let closer = 0;
      for (let n = 0; n < count; n += 16) closer += popcnt(below16(apart, n, bound | bit));
      if (closer < wanted) bound |= bit;
    }
    this.count = 0;
    for (let n = 0; n < count; n += 16) {
      for (let near = below16(apart, n, bound + 1); near; near &= near - 1)
        this.record[this.count++] = this.record[n + ctz(near)];
    }
  }
}

/** One bit for each of 16 candidates from `n` on: whether it is less than `bound` apart. */
function below16(apart: Span<u8>, n: i32, bound: i32): i32 {
  return i8x16.bitmask(i8x16.lt_s(apart.load4(n), i8x16.splat(<i8>bound)));
}
