import { at, get, set } from "../math/lanes";
import { allocateArray, create, reserve } from "../memory";

// A delay's bin is the leading bits of the float `delay + OCTAVE`: one bin a millisecond
// up to 1,024 ms, and never wider than 0.2% of the delay, out to 2⁴² ms.
const OCTAVE = 1024;
const DROPPED_BITS = 42;
const BINS = 32 * OCTAVE;
const FIRST_BIN: u64 = (1023 + 10) * OCTAVE;

/** The longest whole delay in a bin. */
export function delayOfBin(bin: i32): f64 {
  return reinterpret<f64>((FIRST_BIN + bin + 1) << DROPPED_BITS) - OCTAVE - 1;
}

/** When devices connected, and how long they took. */
@unmanaged
export class Delays {
  deadlineMs: f64;
  // Of one replication.
  count: i32;
  onTime: i32;
  totalMs: f64;
  lastBin: i32;
  /** i32[BINS]. */
  histogram: usize;
  /** f64[count]: the times of connection, in the order of their preambles. */
  timesMs: usize;

  /** f64[pooledBins][Σ S, Σ S², Σ S·count] over replications, where S devices fell in that bin or a later one. */
  pooled: usize;
  pooledBins: i32;

  static create(devices: i32, deadlineMs: f64): Delays {
    const delays = create<Delays>();
    delays.deadlineMs = deadlineMs;
    delays.histogram = allocateArray<i32>(BINS);
    delays.timesMs = reserve(<f64>devices * sizeof<f64>());
    delays.pooled = reserve(BINS * 3 * sizeof<f64>());
    return delays;
  }


  @inline add(timeMs: f64, delayMs: f64): void {
    const bin = <i32>((reinterpret<u64>(delayMs + OCTAVE) >> DROPPED_BITS) - FIRST_BIN);
    set<i32>(this.histogram, bin, get<i32>(this.histogram, bin) + 1);
    this.lastBin = max(this.lastBin, bin);
    this.totalMs += delayMs;
    this.onTime += <i32>(delayMs <= this.deadlineMs);
    set<f64>(this.timesMs, this.count++, timeMs);
  }

  /** When the `rank`-th device connected, from 1; NaN if none did. No time is over `disorderMs` later than one after it. */
  timeOfRank(rank: i32, disorderMs: f64): f64 {
    if (rank < 1 || rank > this.count) return NaN;
    const times = this.timesMs;
    const near = get<f64>(times, rank - 1);
    let first = rank - 1;
    let end = rank;
    while (first > 0 && get<f64>(times, first - 1) >= near - 2 * disorderMs) first--;
    while (end < this.count && get<f64>(times, end) <= near + 2 * disorderMs) end++;
    let low = near - disorderMs;
    let high = near + disorderMs;
    while (low < high) {
      const middle = floor((low + high) / 2);
      let connected = first;
      for (let i = first; i < end; i++) connected += <i32>(get<f64>(times, i) <= middle);
      if (connected >= rank) high = middle;
      else low = middle + 1;
    }
    return low;
  }

  /** Adds the replication to `pooled`, and starts the next. */
  pool(): void {
    const newBins = max(0, this.lastBin + 1 - this.pooledBins);
    memory.fill(at<f64>(this.pooled, 3 * this.pooledBins), 0, 3 * newBins * sizeof<f64>());
    this.pooledBins += newBins;
    const count = <f64>this.count;
    for (let bin = this.lastBin, later = 0.0; bin >= 0; bin--) {
      later += get<i32>(this.histogram, bin);
      const sums = at<f64>(this.pooled, 3 * bin);
      set<f64>(sums, 0, get<f64>(sums, 0) + later);
      set<f64>(sums, 1, get<f64>(sums, 1) + later * later);
      set<f64>(sums, 2, get<f64>(sums, 2) + later * count);
    }
    memory.fill(this.histogram, 0, (this.lastBin + 1) * sizeof<i32>());
    this.count = this.onTime = this.lastBin = 0;
    this.totalMs = 0;
  }
}
