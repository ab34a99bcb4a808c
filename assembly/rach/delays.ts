import { Span, allocate, reserve } from "../core";
import { addSurvival } from "../math/survival";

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
  // Of one replication.
  count: i32;
  onTime: i32;
  totalMs: f64;
  lastBin: i32;
  histogram: Span<i32> = allocate<i32>(BINS);
  /** Who connected and when, in the order of their preambles. */
  devices: Span<i32> = reserve<i32>(this.capacity);
  timesMs: Span<f64> = reserve<f64>(this.capacity);
  batch: Span<f64> = reserve<f64>(BATCH);

  /** The sums of `addSurvival` over replications, of which the first `pooledBins` rows are in use. */
  pooled: Span<f64> = allocate<f64>(BINS, 3);
  pooledBins: i32;

  constructor(
    private capacity: i32,
    private deadlineMs: f64,
  ) {}


  @inline add(device: i32, timeMs: f64): void {
    this.devices[this.count] = device;
    this.timesMs[this.count++] = timeMs;
  }

  /**
   * Works out the delays from `activations`, by device and in occasions. Barring scatters the devices,
   * and in a loop of their own the cache misses of these look-ups overlap.
   */
  tally(activations: Span<f64>, occasionMs: f64): void {
    const histogram = this.histogram;
    let lastBin = 0;
    let onTime = 0;
    let totalMs = 0.0;
    for (let first = 0; first < this.count; first += BATCH) {
      const size = min(BATCH, this.count - first);
      for (let k = 0; k < size; k++) {
        const activation = activations[this.devices[first + k]];
        this.batch[k] = this.timesMs[first + k] - occasionMs * activation;
      }
      for (let k = 0; k < size; k++) {
        const delayMs = this.batch[k];
        const bin = <i32>((reinterpret<u64>(delayMs + OCTAVE) >> DROPPED_BITS) - FIRST_BIN);
        histogram[bin]++;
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
    const near = times[rank - 1];
    let first = rank - 1;
    let end = rank;
    while (first > 0 && times[first - 1] >= near - 2 * disorderMs) first--;
    while (end < this.count && times[end] <= near + 2 * disorderMs) end++;
    let low = near - disorderMs;
    let high = near + disorderMs;
    while (low < high) {
      const middle = floor((low + high) / 2);
      let connected = first;
      for (let i = first; i < end; i++) connected += <i32>(times[i] <= middle);
      if (connected >= rank) high = middle;
      else low = middle + 1;
    }
    return low;
  }

  /** Adds the replication to `pooled`, and starts the next. */
  pool(): void {
    addSurvival(this.pooled, this.histogram, this.count);
    this.pooledBins = max(this.pooledBins, this.lastBin + 1);
    this.histogram.clear(this.lastBin + 1);
    this.count = 0;
  }
}
