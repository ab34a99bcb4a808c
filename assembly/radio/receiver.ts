import { Span, alignNext, allocate, mark, reserve, rewind } from "../core";
import { Senders, WORD, listHeard, sumPowers } from "./contention";
import { Layout } from "./layout";
import { Reception } from "./reception";

/** The keys of the same names in src/radio/keys.ts, but for the first two. */
@unmanaged
export class ReceiverSettings {
  preambles: i32;
  /** Linear, in the unit of the senders' powers. */
  noise: f32;
  sinrDb: f64;
  anyBeam: bool;
  cancellation: bool;
}

/**
 * Decodes a sender when S > sinr · (I + noise), I being every other sender of its preamble at the same beam.
 * With T = S + I + noise that is (1 + 1/sinr) · S > T, which takes no difference of large powers.
 */
@unmanaged
export class Receiver {
  preambles: i32 = this.settings.preambles;
  /** 1 + 1/sinr. */
  private margin: f32 = <f32>(2 + Math.expm1((-this.settings.sinrDb / 10) * Math.LN10));

  constructor(public settings: ReceiverSettings) {}

  /**
   * Writes the indices of the decoded senders, rising, to `decoded`, and returns how many there are.
   * The senders' arrays get up to four entries of padding. It borrows scratch space from the arena, so the memory may grow.
   * It fills `reception`, if there is one.
   */
  decode(layout: Layout, senders: Senders, decoded: Span<i32>, reception: Reception | null = null): i32 {
    assert(layout.rowLength > 0, "the layout must have been steered");
    layout.cover(senders.direction, senders.count);
    const scratch = mark();
    alignNext(32);
    const totals = reserve<f32>((this.preambles + 3) * layout.rowLength);
    let found = this.decodeOnce(layout, senders, totals, decoded);
    if (reception) reception.countHeard(layout, totals, this.preambles, this.settings.noise);
    if (this.settings.cancellation && found > 0 && found < senders.count)
      found = this.cancel(layout, senders, totals, decoded, found);
    if (reception) reception.countDecoded(layout, this.settings.anyBeam, senders.direction, decoded, found);
    rewind(scratch);
    return found;
  }

  /** Whether a sender would be decoded with no other on its preamble. The layout must cover its direction. */
  @inline decodesAlone(layout: Layout, power: f32, direction: i32): bool {
    let gain = layout.ownBeam.from(direction).as<f32>()[0];
    if (this.settings.anyBeam) {
      const gains = layout.gains.from(direction * layout.rowLength);
      for (let b = 0; b < layout.rowLength; b++) gain = max(gain, gains[b]);
    }
    return this.margin * power * gain > power * gain + this.settings.noise;
  }

  /** Inlined, so that its two long loops have two callers each and stay functions with registers of their own. */
  @inline private decodeOnce(layout: Layout, senders: Senders, totals: Span<f32>, decoded: Span<i32>): i32 {
    senders.pad();
    sumPowers(totals, this.preambles, this.settings.noise, layout, senders);
    return listHeard(decoded, totals, this.margin, this.settings.anyBeam, layout, senders);
  }

  /**
   * Removes the `found` senders in `decoded` and decodes again, until nothing new succeeds. Totals are summed
   * afresh from those left, since subtracting a strong signal would leave its rounding error behind.
   */
  private cancel(layout: Layout, senders: Senders, totals: Span<f32>, decoded: Span<i32>, found: i32): i32 {
    const count = senders.count;
    const power = reserve<f32>(count);
    const direction = reserve<i32>(count);
    const preamble = reserve<i32>(count);
    const left: Senders = { power, direction, preamble, count };
    // Where each sender left was at first; and by that place, whether it has been decoded.
    const original = reserve<i32>(count);
    const done = allocate<u8>(count);
    // By preamble: the last round in which it yielded a sender.
    const lastSuccess = allocate<i32>(this.preambles);
    for (let i = 0; i < count; i++) original[i] = i;

    for (let round = 1; found > 0; round++) {
      for (let k = 0; k < found; k++) {
        const i = decoded[k];
        lastSuccess[senders.preamble[i]] = round;
        done[original[i]] = 1;
      }
      // Only a preamble that has just lost a sender can yield another.
      let kept = 0;
      for (let first = 0; first < senders.count; first += WORD) {
        let keep: u64 = 0;
        for (let i = first, end = min(first + WORD, senders.count); i < end; i++) {
          const open = lastSuccess[senders.preamble[i]] == round;
          keep |= (<u64>(<u8>open > done[original[i]])) << i;
        }
        for (; keep != 0; keep &= keep - 1, kept++) {
          const i = first + <i32>ctz(keep);
          original[kept] = original[i];
          power[kept] = senders.power[i];
          direction[kept] = senders.direction[i];
          preamble[kept] = senders.preamble[i];
        }
      }
      left.count = kept;
      senders = left;
      found = this.decodeOnce(layout, senders, totals, decoded);
    }
    for (let first = 0; first < count; first += 16) {
      let bits = i8x16.bitmask(i8x16.neg(done.load4(first)));
      for (; bits != 0; bits &= bits - 1) decoded[found++] = first + ctz(bits);
    }
    return found;
  }
}

export function createReceiver(settings: ReceiverSettings): Receiver {
  return new Receiver(settings);
}
