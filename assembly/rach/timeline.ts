import { at, get, set } from "../math/lanes";
import { allocateArray, create } from "../core/arena";

const BINS = 256;
const SERIES = 4;

/** Totals over time, across replications. When time outruns the bins, they double in width. */
@unmanaged
export class Timeline {
  /** A bin holds 2^doublings occasions. */
  doublings: i32;
  /** f64[BINS][activated, sent, connected, gave up]. */
  totals: usize;

  static create(): Timeline {
    const timeline = create<Timeline>();
    timeline.totals = allocateArray<f64>(BINS, SERIES);
    return timeline;
  }


  @inline add(occasion: f64, activated: i32, sent: i32, connected: i32, gaveUp: i32): void {
    const index = <i64>occasion - 1;
    while (index >> this.doublings >= BINS) this.widen();
    const bin = at<f64>(this.totals, <i32>(index >> this.doublings) * SERIES);
    set<f64>(bin, 0, get<f64>(bin, 0) + activated);
    set<f64>(bin, 1, get<f64>(bin, 1) + sent);
    set<f64>(bin, 2, get<f64>(bin, 2) + connected);
    set<f64>(bin, 3, get<f64>(bin, 3) + gaveUp);
  }

  private widen(): void {
    const totals = this.totals;
    for (let from = 0; from < BINS * SERIES; from++) {
      const to = (from / (2 * SERIES)) * SERIES + (from % SERIES);
      const total = get<f64>(totals, from);
      set<f64>(totals, from, 0);
      set<f64>(totals, to, get<f64>(totals, to) + total);
    }
    this.doublings++;
  }
}
