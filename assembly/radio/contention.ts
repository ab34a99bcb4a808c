// One pass over the senders of a slot. `totals` has a row for each preamble, shaped like a row of the layout's
// gains, which holds the noise and all the power at each beam.
//
// Processors that guard against speculation hold every load until all earlier stores have an address. So
// addresses are found four at a time, and outcomes gather in a register before any index is written.
import { Span } from "../core";
import { LANES, mulAdd4, within4 } from "../math/lanes";
import { Layout } from "./layout";

/** Senders whose outcomes fit in the bits of one word. A shift counts modulo this. */
export const WORD = 64;

/** By sender: its power at unit gain, its direction and its preamble. */
@unmanaged
export class Senders {
  power: Span<f32>;
  direction: Span<i32>;
  preamble: Span<i32>;
  count: i32;

  /** Fills the last vector with silent senders, so that no loop needs a tail. */
  pad(): void {
    const last = this.count & -LANES;
    const real = within4(last, this.count);
    this.power.store4(last, v128.and(this.power.load4(last), real));
    this.direction.store4(last, v128.bitselect(this.direction.load4(last), this.direction.splat4(0), real));
    this.preamble.store4(last, v128.and(this.preamble.load4(last), real));
  }
}

/** Lanes are beams. `row` is one or two vectors long, and is known where these are inlined. */
class ShortRows {
  /** Adds a sender's power at each beam to its preamble's totals. */
  @inline static add(total: Span<f32>, gains: Span<f32>, sent: v128, row: i32): void {
    total.store4(0, mulAdd4(sent, gains.load4(0), total.load4(0)));
    if (row > LANES) total.store4(LANES, mulAdd4(sent, gains.load4(LANES), total.load4(LANES)));
  }

  /** Adds every sender's. */
  @inline static sum(totals: Span<f32>, gains: Span<f32>, senders: Senders, row: i32): void {
    let power = senders.power;
    let direction = senders.direction;
    let preamble = senders.preamble;
    for (const end = power.from(senders.count); power < end; power = power.from(LANES)) {
      const total0 = totals.from(preamble.lane(0) * row);
      const total1 = totals.from(preamble.lane(1) * row);
      const total2 = totals.from(preamble.lane(2) * row);
      const total3 = totals.from(preamble.lane(3) * row);
      ShortRows.add(total0, gains.from(direction.lane(0) * row), power.splatLane(0), row);
      ShortRows.add(total1, gains.from(direction.lane(1) * row), power.splatLane(1), row);
      ShortRows.add(total2, gains.from(direction.lane(2) * row), power.splatLane(2), row);
      ShortRows.add(total3, gains.from(direction.lane(3) * row), power.splatLane(3), row);
      direction = direction.from(LANES);
      preamble = preamble.from(LANES);
    }
  }
}

function sumLongRows(totals: Span<f32>, gains: Span<f32>, senders: Senders, row: i32): void {
  for (let i = 0; i < senders.count; i += 2) {
    const total0 = totals.from(senders.preamble[i] * row);
    const total1 = totals.from(senders.preamble.lane(i + 1) * row);
    const gains0 = gains.from(senders.direction[i] * row);
    const gains1 = gains.from(senders.direction.lane(i + 1) * row);
    const sent0 = senders.power.splat4(i);
    const sent1 = senders.power.splat4(i + 1);
    for (let b = 0; b < row; b += LANES) {
      ShortRows.add(total0.from(b), gains0.from(b), sent0, LANES);
      ShortRows.add(total1.from(b), gains1.from(b), sent1, LANES);
    }
  }
}

/** Writes `totals`, and up to three vectors past it. */
export function sumPowers(
  totals: Span<f32>,
  preambles: i32,
  noise: f32,
  layout: Layout,
  senders: Senders,
): void {
  const row = layout.rowLength;
  const noise4 = f32x4.splat(noise);
  for (let total = totals, end = totals.from(preambles * row); total < end; total = total.from(4 * LANES)) {
    total.store4(0, noise4);
    total.store4(LANES, noise4);
    total.store4(2 * LANES, noise4);
    total.store4(3 * LANES, noise4);
  }
  if (row < 2 * LANES) ShortRows.sum(totals, layout.gains, senders, LANES);
  else if (row < 3 * LANES) ShortRows.sum(totals, layout.gains, senders, 2 * LANES);
  else sumLongRows(totals, layout.gains, senders, row);
}

/** A bit for each sender from `first` to before `end`: whether margin · S > T at the beam whose arc holds it. */
function heardAtOwnBeam(
  totals: Span<f32>,
  margin: f32,
  layout: Layout,
  senders: Senders,
  first: i32,
  end: i32,
): u64 {
  const power = senders.power;
  const direction = senders.direction;
  const preamble = senders.preamble;
  const rowBytes = i32x4.splat(4 * layout.rowLength);
  const ownBeam = layout.ownBeam;
  const margin4 = f32x4.splat(margin);
  let heard: u64 = 0;
  for (let i = first; i < end; i += LANES) {
    const d = direction.from(i);
    // Lanes are gain, offset, gain, offset.
    const low = ownBeam.pick2(d.lane(0), d.lane(1));
    const high = ownBeam.pick2(d.lane(2), d.lane(3));
    const gain = f32x4.shuffle(low, high, 0, 2, 4, 6);
    const offset = i32x4.shuffle(low, high, 1, 3, 5, 7);
    const total = totals.gather4(i32x4.add(i32x4.mul(preamble.load4(i), rowBytes), offset));
    const signal = f32x4.mul(power.load4(i), gain);
    heard |= (<u64>i32x4.bitmask(f32x4.gt(f32x4.mul(margin4, signal), total))) << i;
  }
  return heard;
}

/** The same at any beam. */
function heardAtAnyBeam(
  totals: Span<f32>,
  margin: f32,
  layout: Layout,
  senders: Senders,
  first: i32,
  end: i32,
): u64 {
  const row = layout.rowLength;
  const margin4 = f32x4.splat(margin);
  let heard: u64 = 0;
  for (let i = first; i < end; i++) {
    const sent = senders.power.splat4(i);
    const gains = layout.gains.from(senders.direction[i] * row);
    const total = totals.from(senders.preamble[i] * row);
    let beams = exceeds(margin4, sent, gains.load4(0), total.load4(0));
    if (row > LANES) beams = v128.or(beams, exceeds(margin4, sent, gains.load4(LANES), total.load4(LANES)));
    for (let b = 2 * LANES; b < row; b += LANES)
      beams = v128.or(beams, exceeds(margin4, sent, gains.load4(b), total.load4(b)));
    heard |= (<u64>v128.any_true(beams)) << i;
  }
  return heard;
}

function exceeds(margin: v128, sent: v128, gains: v128, total: v128): v128 {
  return f32x4.gt(f32x4.mul(margin, f32x4.mul(sent, gains)), total);
}

/** Writes the rising indices of the senders with margin · S > T to `decoded`, and returns how many there are. */
export function listHeard(
  decoded: Span<i32>,
  totals: Span<f32>,
  margin: f32,
  anyBeam: bool,
  layout: Layout,
  senders: Senders,
): i32 {
  let found = 0;
  for (let first = 0; first < senders.count; first += WORD) {
    const end = min(first + WORD, senders.count);
    let heard = anyBeam
      ? heardAtAnyBeam(totals, margin, layout, senders, first, end)
      : heardAtOwnBeam(totals, margin, layout, senders, first, end);
    for (; heard != 0; heard &= heard - 1) decoded[found++] = first + <i32>ctz(heard);
  }
  return found;
}
