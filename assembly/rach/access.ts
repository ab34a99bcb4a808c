import { LANES, get, load4, mulAdd4, set, store4 } from "../math/lanes";
import { create, reserve } from "../memory";
import { Stream, seedStream } from "../random/stream";
import { Arrivals } from "./arrivals";
import { Barring } from "./barring";
import { Calendar } from "./calendar";
import { Contention } from "./contention";
import { Delays } from "./delays";
import { COUNT_BITS, COUNT_MASK, Fate, Procedure } from "./procedure";
import { Timeline } from "./timeline";
import { Uplink } from "./uplink";

/** Each has its own stream, so that all schemes meet the same devices. */
const enum Purpose {
  Arrivals = 1,
  Places,
  Access,
}

/** One cell going through the procedure, a replication at a time. */
@unmanaged
export class Access {
  procedure: Procedure;
  arrivals: Arrivals;
  barring: Barring;
  calendar: Calendar;
  contention: Contention;
  delays: Delays;
  timeline: Timeline;
  random: Stream;
  /** The replication stops this many occasions after the last activation. */
  cutoff: f64;

  /** The present occasion, the last that may be run, and the last at which a preamble was sent. */
  now: f64;
  end: f64;
  lastUsed: f64;
  activated: i32;
  /** u32[lostCount]: the devices that gave up, with a `Fate` in place of their count. */
  lost: usize;
  lostCount: i32;
  collided: f64;
  sent: f64;
  sentByConnected: f64;

  /** Runs one occasion, and returns the number of devices that it handled. */
  step(): i32 {
    const contention = this.contention;
    const senders = contention.senders;
    const occasions = this.arrivals.occasions;
    const now = this.now;
    const due = this.calendar.take(now, senders);
    let ready = due;
    let device = this.activated;
    while (get<f64>(occasions, device) <= now) set<u32>(senders, ready++, device++ << COUNT_BITS);
    this.activated = device;

    const count = this.barring.admit(senders, ready, this.calendar, this.random);
    const connected = this.connect(contention.resolve(count));
    const gaveUp = connected < count ? this.backOff(count) : 0;
    this.barring.observe(contention.idle);

    if (count > 0) this.lastUsed = now;
    this.sent += count;
    this.collided += contention.collided;
    this.timeline.add(now, ready - due, count, connected, gaveUp);
    return ready + count;
  }

  /** The repeats of one message. With `harqTransmissions` of them it has failed. */
  @inline private repeats(): i32 {
    const procedure = this.procedure;
    let repeats = 0;
    while (this.random.uniform() < procedure.repeatProbability && ++repeats < procedure.harqTransmissions);
    return repeats;
  }

  /** Takes the decoded senders through HARQ, and returns how many connect. */
  private connect(decodedCount: i32): i32 {
    const procedure = this.procedure;
    const contention = this.contention;
    const occasionMs = <f64>procedure.occasionMs;
    const nowMs = this.now * occasionMs;
    let connected = 0;
    let transmissions = 0;
    for (let k = 0; k < decodedCount; k++) {
      const sender = get<i32>(contention.msg3Sender, get<i32>(contention.decoded, k));
      const up = this.repeats();
      const down = this.repeats();
      const harqMs = procedure.msg4DelayMs + up * procedure.msg3RepeatMs + down * procedure.msg4RepeatMs;
      if (max(up, down) == procedure.harqTransmissions || harqMs > procedure.contentionTimerMs) {
        set<i32>(contention.fate, sender, Fate.Error);
        continue;
      }
      const device = get<u32>(contention.senders, sender);
      const msg3Ms = get<i32>(contention.learnsMs, sender) - procedure.contentionTimerMs;
      const timeMs = nowMs + <f64>(msg3Ms + harqMs);
      this.delays.add(timeMs, timeMs - occasionMs * get<f64>(this.arrivals.occasions, device >> COUNT_BITS));
      set<i32>(contention.fate, sender, Fate.Connected);
      transmissions += device & COUNT_MASK;
      connected++;
    }
    this.sentByConnected += transmissions;
    return connected;
  }

