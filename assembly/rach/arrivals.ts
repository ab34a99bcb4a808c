import { Span, allocate, mark, reserve, rewind } from "../core";
import { LANES } from "../math/lanes";
import { Lanes } from "../math/elementary";
import { Stream } from "../random/stream";

/** The activation density is constant on each of this many parts of the period: Beta(3, 4) is then off by 2e-5. */
const PARTS = 256;

/** When devices activate. Occasions are numbered from 1, in f64, so that a period may last for years. */
@unmanaged
export class Arrivals {
  devices: i32;
  /** Rising: the first occasion of each device, then infinity. */
  occasions: Span<f64>;
  /** In occasions. */
  period: f64;
  /** The distribution function at the ends of the parts. Null where `occasions` is given, not drawn. */
  cumulative: Span<f64> | null;

  /**
   * The running sums of n + 1 exponential gaps, over their total, are n uniform values already in order.
   * One walk along the distribution function then turns them into times, whatever the length of the period.
   */
  draw(random: Stream): void {
    const cumulative = this.cumulative;
    if (!cumulative) return;
    const devices = this.devices;
    const occasions = this.occasions;
    const scratch = mark();
    const gaps = reserve<f32>(devices + 1);
    for (let i = 0; i <= devices; i += LANES) gaps.store4(i, Lanes.log2(random.uniform4()));
    let total = 0.0;
    for (let i = 0; i <= devices; i++) occasions[i] = total -= gaps[i];
    rewind(scratch);
    occasions[devices] = Infinity;

    const partLength = this.period / PARTS;
    for (let part = 0, i = 0; i < devices; part++) {
      const to = total * cumulative[part + 1];
      if (occasions[i] > to) continue;
      const from = total * cumulative[part];
      const start = partLength * part;
      const slope = partLength / (to - from);
      for (let sum = occasions[i]; sum <= to; sum = occasions[++i]) {
        const occasion = ceil(start + slope * (sum - from));
        occasions[i] = occasion < 1 ? 1 : occasion;
      }
    }
  }
}

/** Devices that activate by Beta(alpha, beta) over `period` occasions. Both are at least 1; (1, 1) is uniform. */
export function createDrawnArrivals(devices: i32, period: f64, alpha: f64, beta: f64): Arrivals {
  const cumulative = allocate<f64>(PARTS + 1);
  let total = 0.0;
  for (let part = 0; part < PARTS; part++) {
    const x = (<f64>part + 0.5) / PARTS;
    cumulative[part + 1] = total += Math.pow(x, alpha - 1) * Math.pow(1 - x, beta - 1);
  }
  for (let part = 1; part <= PARTS; part++) cumulative[part] = cumulative[part] / total;
  return { devices, occasions: reserve<f64>(devices + 1), period, cumulative };
}
