import { Span, alignNext, allocate, reserve } from "../core";
import { LANES } from "../math/lanes";

/** A page holds the end of the page before it, then 31 devices. Page 0 is not used. */
const PAGE = 32;
const PAGE_DEVICES = PAGE - 1;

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
  /** By slot: where in `pages` the next device goes. A page boundary means that the page is full; 0, that there is none. */
  ends: Span<i32>;
  /** One bit a slot, set where a device waits. */
  occupied: Span<u64>;
  pagesInUse: i32;
  /** Pages that have been handed back, chained; then the first that was never used. */
  freePage: i32;
  newPage: i32;
  pages: Span<u32>;

  constructor(devices: i32, longestWait: i32) {
    const slots = max(64, 1 << (32 - clz(longestWait)));
    this.mask = slots - 1;
    this.ends = allocate<i32>(slots);
    this.occupied = allocate<u64>(slots >> 6);
    alignNext(4 * PAGE);
    this.pages = reserve<u32>(devices / PAGE_DEVICES + min(slots, devices) + 2, PAGE);
  }

  clear(): void {
    if (this.pagesInUse > 0) {
      this.ends.clear(this.mask + 1);
      this.occupied.clear((this.mask + 1) >> 6);
    }
    this.pagesInUse = 0;
    this.freePage = 0;
    this.newPage = PAGE;
  }

  /** Adds `devices`, each to come back after `waits` occasions, at least one. */
  book(devices: Span<u32>, waits: Span<i32>, count: i32): void {
    const ends = this.ends;
    const pages = this.pages;
    const today = this.today;
    const mask = this.mask;
    for (let i = 0; i < count; i++) {
      const slot = (today + waits[i]) & mask;
      let end = ends[slot];
      if (!(end & (PAGE - 1))) end = this.openPage(slot, end);
      ends[slot] = end + 1;
      pages[end] = devices[i];
    }
  }

  private openPage(slot: i32, end: i32): i32 {
    let page = this.freePage;
    if (page) {
      this.freePage = this.pages[page];
    } else {
      page = this.newPage;
      this.newPage += PAGE;
    }
    this.pages[page] = end;
    this.occupied[slot >> 6] |= (<u64>1) << slot;
    this.pagesInUse++;
    return page + 1;
  }

  /** The devices waiting. */
  count(): i32 {
    let count = 0;
    for (let slot = 0, pages = this.pagesInUse; pages > 0; slot++) {
      for (let end = this.ends[slot]; end; pages--) {
        const page = (end - 1) & ~(PAGE - 1);
        count += end - page - 1;
        end = this.pages[page];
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
      const ahead = this.occupied[slot >> 6] >> slot;
      if (ahead) return <f64>(wait + <i32>ctz(ahead));
      wait += 64 - (slot & 63);
    }
  }

  /** Moves to occasion `now`, writes its devices to `out` in whole vectors, and returns their number. */
  take(now: f64, out: Span<u32>): i32 {
    const slot = (<i32>(<i64>now)) & this.mask;
    this.today = slot;
    let end = this.ends[slot];
    if (!end) return 0;
    this.ends[slot] = 0;
    this.occupied[slot >> 6] &= ~((<u64>1) << slot);
    let count = 0;
    while (end) {
      const page = (end - 1) & ~(PAGE - 1);
      const first = page + 1;
      let to = out.from(count);
      for (
        let from = this.pages.from(first), stop = this.pages.from(end);
        from < stop;
        from = from.from(LANES)
      ) {
        to.store4(0, from.load4(0));
        to = to.from(LANES);
      }
      count += end - first;
      end = this.pages[page];
      this.pages[page] = this.freePage;
      this.freePage = page;
      this.pagesInUse--;
    }
    return count;
  }
}
