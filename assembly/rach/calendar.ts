import { at, get, set } from "../math/lanes";
import { allocateArray, create, reserve } from "../core/arena";

/** A page holds the address of the page before it, then 31 devices. Pages are aligned to their size. */
const PAGE_BYTES: usize = 128;
const PAGE_DEVICES = 31;

/**
 * The devices that wait for later occasions: a ring with one slot an occasion, each a chain of pages.
 * Devices are stored in the pages by value, so a million of them are still written and read in sequence.
 */
@unmanaged
export class Calendar {
  /** Slots, less one. Their number is a power of two. */
  mask: i32;
  /** The slot of the present occasion. */
  today: i32;
  /** usize[slots]: where the next device goes. A page boundary means that the page is full; 0, that there is none. */
  ends: usize;
  /** One bit a slot, set where a device waits. */
  occupied: usize;
  pagesInUse: i32;
  /** Pages that have been handed back, chained; then the first that was never used. */
  freePage: usize;
  newPage: usize;
  firstPage: usize;

  static create(devices: i32, longestWait: i32): Calendar {
    const calendar = create<Calendar>();
    const slots = max(64, 1 << (32 - clz(longestWait)));
    calendar.mask = slots - 1;
    calendar.ends = allocateArray<usize>(slots);
    calendar.occupied = allocateArray<u64>(slots >> 6);
    const pages = devices / PAGE_DEVICES + min(slots, devices) + 1;
    calendar.firstPage = (reserve(<f64>pages * <f64>PAGE_BYTES) + PAGE_BYTES - 1) & ~(PAGE_BYTES - 1);
    return calendar;
  }

  clear(): void {
    if (this.pagesInUse > 0) {
      memory.fill(this.ends, 0, (this.mask + 1) * sizeof<usize>());
      memory.fill(this.occupied, 0, (this.mask + 1) >> 3);
    }
    this.pagesInUse = 0;
    this.freePage = 0;
    this.newPage = this.firstPage;
  }

  /** Adds `devices`: u32[count], each to come back after `waits`: i32[count] occasions, at least one. */
  book(devices: usize, waits: usize, count: i32): void {
    const ends = this.ends;
    const today = this.today;
    const mask = this.mask;
    for (let i = 0; i < count; i++) {
      const slot = (today + get<i32>(waits, i)) & mask;
      let end = get<usize>(ends, slot);
      if (!(end & (PAGE_BYTES - 1))) end = this.openPage(slot, end);
      set<usize>(ends, slot, end + sizeof<u32>());
      store<u32>(end, get<u32>(devices, i));
    }
  }

  private openPage(slot: i32, end: usize): usize {
    let page = this.freePage;
    if (page) {
      this.freePage = load<usize>(page);
    } else {
      page = this.newPage;
      this.newPage += PAGE_BYTES;
    }
    store<usize>(page, end);
    set<u64>(this.occupied, slot >> 6, get<u64>(this.occupied, slot >> 6) | ((<u64>1) << slot));
    this.pagesInUse++;
    return page + sizeof<usize>();
  }

  /** The devices waiting. */
  count(): i32 {
    let count = 0;
    for (let slot = 0, pages = this.pagesInUse; pages > 0; slot++) {
      for (let end = get<usize>(this.ends, slot); end; pages--) {
        const page = (end - 1) & ~(PAGE_BYTES - 1);
        count += <i32>((end - page) >> 2) - 1;
        end = load<usize>(page);
      }
    }
    return count;
  }

  /** The occasions from now to the next one for which a device waits. */
  nextWait(): f64 {
    if (this.pagesInUse == 0) return Infinity;
    let wait = 1;
    while (true) {
      const slot = (this.today + wait) & this.mask;
      const ahead = get<u64>(this.occupied, slot >> 6) >> slot;
      if (ahead) return <f64>(wait + <i32>ctz(ahead));
      wait += 64 - (slot & 63);
    }
  }

  /** Moves to occasion `now`, writes its devices to `out` in whole vectors, and returns their number. */
  take(now: f64, out: usize): i32 {
    const slot = (<i32>(<i64>now)) & this.mask;
    this.today = slot;
    let end = get<usize>(this.ends, slot);
    if (!end) return 0;
    set<usize>(this.ends, slot, 0);
    set<u64>(this.occupied, slot >> 6, get<u64>(this.occupied, slot >> 6) & ~((<u64>1) << slot));
    let count = 0;
    while (end) {
      const page = (end - 1) & ~(PAGE_BYTES - 1);
      const first = page + sizeof<usize>();
      for (let from = first, to = at<u32>(out, count); from < end; from += 16, to += 16) {
        v128.store(to, v128.load(from));
      }
      count += <i32>((end - first) >> 2);
      end = load<usize>(page);
      store<usize>(page, this.freePage);
      this.freePage = page;
      this.pagesInUse--;
    }
    return count;
  }
}
