import { Span, allocate, reserve } from "../core";
import { LANES } from "../math/lanes";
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
  private preambles: i32 = this.procedure.settings.preambles;
  /** By sender: its device. */
  senders: Span<u32> = reserve<u32>(this.devices);
  /** By sender: its `Fate` so far, and when it will learn of a failure, in ms from the preamble. */
  fate: Span<i32> = reserve<i32>(this.devices);
  learnsMs: Span<i32> = reserve<i32>(this.devices);
  /** By sender: the one before it on the same preamble. */
  rival: Span<i32> = reserve<i32>(this.devices);
  /** By preamble: its last sender. */
  lastSender: Span<i32> = reserve<i32>(this.preambles).fill(NOBODY, this.preambles);
  /** The last senders of the preambles still in play. */
  groups: Span<i32> = allocate<i32>(this.preambles + 1);
  /** Scratch: one random number a group. */
  draws: Span<u32> = allocate<u32>(this.preambles);
  /** By Msg3 sent: its sender and grant. */
  msg3Sender: Span<i32> = reserve<i32>(this.devices);
  msg3Grant: Span<i32> = reserve<i32>(this.devices);
  /** The Msg3s decoded. */
  decoded: Span<i32> = reserve<i32>(this.devices);

  // Preambles at the last occasion.
  idle: i32;
  collided: i32;
  detected: i32;

  constructor(
    private devices: i32,
    private procedure: Procedure,
    public uplink: Uplink | null,
    private random: Stream,
  ) {}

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
    const preambles = i32x4.splat(this.preambles);
    for (let i = 0; i < count; i += LANES) {
      this.senders.store4(i, i32x4.add(this.senders.load4(i), i32x4.splat(1)));
      this.fate.store4(i, i32x4.splat(Fate.Congestion));
      this.learnsMs.store4(i, i32x4.splat(procedure.noGrantMs));
      rival.store4(i, random.below4(preambles));
    }
    let used = 0;
    for (let i = 0; i < count; i++) {
      const preamble = rival[i];
      const before = lastSender[preamble];
      rival[i] = before;
      lastSender[preamble] = i;
      groups[used] = preamble;
      used += <i32>(before == NOBODY);
    }
    const late = <i32>procedure.settings.lateCollisions;
    let lone = 0;
    let audible = 0;
    for (let k = 0; k < used; k++) {
      const preamble = groups[k];
      const sender = lastSender[preamble];
      const alone = <i32>(rival[sender] == NOBODY);
      lastSender[preamble] = NOBODY;
      groups[audible] = sender;
      lone += alone;
      audible += alone | late;
    }
    this.idle = this.preambles - used;
    this.collided = used - lone;
    return audible;
  }

  /** A preamble is missed only if each of its senders is. */
  private detect(audible: i32): void {
    const miss = this.procedure.miss;
    const random = this.random;
    const rival = this.rival;
    const groups = this.groups;
    const draws = this.draws.as<f32>();
    for (let k = 0; k < audible; k += LANES) draws.store4(k, random.uniform4());
    let detected = 0;
    for (let k = 0; k < audible; k++) {
      const last = groups[k];
      const draw = draws[k];
      let allMissed: f32 = 1;
      let sender = last;
      do {
        allMissed *= miss[this.senders[sender] & COUNT_MASK];
        sender = rival[sender];
      } while ((<i32>(sender != NOBODY)) & (<i32>(allMissed > draw)));
      const missed = <i32>(allMissed > draw);
      this.fate[last] = (missed & (<i32>(rival[last] == NOBODY))) * Fate.Error;
      groups[detected] = last;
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
    let timeoutMs = procedure.msg3Ms + procedure.settings.contentionTimerMs;
    let sent = 0;
    let lone = 0;
    const grants = min(detected, procedure.grants);
    const draws = this.draws;
    for (let k = 0; k < grants; k += LANES) draws.store4(k, this.random.bits4());
    for (let grant = 0, left = 0; grant < grants; grant++, left--) {
      if (left == 0) {
        left = procedure.settings.grantsPerResponse;
        timeoutMs++;
      }
      const chosen = grant + <i32>((<u64>draws[grant] * <u64>(detected - grant)) >> 32);
      let sender = groups[chosen];
      groups[chosen] = groups[grant];
      const alone = <i32>(rival[sender] == NOBODY);
      this.fate[sender] = alone * Fate.Error;
      this.decoded[lone] = sent;
      lone += alone;
      do {
        this.learnsMs[sender] = timeoutMs;
        this.msg3Sender[sent] = sender;
        this.msg3Grant[sent++] = grant;
        sender = rival[sender];
      } while (sender != NOBODY);
    }
    if (!uplink) return lone;
    for (let k = 0; k < sent; k++) uplink.send(k, this.senders[this.msg3Sender[k]]);
    uplink.cell.shadowAttempts(uplink.sent.power, sent, this.random);
    return uplink.decode(this.msg3Grant, sent, this.decoded);
  }
}
