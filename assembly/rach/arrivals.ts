import { Span, allocate, mark, reserve, rewind } from "../core";
import { Lanes } from "../math/elementary";
import { LANES } from "../math/lanes";
import { Stream } from "../random/stream";
import { GroupSettings } from "./settings";

/** The activation density is constant on each of this many parts of the period: Beta(3, 4) is then off by 2e-5. */
const PARTS = 256;

/** The distribution function of a group's Beta shape, at the ends of the parts. */
export function tabulateShape(group: GroupSettings): Span<f64> {
  const cumulative = allocate<f64>(PARTS + 1);
  let total = 0.0;
  for (let part = 0; part < PARTS; part++) {
    const x = (<f64>part + 0.5) / PARTS;
    cumulative[part + 1] = total += Math.pow(x, group.alpha - 1) * Math.pow(1 - x, group.beta - 1);
  }
  for (let part = 1; part <= PARTS; part++) cumulative[part] = cumulative[part] / total;
  return cumulative;
}

/** Writes the running sums of `count` exponential gaps with a given mean, added to `start`. Returns the last. */
export function drawPoissonTimes(
  times: Span<f64>,
  count: i32,
  start: f64,
  meanGap: f64,
  random: Stream,
): f64 {
  const scratch = mark();
  const logs = reserve<f32>(count);
  for (let i = 0; i < count; i += LANES) logs.store4(i, Lanes.log2(random.uniform4()));
  const scale = Math.LN2 * meanGap;
  let time = start;
  for (let i = 0; i < count; i++) times[i] = time -= scale * logs[i];
  rewind(scratch);
  return time;
}

/**
 * Writes `count` rising times that follow a shape over the period, and then infinity.
 * The first n of n + 1 Poisson times, over the last, are n uniform values already in order. One walk along the
 * distribution function then turns them into times, whatever the length of the period.
 */
export function drawShapedTimes(
  timesMs: Span<f64>,
  count: i32,
  cumulative: Span<f64>,
  periodMs: f64,
  random: Stream,
): void {
  const total = drawPoissonTimes(timesMs, count + 1, 0, 1, random);
  timesMs[count] = Infinity;
  const partMs = periodMs / PARTS;
  for (let part = 0, i = 0; i < count; part++) {
    const to = total * cumulative[part + 1];
    if (timesMs[i] > to) continue;
    const from = total * cumulative[part];
    const startMs = partMs * part;
    const slope = partMs / (to - from);
    for (let sum = timesMs[i]; sum <= to; sum = timesMs[++i]) timesMs[i] = startMs + slope * (sum - from);
  }
}

/** How many of `count` rising times are at or before a bound. */
export function countUpTo(timesMs: Span<f64>, count: i32, boundMs: f64): i32 {
  let low = 0;
  for (let high = count; low < high;) {
    const middle = (low + high) >> 1;
    if (timesMs[middle] <= boundMs) low = middle + 1;
    else high = middle;
  }
  return low;
}
