import { get, set } from "../math/lanes";
import { allocate, create, mark, reserve, rewind } from "../core/arena";
import { Senders, WORD, listHeard, sumPowers } from "./contention";
import { Layout } from "./layout";

/**
 * Decodes a sender when S > sinr · (I + noise), I being every other sender of its preamble at the same beam.
 * With T = S + I + noise that is (1 + 1/sinr) · S > T, which takes no difference of large powers.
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
  senders: Senders;

  /**
   * Reads `power`: f32[count] at unit gain, `direction`: i32[count] and `preamble`: i32[count].
   * Writes the indices of the decoded senders, rising, to `decoded`: i32[count], and returns how many there are.
   * The three inputs get up to four entries of padding. It borrows scratch space from the arena, so the memory may grow.
   */
  decode(layout: Layout, power: usize, direction: usize, preamble: usize, count: i32, decoded: usize): i32 {
    layout.cover(direction, count);
    const senders = this.senders;
    senders.power = power;
    senders.direction = direction;
    senders.preamble = preamble;
    senders.count = count;
    const start = mark();
    const totals = (reserve(<f64>((this.preambles + 4) * layout.rowBytes)) + 16) & -32;
    let found = this.decodeOnce(layout, totals, decoded);
    if (this.cancellation && found > 0 && found < count) found = this.cancel(layout, totals, decoded, found);
    rewind(start);
    return found;
  }

  private decodeOnce(layout: Layout, totals: usize, decoded: usize): i32 {
    this.senders.pad();
    sumPowers(totals, this.preambles, this.noise, layout, this.senders);
    return listHeard(decoded, totals, this.margin, this.anyBeam, layout, this.senders);
  }

  /**
   * Removes the `found` senders in `decoded` and decodes again, until nothing new succeeds. Totals are summed
   * afresh from those left, since subtracting a strong signal would leave its rounding error behind.
   */
  private cancel(layout: Layout, totals: usize, decoded: usize, found: i32): i32 {
    const senders = this.senders;
    const count = senders.count;
    const original = reserve(<f64>count * 4);
    const power = reserve(<f64>count * 4);
    const direction = reserve(<f64>count * 4);
    const preamble = reserve(<f64>count * 4);
    const done = allocate(<f64>count);
    const lastSuccess = allocate(<f64>this.preambles * 4);
    for (let i = 0; i < count; i++) set<i32>(original, i, i);

    for (let round = 1; found > 0; round++) {
      for (let k = 0; k < found; k++) {
        const i = get<i32>(decoded, k);
        const id = get<i32>(original, i);
        set<i32>(lastSuccess, get<i32>(senders.preamble, i), round);
        set<u8>(done, id, 1);
      }
      // Only a preamble that has just lost a sender can yield another.
      let kept = 0;
      for (let first = 0; first < senders.count; first += WORD) {
        let keep: u64 = 0;
        for (let i = first, end = min(first + WORD, senders.count); i < end; i++) {
          const open = get<i32>(lastSuccess, get<i32>(senders.preamble, i)) == round;
          keep |= (<u64>(<u8>open > get<u8>(done, get<i32>(original, i)))) << i;
        }
        for (; keep != 0; keep &= keep - 1, kept++) {
          const i = first + <i32>ctz(keep);
          set<i32>(original, kept, get<i32>(original, i));
          set<f32>(power, kept, get<f32>(senders.power, i));
          set<i32>(direction, kept, get<i32>(senders.direction, i));
          set<i32>(preamble, kept, get<i32>(senders.preamble, i));
        }
      }
      senders.power = power;
      senders.direction = direction;
      senders.preamble = preamble;
      senders.count = kept;
      found = this.decodeOnce(layout, totals, decoded);
    }
    for (let first = 0; first < count; first += 16) {
      let bits = i8x16.bitmask(i8x16.neg(v128.load(done + first)));
      for (; bits != 0; bits &= bits - 1) set<i32>(decoded, found++, first + ctz(bits));
    }
    return found;
  }
}

/** `noise` is linear. */
export function createReceiver(
  preambles: i32,
  sinrDb: f64,
  noise: f32,
  anyBeam: bool,
  cancellation: bool,
): usize {
  const receiver = create<Receiver>();
  receiver.preambles = preambles;
  receiver.margin = <f32>(1 + Math.exp((-sinrDb / 10) * Math.LN10));
  receiver.noise = noise;
  receiver.anyBeam = anyBeam;
  receiver.cancellation = cancellation;
  receiver.senders = create<Senders>();
  return changetype<usize>(receiver);
}
