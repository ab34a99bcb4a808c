import { Span, reserve } from "../core";
import { LANES, mulAdd4, within4 } from "../math/lanes";
import { toFront4 } from "../math/select";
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
  random: Stream;
  calendar: Calendar;
  contention: Contention;
  delays: Delays;
  timeline: Timeline = new Timeline();
  /** Scratch: one value a device. */
  draws: Span<i32> = reserve<i32>(this.arrivals.devices);

  /** The present occasion, the last that may be run, and the last at which a preamble was sent. */
  now: f64;
  end: f64;
  lastUsed: f64;
  activated: i32;
  /** The devices that gave up, with a `Fate` in place of their count. */
  lost: Span<u32> = reserve<u32>(this.arrivals.devices);
  lostCount: i32;
  collided: f64;
  sent: f64;
  sentByConnected: f64;

  /** The replication stops `cutoff` occasions after the last activation. */
  constructor(
    public procedure: Procedure,
    public arrivals: Arrivals,
    public barring: Barring,
    uplink: Uplink | null,
    deadlineMs: f64,
    public cutoff: f64,
  ) {
    const longestRetry =
      <f64>(procedure.longestAttemptMs + procedure.settings.backoffMs) / procedure.settings.occasionMs;
    this.calendar = new Calendar(arrivals.devices, <i32>max(longestRetry, barring.settings.longestWait) + 2);
    const random = new Stream();
    this.random = random;
    this.contention = new Contention(arrivals.devices, procedure, uplink, random);
    this.delays = new Delays(arrivals.devices, deadlineMs);
  }

  /** Runs one occasion, and returns the number of devices that it handled. */
  step(): i32 {
    const contention = this.contention;
    const senders = contention.senders;
    const occasions = this.arrivals.occasions;
    const now = this.now;
    const due = this.calendar.take(now, senders);
    let ready = due;
    let device = this.activated;
    while (occasions[device] <= now) senders[ready++] = device++ << COUNT_BITS;
    this.activated = device;

    const count = this.barring.admit(senders, ready, this.draws, this.calendar, this.random);
    const connected = this.connect(contention.resolve(count));
    const gaveUp = connected < count ? this.backOff(count) : 0;
    this.barring.observe(contention.idle);

    if (count > 0) this.lastUsed = now;
    this.sent += count;
    this.collided += contention.collided;
    this.timeline.add(now, ready - due, count, connected, gaveUp);
    return ready + count;
  }

  /** Takes the decoded senders through HARQ, and returns how many connect. */
  private connect(decodedCount: i32): i32 {
    const procedure = this.procedure;
    const contention = this.contention;
    const delays = this.delays;
    const harqMs = this.draws;
    for (let k = 0; k < decodedCount; k += LANES) harqMs.store4(k, procedure.drawHarqMs(this.random));
    const nowMs = this.now * procedure.settings.occasionMs;
    const timerMs = procedure.settings.contentionTimerMs;
    const connectedBefore = delays.count;
    let transmissions = 0;
    for (let k = 0; k < decodedCount; k++) {
      const sender = contention.msg3Sender[contention.decoded[k]];
      const spareMs = timerMs - harqMs[k];
      contention.fate[sender] = spareMs < 0 ? Fate.Error : Fate.Connected;
      if (spareMs < 0) continue;
      const device = contention.senders[sender];
      delays.add(device >> COUNT_BITS, nowMs + <f64>(contention.learnsMs[sender] - spareMs));
      transmissions += device & COUNT_MASK;
    }
    this.sentByConnected += transmissions;
    return delays.count - connectedBefore;
  }

  /** Books each failed sender's next occasion, and returns how many give up instead. */
  private backOff(count: i32): i32 {
    const procedure = this.procedure;
    const senders = this.contention.senders;
    const fates = this.contention.fate;
    const waits = this.contention.learnsMs;
    const random = this.random;
    const lost = this.lost.from(this.lostCount);
    const connected = i32x4.splat(Fate.Connected);
    const countMask = i32x4.splat(COUNT_MASK);
    const maxTransmissions = i32x4.splat(procedure.settings.maxTransmissions);
    const backoffMs = f32x4.splat(<f32>procedure.settings.backoffMs);
    const occasionMs = f32x4.splat(<f32>procedure.settings.occasionMs);
    let retries = 0;
    let gaveUp = 0;
    for (let i = 0; i < count; i += LANES) {
      const devices = senders.load4(i);
      const fate = fates.load4(i);
      const failed = i32x4.bitmask(v128.and(i32x4.lt_s(fate, connected), within4(i, count)));
      const spent = failed & i32x4.bitmask(i32x4.eq(v128.and(devices, countMask), maxTransmissions));
      const readyMs = mulAdd4(random.uniform4(), backoffMs, f32x4.convert_i32x4_s(waits.load4(i)));
      const wait = i32x4.trunc_sat_f32x4_s(f32x4.ceil(f32x4.div(readyMs, occasionMs)));
      senders.store4(retries, toFront4(devices, failed ^ spent));
      waits.store4(retries, toFront4(wait, failed ^ spent));
      lost.store4(gaveUp, toFront4(v128.bitselect(fate, devices, countMask), spent));
      retries += popcnt(failed ^ spent);
      gaveUp += popcnt(spent);
    }
    this.lostCount += gaveUp;
    this.calendar.book(senders, waits, retries);
    return gaveUp;
  }
}

/** `uplink` is null for the procedure without a radio. */
export function createAccess(
  procedure: Procedure,
  arrivals: Arrivals,
  barring: Barring,
  uplink: Uplink | null,
  deadlineMs: f64,
  cutoff: f64,
): Access {
  return new Access(procedure, arrivals, barring, uplink, deadlineMs, cutoff);
}

export function startAccess(access: Access, seed: f64, replication: u32): void {
  const stream = access.random;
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
  access.end = devices > 0 ? access.arrivals.occasions[devices - 1] + access.cutoff : 0;
  access.now = access.lastUsed = access.collided = access.sent = access.sentByConnected = 0;
  access.activated = access.lostCount = 0;
}

/**
 * Runs occasions until their number and that of the devices handled reach `work`, so 1 runs one occasion.
 * Those at which nothing can happen are skipped. Returns false once the replication is over.
 */
export function advanceAccess(access: Access, work: i32): bool {
  const arrivals = access.arrivals;
  while (work > 0) {
    if (access.delays.count + access.lostCount == arrivals.devices) return false;
    const next = access.barring.isAtRest()
      ? min(access.now + access.calendar.nextWait(), arrivals.occasions[access.activated])
      : access.now + 1;
    if (next > access.end) return false;
    access.now = next;
    work -= 1 + access.step();
  }
  return true;
}
