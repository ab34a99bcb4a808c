// The module's only allocator: a checked bump arena. Nothing here may use `new`, arrays or built strings,
// because the stub runtime would hand out the same memory.

/** Below 2 GiB every address is a positive i32, as JavaScript sees it. */
const LIMIT_BYTES: f64 = 2147418112;
const PAGE_BITS = 16;

let top: usize = (__heap_base + 15) & ~15;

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
export function reserve(bytes: f64): usize {
  const start = top;
  if (!(bytes >= 0 && <f64>start + bytes + 32 <= LIMIT_BYTES))
    abort("the job needs more than the 2 GiB that the engine can address");
  const end = (start + <usize>bytes + 31) & ~15;
  const missingPages = <i32>((end + 0xffff) >> PAGE_BITS) - memory.size();
  if (missingPages > 0) grow(missingPages);
  v128.store(max(start, end - 32), i32x4.splat(0));
  v128.store(end - 16, i32x4.splat(0));
  top = end;
  return start;
}

/** As `reserve`, with the block set to zero. */
export function allocate(bytes: f64): usize {
  const start = reserve(bytes);
  memory.fill(start, 0, top - start);
  return start;
}

/** A zeroed `rows` x `columns` array of T. */
export function allocateArray<T>(rows: i32, columns: i32 = 1): usize {
  return allocate(<f64>rows * <f64>columns * <f64>sizeof<T>());
}

/** A zeroed instance of an `@unmanaged` class. Field initialisers and constructors do not run. */
export function create<T>(): T {
  return changetype<T>(allocate(<f64>offsetof<T>()));
}

export function mark(): usize {
  return top;
}

/** Frees everything allocated since `mark` returned `position`. */
export function rewind(position: usize): void {
  top = position;
}
