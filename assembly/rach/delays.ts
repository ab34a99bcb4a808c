import { Span, reserve } from "../core";
import { addSurvival } from "../math/survival";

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

/** The distribution of delay, in one replication and over all. Only the first `bins` bins have been cleared. */
@unmanaged
export class Delays {
  bins: i32;
  /** The sums of `addSurvival` over replications. */
  pooled: Span<f64> = reserve<f64>(BINS, 3);
  private histogram: Span<i32> = reserve<i32>(BINS);


  @inline add(delayMs: f64): void {
    const bin = <i32>((reinterpret<u64>(ceil(delayMs) + OCTAVE) >> DROPPED_BITS) - FIRST_BIN);
    if (bin >= this.bins) this.grow(bin + 1);
    this.histogram[bin]++;
  }

  private grow(bins: i32): void {
    this.histogram.from(this.bins).clear(bins - this.bins);
    this.pooled.from(3 * this.bins).clear(3 * (bins - this.bins));
    this.bins = bins;
  }

  /** Adds this replication's delays to those of another distribution. */
  addTo(other: Delays): void {
    if (this.bins > other.bins) other.grow(this.bins);
    for (let bin = 0; bin < this.bins; bin++) other.histogram[bin] += this.histogram[bin];
  }

  /** Adds the replication, which had `count` delays, to `pooled`, and starts the next. */
  pool(count: f64): void {
    addSurvival(this.pooled, this.histogram, count);
    this.histogram.clear(this.bins);
  }
}
