// The first step of the search for similar devices: a rough comparison, which reads no record.
import { at, get, set } from "../../math/lanes";
import { create, reserve } from "../../core/addresses";
import { Archive } from "./archive";


@unmanaged
export class Candidates {
  /** By candidate: the address of its record, and (u8) the bits in which its outline disagrees. */
  record: usize;
  apart: usize;
  count: i32;
}

export function createCandidates(room: i32): Candidates {
  const candidates = create<Candidates>();
  candidates.record = reserve(4.0 * room);
  candidates.apart = reserve(room);
  return candidates;
}

/** Adds the devices that a sector lists. `strong` and `possible` outline the measured and the unknown links in hand. */
export function addCandidates(
  c: Candidates,
  archive: Archive,
  sector: i32,
  strong: u64,
  possible: u64,
): void {
  const count = min(get<i32>(archive.members, sector), archive.depth);
  const outlines = at<u64>(archive.outline, sector * archive.depth);
  const apart = c.apart + c.count;
  const known = strong | ~possible;
  for (let n = 0; n < count; n++) set<u8>(apart, n, <u8>popcnt((get<u64>(outlines, n) ^ strong) & known));
  memory.copy(
    at<usize>(c.record, c.count),
    at<usize>(archive.record, sector * archive.depth),
    (<usize>count) << 2,
  );
  c.count += count;
}

/** One bit for each of 16 candidates from `n` on: whether it is less than `bound` apart. */
function below16(apart: usize, n: i32, bound: i32): i32 {
  return i8x16.bitmask(i8x16.lt_s(v128.load(apart + n), i8x16.splat(<i8>bound)));
}

/** Keeps the `wanted` candidates of closest outline, and all that tie with them. */
export function shortlist(c: Candidates, wanted: i32): void {
  const apart = c.apart;
  const count = c.count;
  if (count <= wanted) return;
  v128.store(apart + count, i8x16.splat(127));
  let bound = 0;
  for (let bit = 32; bit; bit >>= 1) {
    let closer = 0;
    for (let n = 0; n < count; n += 16) closer += popcnt(below16(apart, n, bound | bit));
    if (closer < wanted) bound |= bit;
  }
  c.count = 0;
  for (let n = 0; n < count; n += 16) {
    for (let near = below16(apart, n, bound + 1); near; near &= near - 1) {
      set<usize>(c.record, c.count++, get<usize>(c.record, n + ctz(near)));
    }
  }
}
