// The module's only allocator: a bump arena. `new` and object literals of `@unmanaged` classes draw on it too.
import { CHECKED, afterBlock, afterSpare, noteBlock, openArena, releaseBlocks } from "./bounds";

/** Below 2 GiB every address is a positive i32, as JavaScript sees it. */
const LIMIT_BYTES: f64 = 2147418112;
const PAGE_BITS = 16;

let top: usize = CHECKED ? openArena() : (__heap_base + 15) & ~15;

/** Each growth may start a collection in the host, so it takes a quarter more; untouched pages cost nothing. */
function grow(pages: i32): void {
  const ample = min(memory.size() >> 2, <i32>(LIMIT_BYTES / 65536) - memory.size());
  // A host may cap the memory lower, and then have room for the pages but not for the spare ones.
  if (memory.grow(max(pages, ample)) < 0 && memory.grow(pages) < 0)
    abort("the system has no more memory for the engine");
}

/**
 * A 16-byte-aligned block with arbitrary contents. A spare vector of zeros follows it, so a vector
 * load or store that starts inside the block is always safe. Sizes are f64 so that products cannot wrap.
 */
export function reserveBytes(bytes: f64): usize {
  const start = top;
  if (!(bytes >= 0 && <f64>start + bytes + 128 <= LIMIT_BYTES))
    abort("the job needs more than the 2 GiB that the engine can address");
  const end = start + <usize>bytes;
  const missingPages = <i32>((afterBlock(end) + 0xffff) >> PAGE_BITS) - memory.size();
  if (missingPages > 0) grow(missingPages);
  v128.store(max(start, afterSpare(end) - 32), i32x4.splat(0));
  v128.store(afterSpare(end) - 16, i32x4.splat(0));
  top = afterBlock(end);
  if (CHECKED) noteBlock(start, end);
  return start;
}

/** As `reserveBytes`, with the block set to zero. */
export function allocateBytes(bytes: f64): usize {
  const start = reserveBytes(bytes);
  memory.fill(start, 0, <usize>bytes);
  return start;
}

/** What `new` calls: see `use` in asconfig.json. */
export function reserveObject(bytes: usize): usize {
  return reserveBytes(<f64>bytes);
}

/** Makes the next block start at a multiple of `bytes`, a power of two. */
export function alignNext(bytes: i32): void {
  top = (top + bytes - 1) & -bytes;
}

/** A position in the arena. */
@unmanaged
export class Mark {}

export function mark(): Mark {
  return changetype<Mark>(top);
}

/** Frees everything allocated since `mark` returned `position`. */
export function rewind(position: Mark): void {
  assert(changetype<usize>(position) <= top, "the mark has been freed already");
  const before = top;
  top = changetype<usize>(position);
  if (CHECKED) releaseBlocks(top, before);
}
