import { LANES, get, load4, set, store4 } from "../math/lanes";
import { allocateArray, create, reserve } from "../core/arena";
import { Stream } from "../random/stream";
import { COUNT_MASK, Fate, Procedure } from "./procedure";
import { Uplink } from "./uplink";

const NOBODY = -1;

/**
 * One occasion, from the choice of preambles to the decoding of Msg3. The work follows the number of senders, not of
 * preambles. Most outcomes are too random to predict, so lists are written always, and grow only on a condition.
 */
@unmanaged
export class Contention {
  procedure: Procedure;
  random: Stream;
  uplink: Uplink | null;

  /** u32, by sender: its device. */
  senders: usize;
  /** i32, by sender: its `Fate` so far, and when it will learn of a failure, in ms from the preamble. */
  fate: usize;
  learnsMs: usize;
  /** i32, by sender: the one before it on the same preamble. */
  rival: usize;
  /** i32[preambles]: the last sender of each. */
  lastSender: usize;
  /** The last senders of the preambles still in play. */
  groups: usize;
  /** Scratch: one random number a group. */
  draws: usize;
  /** i32, by Msg3 sent: its sender and grant. */
  msg3Sender: usize;
  msg3Grant: usize;
  /** i32: the Msg3s decoded. */
  decoded: usize;

  // Preambles at the last occasion.
  idle: i32;
  collided: i32;
  detected: i32;

  static create(devices: i32, procedure: Procedure, uplink: Uplink | null, random: Stream): Contention {
    const contention = create<Contention>();
    const bytes = <f64>devices * 4;
    contention.procedure = procedure;
    contention.random = random;
    contention.uplink = uplink;
    contention.senders = reserve(bytes);
    contention.fate = reserve(bytes);
    contention.learnsMs = reserve(bytes);
    contention.rival = reserve(bytes);
    contention.msg3Sender = reserve(bytes);
    contention.msg3Grant = reserve(bytes);
    contention.decoded = reserve(bytes);
    contention.groups = allocateArray<i32>(procedure.preambles);
    contention.draws = allocateArray<u32>(procedure.preambles);
    contention.lastSender = allocateArray<i32>(procedure.preambles);
    memory.fill(contention.lastSender, <u8>NOBODY, procedure.preambles * sizeof<i32>());
    return contention;
  }

  /** Lets the first `count` of `senders` contend, and returns the number of entries in `decoded`. */
  resolve(count: i32): i32 {
    this.detect(this.choosePreambles(count));
    const uplink = this.uplink;
    if (uplink && count > 0) uplink.observe(this.senders, count);
    if (this.detected == 0) return 0;
    return this.sendMsg3();
  }

  /** Returns the number of groups that can be detected. */
  private choosePreambles(count: i32): i32 {
    const procedure = this.procedure;
    const rival = this.rival;
    const groups = this.groups;
    const lastSender = this.lastSender;
    const random = this.random;
    const preambles = i32x4.splat(procedure.preambles);
    for (let i = 0; i < count; i += LANES) {
      store4(this.senders, i, i32x4.add(load4(this.senders, i), i32x4.splat(1)));
      store4(this.fate, i, i32x4.splat(Fate.Congestion));
      store4(this.learnsMs, i, i32x4.splat(procedure.noGrantMs));
      store4(rival, i, random.below4(preambles));
    }
    let used = 0;
    for (let i = 0; i < count; i++) {
      const preamble = get<i32>(rival, i);
      const before = get<i32>(lastSender, preamble);
      set<i32>(rival, i, before);
      set<i32>(lastSender, preamble, i);
      set<i32>(groups, used, preamble);
      used += <i32>(before == NOBODY);
    }
    const late = <i32>procedure.lateCollisions;
    let lone = 0;
    let audible = 0;
    for (let k = 0; k < used; k++) {
      const preamble = get<i32>(groups, k);
      const sender = get<i32>(lastSender, preamble);
      const alone = <i32>(get<i32>(rival, sender) == NOBODY);
      set<i32>(lastSender, preamble, NOBODY);
      set<i32>(groups, audible, sender);
      lone += alone;
      audible += alone | late;
    }
    this.idle = procedure.preambles - used;
    this.collided = used - lone;
    return audible;
  }

  /** A preamble is missed only if each of its senders is. */
  private detect(audible: i32): void {
    const miss = this.procedure.miss;
    const random = this.random;
    const rival = this.rival;
    const groups = this.groups;
    const draws = this.draws;
    for (let k = 0; k < audible; k += LANES) store4(draws, k, random.uniform4());
    let detected = 0;
    for (let k = 0; k < audible; k++) {
      const last = get<i32>(groups, k);
      const draw = get<f32>(draws, k);
      let allMissed: f32 = 1;
      let sender = last;
      do {
        allMissed *= get<f32>(miss, get<u32>(this.senders, sender) & COUNT_MASK);
        sender = get<i32>(rival, sender);
      } while ((<i32>(sender != NOBODY)) & (<i32>(allMissed > draw)));
      const missed = <i32>(allMissed > draw);
      set<i32>(this.fate, last, (missed & (<i32>(get<i32>(rival, last) == NOBODY))) * Fate.Error);
      set<i32>(groups, detected, last);
      detected += missed ^ 1;
    }
    this.detected = detected;
  }

  /** Grants go to the detected preambles in random order, and every sender of one then uses its grant. */
  private sendMsg3(): i32 {
    const procedure = this.procedure;
    const uplink = this.uplink;
    const groups = this.groups;
    const rival = this.rival;
    const detected = this.detected;
    let timeoutMs = procedure.msg3Ms + procedure.contentionTimerMs;
    let sent = 0;
    let lone = 0;
    const grants = min(detected, procedure.grants);
    const draws = this.draws;
    for (let k = 0; k < grants; k += LANES) store4(draws, k, this.random.bits4());
    for (let grant = 0, left = 0; grant < grants; grant++, left--) {
      if (left == 0) {
        left = procedure.grantsPerResponse;
        timeoutMs++;
      }
      const chosen = grant + <i32>((<u64>get<u32>(draws, grant) * <u64>(detected - grant)) >> 32);
      let sender = get<i32>(groups, chosen);
      set<i32>(groups, chosen, get<i32>(groups, grant));
      const alone = <i32>(get<i32>(rival, sender) == NOBODY);
      set<i32>(this.fate, sender, alone * Fate.Error);
      set<i32>(this.decoded, lone, sent);
      lone += alone;
      do {
        set<i32>(this.learnsMs, sender, timeoutMs);
        set<i32>(this.msg3Sender, sent, sender);
        set<i32>(this.msg3Grant, sent++, grant);
        sender = get<i32>(rival, sender);
      } while (sender != NOBODY);
    }
    if (!uplink) return lone;
    for (let k = 0; k < sent; k++) uplink.send(k, get<u32>(this.senders, get<i32>(this.msg3Sender, k)));
    uplink.cell.shadowAttempts(uplink.sentPower, sent, this.random);
    return uplink.decode(this.msg3Grant, sent, this.decoded);
  }
}
