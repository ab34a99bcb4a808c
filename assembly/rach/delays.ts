import { get, set } from "../math/lanes";
import { addSurvival } from "../math/survival";
import { allocateArray, create, reserve } from "../core/arena";

// A delay's bin is the leading bits of the float `delay + OCTAVE`: one bin a millisecond
// up to 1,024 ms, and never wider than 0.2% of the delay, out to 2⁴² ms.
const OCTAVE = 1024;
const DROPPED_BITS = 42;
const BINS = 32 * OCTAVE;
const FIRST_BIN: u64 = (1023 + 10) * OCTAVE;
const BATCH = 512;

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
  /** i32[count] and f64[count]: who connected and when, in the order of their preambles. */
  devices: usize;
  timesMs: usize;
  batch: usize;

  /** The sums of `addSurvival` over replications, of which the first `pooledBins` rows are in use. */
  pooled: usize;
  pooledBins: i32;

  static create(devices: i32, deadlineMs: f64): Delays {
    const delays = create<Delays>();
    delays.deadlineMs = deadlineMs;
    delays.histogram = allocateArray<i32>(BINS);
    delays.devices = reserve(<f64>devices * sizeof<i32>());
    delays.batch = reserve(BATCH * sizeof<f64>());
    delays.timesMs = reserve(<f64>devices * sizeof<f64>());
    delays.pooled = allocateArray<f64>(BINS, 3);
    return delays;
  }


  @inline add(device: i32, timeMs: f64): void {
    set<i32>(this.devices, this.count, device);
    set<f64>(this.timesMs, this.count++, timeMs);
  }

  /**
   * Works out the delays from `activations`: f64[devices], in occasions. Barring scatters the devices,
   * and in a loop of their own the cache misses of these look-ups overlap.
   */
  tally(activations: usize, occasionMs: f64): void {
    const histogram = this.histogram;
    let lastBin = 0;
    let onTime = 0;
    let totalMs = 0.0;
    for (let first = 0; first < this.count; first += BATCH) {
      const size = min(BATCH, this.count - first);
      for (let k = 0; k < size; k++) {
        const activation = get<f64>(activations, get<i32>(this.devices, first + k));
        set<f64>(this.batch, k, get<f64>(this.timesMs, first + k) - occasionMs * activation);
      }
      for (let k = 0; k < size; k++) {
        const delayMs = get<f64>(this.batch, k);
        const bin = <i32>((reinterpret<u64>(delayMs + OCTAVE) >> DROPPED_BITS) - FIRST_BIN);
        set<i32>(histogram, bin, get<i32>(histogram, bin) + 1);
        lastBin = max(lastBin, bin);
        totalMs += delayMs;
        onTime += <i32>(delayMs <= this.deadlineMs);
      }
    }
    this.lastBin = lastBin;
    this.onTime = onTime;
    this.totalMs = totalMs;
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
    addSurvival(this.pooled, this.histogram, this.count);
    this.pooledBins = max(this.pooledBins, this.lastBin + 1);
    memory.fill(this.histogram, 0, (this.lastBin + 1) * sizeof<i32>());
    this.count = 0;
  }
}
