import { Span, allocate } from "../core";

export const TIMELINE_BINS: i32 = 256;
export const TIMELINE_SERIES: i32 = 4;

/** Totals over time, across replications. When time outruns the bins, they double in width. */
@unmanaged
export class Timeline {
  /** A bin holds 2^doublings occasions. */
  doublings: i32;
  /** [bin][activated, sent, connected, gave up]. */
  totals: Span<f64> = allocate<f64>(TIMELINE_BINS, TIMELINE_SERIES);


  @inline add(occasion: f64, activated: i32, sent: i32, connected: i32, gaveUp: i32): void {
    const index = <i64>occasion - 1;
    while (index >> this.doublings >= TIMELINE_BINS) this.widen();
    const bin = this.totals.from(<i32>(index >> this.doublings) * TIMELINE_SERIES);
    bin[0] += activated;
    bin[1] += sent;
    bin[2] += connected;
    bin[3] += gaveUp;
  }

  private widen(): void {
    const totals = this.totals;
    for (let from = 0; from < TIMELINE_BINS * TIMELINE_SERIES; from++) {
      const to = (from / (2 * TIMELINE_SERIES)) * TIMELINE_SERIES + (from % TIMELINE_SERIES);
      const total = totals[from];
      totals[from] = 0;
      totals[to] += total;
    }
    this.doublings++;
  }
}
