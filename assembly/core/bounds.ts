// What the checked build knows and the release leaves out: where each block of the arena ends.
// A span is a bare address in both, and reaches to the end of the block that holds it.

export const CHECKED = !ASC_NO_ASSERT;
/** After each block come a spare vector and then, in the checked build, a guard that nothing may write. */
export const SPARE_BYTES: usize = 16;
const GUARD = 0x5afec0de;

/**
 * Checked blocks start on granules of 64 bytes. Below the arena, a table gives for each granule of the 2 GiB
 * the end of its block, or 0. Its pages cost nothing until they are touched.
 */
const GRANULE: usize = 64;
const TABLE_BYTES: usize = 128 << 20;

/** The host throws. */
declare function outside(index: i32, length: i32): void;

function entryOf(address: usize): usize {
  return __heap_base + ((address / GRANULE) << 2);
}

function setEnds(from: usize, to: usize, end: usize): void {
  for (let address = from; address < to; address += GRANULE) store<usize>(entryOf(address), end);
}

/** Where the spare vector of a block that ends at `end` is over, and its guard starts. */
export function afterSpare(end: usize): usize {
  return (end + SPARE_BYTES + 15) & ~15;
}

/** Where the next block may start. */
export function afterBlock(end: usize): usize {
  return CHECKED ? (afterSpare(end) + 16 + GRANULE - 1) & ~(GRANULE - 1) : afterSpare(end);
}

/** Sets the table up, and returns where the arena starts. The tables of `memory.data`, which lie above the first kilobyte, count as one block. */
export function openArena(): usize {
  memory.grow(<i32>(TABLE_BYTES >> 16) + 1);
  setEnds(1024, __heap_base + GRANULE, __heap_base);
  return afterBlock(__heap_base + TABLE_BYTES);
}

export function noteBlock(start: usize, end: usize): void {
  setEnds(start, afterBlock(end), end);
  v128.store(afterSpare(end), i32x4.splat(GUARD));
}

/** Forgets the blocks between two positions of the arena, and requires that their guards are whole. */
export function releaseBlocks(from: usize, to: usize): void {
  let whole = true;
  for (let start = from; start < to;) {
    const end = load<usize>(entryOf(start));
    if (end) whole = whole && i32x4.all_true(i32x4.eq(v128.load(afterSpare(end)), i32x4.splat(GUARD)));
    start = end ? afterBlock(end) : start + GRANULE;
  }
  setEnds(from, to, 0);
  assert(whole, "something wrote past the end of a block");
}

/** Static methods, so that they can be inlined: a call would spill every vector register. */
export class Bounds {
  /** Whether `address + offset` is in the block of `address`, or just after it. */
  @inline static holds(address: usize, offset: i64): bool {
    const target = <i64>address + offset;
    return <u64>target < 0x80000000 && load<usize>(entryOf(<usize>target)) == load<usize>(entryOf(address));
  }

  /** Requires that the block has `bytes` from item `index` on, in the span at `address` whose items take `itemBytes`. */
  @inline static check(address: usize, index: i32, itemBytes: usize, bytes: i64): void {
    const left = <i64>load<usize>(entryOf(address)) - address;
    if (<i64>(<u32>index) * itemBytes + bytes <= left) return;
    outside(index, <i32>(max(left, 0) / itemBytes));
    unreachable();
  }
}