  /** Books each failed sender's next occasion, and returns how many give up instead. */
  private backOff(count: i32): i32 {
    const procedure = this.procedure;
    const contention = this.contention;
    const calendar = this.calendar;
    const random = this.random;
    const waits = contention.learnsMs;
    const backoffMs = f32x4.splat(<f32>procedure.backoffMs);
    const occasionMs = f32x4.splat(<f32>procedure.occasionMs);
    for (let i = 0; i < count; i += LANES) {
      const readyMs = mulAdd4(random.uniform4(), backoffMs, f32x4.convert_i32x4_s(load4(waits, i)));
      store4(waits, i, i32x4.trunc_sat_f32x4_s(f32x4.ceil(f32x4.div(readyMs, occasionMs))));
    }
    const senders = contention.senders;
    const fates = contention.fate;
    const maxTransmissions = <u32>procedure.maxTransmissions;
    const lostBefore = this.lostCount;
    for (let i = 0; i < count; i++) {
      const device = get<u32>(senders, i);
      const fate = get<i32>(fates, i);
      if (fate == Fate.Connected) continue;
      if ((device & COUNT_MASK) < maxTransmissions) calendar.add(device, get<i32>(waits, i));
      else set<u32>(this.lost, this.lostCount++, (device & ~COUNT_MASK) | fate);
    }
    return this.lostCount - lostBefore;
  }
}

/** `uplink` is 0 for the procedure without a radio. */
export function createAccess(
  procedure: usize,
  arrivals: usize,
  barring: usize,
  uplink: usize,
  deadlineMs: f64,
  cutoff: f64,
): usize {
  const access = create<Access>();
  const steps = changetype<Procedure>(procedure);
  const devices = changetype<Arrivals>(arrivals).devices;
  access.procedure = steps;
  access.arrivals = changetype<Arrivals>(arrivals);
  access.barring = changetype<Barring>(barring);
  access.random = create<Stream>();
  const longestRetry = <f64>(steps.longestAttemptMs + steps.backoffMs) / steps.occasionMs;
  access.calendar = Calendar.create(devices, <i32>max(longestRetry, access.barring.longestWait) + 2);
  access.contention = Contention.create(devices, steps, changetype<Uplink | null>(uplink), access.random);
  access.delays = Delays.create(devices, deadlineMs);
  access.timeline = Timeline.create();
  access.lost = reserve(<f64>devices * sizeof<u32>());
  access.cutoff = cutoff;
  return changetype<usize>(access);
}

export function startAccess(address: usize, seed: f64, replication: u32): void {
  const access = changetype<Access>(address);
  const stream = changetype<usize>(access.random);
  const devices = access.arrivals.devices;
  seedStream(stream, seed, replication, Purpose.Arrivals);
  access.arrivals.draw(access.random);
  const uplink = access.contention.uplink;
  if (uplink) {
    seedStream(stream, seed, replication, Purpose.Places);
    uplink.restart(devices, access.random);
  }
  seedStream(stream, seed, replication, Purpose.Access);
  access.calendar.clear();
  access.barring.restart();
  access.end = devices > 0 ? get<f64>(access.arrivals.occasions, devices - 1) + access.cutoff : 0;
  access.now = access.lastUsed = access.collided = access.sent = access.sentByConnected = 0;
  access.activated = access.lostCount = 0;
}

/**
 * Runs occasions until their number and that of the devices handled reach `work`, so 1 runs one occasion.
 * Those at which nothing can happen are skipped. Returns false once the replication is over.
 */
export function advanceAccess(address: usize, work: i32): bool {
  const access = changetype<Access>(address);
  const arrivals = access.arrivals;
  while (work > 0) {
    if (access.delays.count + access.lostCount == arrivals.devices) return false;
    const next = access.barring.isAtRest()
      ? min(access.now + access.calendar.nextWait(), get<f64>(arrivals.occasions, access.activated))
      : access.now + 1;
    if (next > access.end) return false;
    access.now = next;
    work -= 1 + access.step();
  }
  return true;
}
