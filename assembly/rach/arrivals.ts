import { Lanes } from "../math/elementary";
import { LANES, get, set, store4 } from "../math/lanes";
import { allocateArray, create, mark, reserve, rewind } from "../core/arena";
import { Stream } from "../random/stream";

/** The activation density is constant on each of this many parts of the period: Beta(3, 4) is then off by 2e-5. */
const PARTS = 256;

/** When devices activate. Occasions are numbered from 1, in f64, so that a period may last for years. */
@unmanaged
export class Arrivals {
  devices: i32;
  /** f64[devices + 1], rising: the first occasion of each device, then infinity. */
  occasions: usize;
  /** In occasions. */
  period: f64;
  /** f64[PARTS + 1]: the distribution function at the ends of the parts. 0 where `occasions` is given, not drawn. */
  cumulative: usize;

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
    const gaps = reserve(<f64>(devices + 1) * sizeof<f32>());
    for (let i = 0; i <= devices; i += LANES) store4(gaps, i, Lanes.log2(random.uniform4()));
    let total = 0.0;
    for (let i = 0; i <= devices; i++) set<f64>(occasions, i, (total -= get<f32>(gaps, i)));
    rewind(scratch);
    set<f64>(occasions, devices, Infinity);

    const partLength = this.period / PARTS;
    for (let part = 0, i = 0; i < devices; part++) {
      const to = total * get<f64>(cumulative, part + 1);
      if (get<f64>(occasions, i) > to) continue;
      const from = total * get<f64>(cumulative, part);
      const start = partLength * part;
      const slope = partLength / (to - from);
      for (let sum = get<f64>(occasions, i); sum <= to; sum = get<f64>(occasions, ++i)) {
        const occasion = ceil(start + slope * (sum - from));
        set<f64>(occasions, i, occasion < 1 ? 1 : occasion);
      }
    }
  }
}

/** Devices that activate by Beta(alpha, beta) over `period` occasions. Both are at least 1; (1, 1) is uniform. */
export function createDrawnArrivals(devices: i32, period: f64, alpha: f64, beta: f64): usize {
  const occasions = reserve(<f64>(devices + 1) * sizeof<f64>());
  const arrivals = changetype<Arrivals>(createGivenArrivals(devices, occasions));
  const cumulative = allocateArray<f64>(PARTS + 1);
  let total = 0.0;
  for (let part = 0; part < PARTS; part++) {
    const x = (<f64>part + 0.5) / PARTS;
    set<f64>(cumulative, part + 1, (total += Math.pow(x, alpha - 1) * Math.pow(1 - x, beta - 1)));
  }
  for (let part = 1; part <= PARTS; part++) set<f64>(cumulative, part, get<f64>(cumulative, part) / total);
  arrivals.period = period;
  arrivals.cumulative = cumulative;
  return changetype<usize>(arrivals);
}

/** `occasions` is laid out as the field of that name. */
export function createGivenArrivals(devices: i32, occasions: usize): usize {
  const arrivals = create<Arrivals>();
  arrivals.devices = devices;
  arrivals.occasions = occasions;
  return changetype<usize>(arrivals);
}
