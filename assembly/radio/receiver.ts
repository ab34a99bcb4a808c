import { LANES, at, get, load4, mulAdd4, set, splat4, store4 } from "../math/lanes";
import { allocate, create, mark, reserve, rewind } from "../memory";
import { Layout } from "./layout";

/**
 * Decodes a sender when S > sinr · (I + noise), I being every other sender of its preamble at the same beam.
 * With T = S + I that is S · (1 + 1/sinr) > T + noise, which takes no difference of large powers.
 */
@unmanaged
export class Receiver {
  preambles: i32;
  /** 1 + 1/sinr. */
  margin: f32;
  /** In the unit of the senders' powers. */
  noise: f32;
  anyBeam: bool;
  cancellation: bool;

  /**
   * Reads `power`: f32[count] at unit gain, `direction`: i32[count] and `preamble`: i32[count].
   * Writes the indices of the decoded senders, rising, to `decoded`: i32[count], and returns how many there are.
   * It borrows scratch space from the arena, so the memory may grow.
   */
  decode(layout: Layout, power: usize, direction: usize, preamble: usize, count: i32, decoded: usize): i32 {
    layout.cover(direction, count);
    const start = mark();
    const totals = reserve(<f64>(this.preambles * layout.stride * sizeof<f32>()));
    let found = decodeOnce(this, layout, totals, power, direction, preamble, count, decoded);
    if (this.cancellation && found > 0 && found < count) {
      found = cancel(this, layout, totals, power, direction, preamble, count, decoded, found);
    }
    rewind(start);
    return found;
  }
}

/** Sums the power on each preamble at each beam into `totals`: f32[preambles][stride]. Lanes are beams. */
function sumPowers(
  totals: usize,
  gains: usize,
  stride: i32,
  power: usize,
  direction: usize,
  preamble: usize,
  count: i32,
): void {
  for (let i = 0; i < count; i++) {
    const sent = splat4(power, i);
    const row = at<f32>(gains, get<i32>(direction, i) * stride);
    const total = at<f32>(totals, get<i32>(preamble, i) * stride);
    store4(total, 0, mulAdd4(sent, load4(row, 0), load4(total, 0)));
    if (stride > LANES) store4(total, LANES, mulAdd4(sent, load4(row, LANES), load4(total, LANES)));
    for (let b = 2 * LANES; b < stride; b += LANES)
      store4(total, b, mulAdd4(sent, load4(row, b), load4(total, b)));
  }
}

function decodeOnce(
  receiver: Receiver,
  layout: Layout,
  totals: usize,
  power: usize,
  direction: usize,
  preamble: usize,
  count: i32,
  decoded: usize,
): i32 {
  const stride = layout.stride;
  const gains = layout.gains;
  const noise = f32x4.splat(receiver.noise);
  if (2 * count < receiver.preambles) {
    for (let i = 0; i < count; i++) {
      for (let b = 0; b < stride; b += LANES) store4(totals, get<i32>(preamble, i) * stride + b, noise);
    }
  } else {
    for (let i = 0, end = receiver.preambles * stride; i < end; i += LANES) store4(totals, i, noise);
  }
  if (stride == 2 * LANES)
    inline.always(sumPowers(totals, gains, 2 * LANES, power, direction, preamble, count));
  else sumPowers(totals, gains, stride, power, direction, preamble, count);

  // Outcomes are too random to predict, so every index is written, and kept only on success.
  const margin = receiver.margin;
  let found = 0;
  if (receiver.anyBeam) {
    for (let i = 0; i < count; i++) {
      const sent = f32x4.splat(margin * get<f32>(power, i));
      const row = at<f32>(gains, get<i32>(direction, i) * stride);
      const total = at<f32>(totals, get<i32>(preamble, i) * stride);
      let heard = i32x4.splat(0);
      for (let b = 0; b < stride; b += LANES) {
        heard = v128.or(heard, f32x4.gt(f32x4.mul(sent, load4(row, b)), load4(total, b)));
      }
      set<i32>(decoded, found, i);
      found += <i32>v128.any_true(heard);
    }
    return found;
  }
  const serving = layout.serving;
  for (let i = 0; i < count; i++) {
    const d = get<i32>(direction, i);
    const beam = <i32>get<u8>(serving, d);
    const signal = margin * get<f32>(power, i) * get<f32>(gains, d * stride + beam);
    set<i32>(decoded, found, i);
    found += <i32>(signal > get<f32>(totals, get<i32>(preamble, i) * stride + beam));
  }
  return found;
}

/**
 * Removes the `found` senders in `decoded` and decodes again, until nothing new succeeds. Totals are summed
 * afresh from those left, since subtracting a strong signal would leave its rounding error behind.
 */
function cancel(
  receiver: Receiver,
  layout: Layout,
  totals: usize,
  power: usize,
  direction: usize,
  preamble: usize,
  count: i32,
  decoded: usize,
  found: i32,
): i32 {
  const bytes = <f64>count * 4;
  const sender = reserve(bytes);
  const leftPower = reserve(bytes);
  const leftDirection = reserve(bytes);
  const leftPreamble = reserve(bytes);
  const done = allocate(<f64>count);
  const lastSuccess = allocate(<f64>receiver.preambles * 4);
  for (let i = 0; i < count; i++) set<i32>(sender, i, i);

  for (let round = 1, left = count; found > 0; round++) {
    for (let k = 0; k < found; k++) {
      const i = get<i32>(decoded, k);
      set<u8>(done, get<i32>(sender, i), 1);
      set<i32>(lastSuccess, get<i32>(preamble, i), round);
    }
    // Only a preamble that has just lost a sender can yield another.
    let kept = 0;
    for (let i = 0; i < left; i++) {
      const id = get<i32>(sender, i);
      const chosen = get<i32>(preamble, i);
      set<i32>(sender, kept, id);
      set<f32>(leftPower, kept, get<f32>(power, i));
      set<i32>(leftDirection, kept, get<i32>(direction, i));
      set<i32>(leftPreamble, kept, chosen);
      kept += (<i32>(get<i32>(lastSuccess, chosen) == round)) & (get<u8>(done, id) ^ 1);
    }
    left = kept;
    power = leftPower;
    direction = leftDirection;
    preamble = leftPreamble;
    found = decodeOnce(receiver, layout, totals, power, direction, preamble, left, decoded);
  }
  for (let i = 0; i < count; i++) {
    set<i32>(decoded, found, i);
    found += get<u8>(done, i);
  }
  return found;
}

/** `sinr` and `noise` are linear. */
export function createReceiver(
  preambles: i32,
  sinr: f64,
  noise: f32,
  anyBeam: bool,
  cancellation: bool,
): usize {
  const receiver = create<Receiver>();
  receiver.preambles = preambles;
  receiver.margin = <f32>(1 + 1 / sinr);
  receiver.noise = noise;
  receiver.anyBeam = anyBeam;
  receiver.cancellation = cancellation;
  return changetype<usize>(receiver);
}
