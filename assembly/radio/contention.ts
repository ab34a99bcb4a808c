// One pass over the senders of a slot. `totals` has a row for each preamble, shaped like a row of the layout's
// gains, which holds the noise and all the power at each beam.
//
// Processors that guard against speculation hold every load until all earlier stores have an address. So
// addresses are found four at a time, and outcomes gather in a register before any index is written.
import { LANES, at, gather4, get, load4, mulAdd4, set, splat4, store4, within4 } from "../math/lanes";
import { Layout } from "./layout";

const VECTOR = 16;
/** Senders whose outcomes fit in the bits of one word. A shift counts modulo this. */
export const WORD = 64;

/** f32[count] at unit gain, and i32[count] twice. */
@unmanaged
export class Senders {
  power: usize;
  direction: usize;
  preamble: usize;
  count: i32;

  /** Fills the last vector with silent senders, so that no loop needs a tail. */
  pad(): void {
    const last = this.count & -LANES;
    const real = within4(last, this.count);
    store4(this.power, last, v128.and(load4(this.power, last), real));
    store4(
      this.direction,
      last,
      v128.bitselect(load4(this.direction, last), splat4(this.direction, 0), real),
    );
    store4(this.preamble, last, v128.and(load4(this.preamble, last), real));
  }
}

/** Lanes are beams. `vectors` is 1 or 2, and is known where these are inlined. */
class ShortRows {

  @inline static add(total: usize, gains: usize, sent: v128, vectors: i32): void {
    v128.store(total, mulAdd4(sent, v128.load(gains), v128.load(total)));
    if (vectors > 1)
      v128.store(total, mulAdd4(sent, v128.load(gains, VECTOR), v128.load(total, VECTOR)), VECTOR);
  }


  @inline static sum(totals: usize, gains: usize, senders: Senders, vectors: i32): void {
    let power = senders.power;
    let direction = senders.direction;
    let preamble = senders.preamble;
    for (
      const end = at<f32>(power, senders.count);
      power < end;
      power += 16, direction += 16, preamble += 16
    ) {
      const row = vectors * VECTOR;
      const total0 = totals + load<i32>(preamble, 0) * row;
      const total1 = totals + load<i32>(preamble, 4) * row;
      const total2 = totals + load<i32>(preamble, 8) * row;
      const total3 = totals + load<i32>(preamble, 12) * row;
      ShortRows.add(total0, gains + load<i32>(direction, 0) * row, v128.load32_splat(power, 0), vectors);
      ShortRows.add(total1, gains + load<i32>(direction, 4) * row, v128.load32_splat(power, 4), vectors);
      ShortRows.add(total2, gains + load<i32>(direction, 8) * row, v128.load32_splat(power, 8), vectors);
      ShortRows.add(total3, gains + load<i32>(direction, 12) * row, v128.load32_splat(power, 12), vectors);
    }
  }
}

function sumLongRows(totals: usize, gains: usize, senders: Senders, row: i32): void {
  for (let i = 0; i < senders.count; i += 2) {
    const total0 = totals + get<i32>(senders.preamble, i) * row;
    const total1 = totals + get<i32>(senders.preamble, i + 1) * row;
    const gains0 = gains + get<i32>(senders.direction, i) * row;
    const gains1 = gains + get<i32>(senders.direction, i + 1) * row;
    const sent0 = splat4(senders.power, i);
    const sent1 = splat4(senders.power, i + 1);
    for (let b = 0; b < row; b += VECTOR) {
      ShortRows.add(total0 + b, gains0 + b, sent0, 1);
      ShortRows.add(total1 + b, gains1 + b, sent1, 1);
    }
  }
}

/** Writes `totals`, and up to three vectors past it. */
export function sumPowers(totals: usize, preambles: i32, noise: f32, layout: Layout, senders: Senders): void {
  const row = layout.rowBytes;
  const noise4 = f32x4.splat(noise);
  for (let total = totals, end = totals + preambles * row; total < end; total += 4 * VECTOR) {
    v128.store(total, noise4);
    v128.store(total, noise4, 16);
    v128.store(total, noise4, 32);
    v128.store(total, noise4, 48);
  }
  if (row < 2 * VECTOR) ShortRows.sum(totals, layout.gains, senders, 1);
  else if (row < 3 * VECTOR) ShortRows.sum(totals, layout.gains, senders, 2);
  else sumLongRows(totals, layout.gains, senders, row);
}

function loadPairs(first: usize, second: usize): v128 {
  return v128.load64_lane(second, v128.load64_zero(first), 1);
}

/** A bit for each sender from `first` to before `end`: whether margin · S > T at the beam whose span holds it. */
function heardAtOwnBeam(
  totals: usize,
  margin: f32,
  layout: Layout,
  senders: Senders,
  first: i32,
  end: i32,
): u64 {
  const power = senders.power;
  const direction = senders.direction;
  const preamble = senders.preamble;
  const firstRow = i32x4.splat(<i32>totals);
  const rowBytes = i32x4.splat(layout.rowBytes);
  const own = layout.own;
  const margin4 = f32x4.splat(margin);
  let heard: u64 = 0;
  for (let i = first; i < end; i += LANES) {
    const d = at<i32>(direction, i);
    // Lanes are gain, offset, gain, offset.
    const low = loadPairs(at<u64>(own, load<i32>(d, 0)), at<u64>(own, load<i32>(d, 4)));
    const high = loadPairs(at<u64>(own, load<i32>(d, 8)), at<u64>(own, load<i32>(d, 12)));
    const gain = f32x4.shuffle(low, high, 0, 2, 4, 6);
    const rows = i32x4.add(firstRow, i32x4.mul(load4(preamble, i), rowBytes));
    const total = inline.always(gather4(i32x4.add(rows, i32x4.shuffle(low, high, 1, 3, 5, 7))));
    const signal = f32x4.mul(load4(power, i), gain);
    heard |= (<u64>i32x4.bitmask(f32x4.gt(f32x4.mul(margin4, signal), total))) << i;
  }
  return heard;
}

/** The same at any beam. */
function heardAtAnyBeam(
  totals: usize,
  margin: f32,
  layout: Layout,
  senders: Senders,
  first: i32,
  end: i32,
): u64 {
  const row = layout.rowBytes;
  const margin4 = f32x4.splat(margin);
  let heard: u64 = 0;
  for (let i = first; i < end; i++) {
    const sent = splat4(senders.power, i);
    const gains = layout.gains + get<i32>(senders.direction, i) * row;
    const total = totals + get<i32>(senders.preamble, i) * row;
    let beams = exceeds(margin4, sent, gains, total);
    if (row > VECTOR) beams = v128.or(beams, exceeds(margin4, sent, gains + VECTOR, total + VECTOR));
    for (let b = 2 * VECTOR; b < row; b += VECTOR)
      beams = v128.or(beams, exceeds(margin4, sent, gains + b, total + b));
    heard |= (<u64>v128.any_true(beams)) << i;
  }
  return heard;
}

function exceeds(margin: v128, sent: v128, gains: usize, total: usize): v128 {
  return f32x4.gt(f32x4.mul(margin, f32x4.mul(sent, v128.load(gains))), v128.load(total));
}

/** Writes the rising indices of the senders with margin · S > T to `decoded`, and returns how many there are. */
export function listHeard(
  decoded: usize,
  totals: usize,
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
    for (; heard != 0; heard &= heard - 1) set<i32>(decoded, found++, first + <i32>ctz(heard));
  }
  return found;
}
