// What the checked build knows and the release leaves out: where each block of the arena starts and ends.
// A span is a bare address in both, and reaches to the end of the block that holds it.

export const CHECKED = !ASC_NO_ASSERT;
/** After each block come a spare vector and then, in the checked build, a guard that nothing may write. */
export const SPARE_BYTES: usize = 16;
export const GUARD_BYTES: usize = CHECKED ? 16 : 0;
const GUARD = 0x5afec0de;

/** The live blocks in rising order, as usize[start, end]. */
const MOST_BLOCKS = 1 << 20;
const BLOCKS: usize = CHECKED ? memory.data(8 * MOST_BLOCKS) : 0;
let blockCount = 0;
/** By a hash of an address, the block in which it was last found. */
const HINT_COUNT = 1 << 14;
const HINTS: usize = CHECKED ? memory.data(4 * HINT_COUNT) : 0;

/** The host throws. */
declare function outside(index: i32, length: i32): void;

function startOf(block: i32): usize {
  return load<usize>(BLOCKS + 8 * block);
}

function endOf(block: i32): usize {
  return load<usize>(BLOCKS + 8 * block, 4);
}

function guardOf(block: i32): usize {
  return (endOf(block) + SPARE_BYTES + 15) & ~15;
}

export function noteBlock(start: usize, end: usize): void {
  assert(blockCount < MOST_BLOCKS, "the checked build cannot follow this many blocks");
  store<usize>(BLOCKS + 8 * blockCount, start);
  store<usize>(BLOCKS + 8 * blockCount, end, 4);
  v128.store(guardOf(blockCount++), i32x4.splat(GUARD));
}

/** Forgets the blocks from `position` on, once their guards are found whole. */
export function releaseBlocks(position: usize): void {
  while (blockCount > 0 && startOf(blockCount - 1) >= position) {
    const whole = i32x4.all_true(i32x4.eq(v128.load(guardOf(--blockCount)), i32x4.splat(GUARD)));
    assert(whole, "something wrote past the end of a block");
  }
}

/** The bytes from `address` to the end of its block. Tables made by `memory.data` count as one block. */
export function bytesLeft(address: usize): i32 {
  if (address < __heap_base) return address < 1024 ? -1024 : <i32>(__heap_base - address);
  const hint = HINTS + 4 * ((address >> 4) & (HINT_COUNT - 1));
  let block = load<i32>(hint);
  if (block >= blockCount || address < startOf(block) || address > endOf(block) + SPARE_BYTES) {
    block = 0;
    for (let step = MOST_BLOCKS >> 1; step > 0; step >>= 1) {
      if (block + step < blockCount && startOf(block + step) <= address) block += step;
    }
    store<i32>(hint, block);
  }
  return blockCount > 0 ? <i32>(endOf(block) - address) : -1024;
}

/** Requires that the block has `bytes` from item `index` on, in the span at `address` whose items take `itemBytes`. */
export function checkReach(address: usize, index: i32, itemBytes: usize, bytes: i64): void {
  const left = bytesLeft(address);
  if (index < 0 || <i64>index * itemBytes + bytes > left) outside(index, max(left, 0) / <i32>itemBytes);
}
