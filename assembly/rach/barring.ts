import { Span, allocate, reserve } from "../core";
import { LANES, mulAdd4 } from "../math/lanes";
import { Lanes } from "../math/elementary";
import { Stream } from "../random/stream";
import { Calendar } from "./calendar";
import { COUNT_MASK } from "./procedure";

export const enum BarringKind {
  none,
  fixed,
  ideal,
  estimated,
  custom,
}

/** Each kind reads only the settings that name it. */
@unmanaged
export class BarringSettings {
  kind: BarringKind;
  /** Fixed: the chance of passing. A barred device waits between these numbers of occasions. */
  pass: f64;
  shortestWait: f64;
  longestWait: f64;
  /** Ideal and estimated: the senders wanted at an occasion. */
  load: f64;
  /** Estimated: the factor on `pass` for each number of idle preambles. */
  corrections: Span<f64>;
  /** Estimated: the factor instead, once `overloadRun` occasions in a row have had no idle preamble. */
  overloadCut: f64;
  overloadRun: f64;
}

/** Skips are drawn this many at a time. */
const BATCH = 16;

/** Decides which ready devices may send. All kinds but the fixed one hold the rest for the next occasion. */
@unmanaged
export class Barring {
  private kind: BarringKind = this.settings.kind;
  /** The chance of passing. */
  pass: f64 = this.settings.pass;
  /** In no order. */
  private held: Span<u32>;
  heldCount: i32;
  private skips: Span<i32> = allocate<i32>(BATCH);
  private fullRun: i32;

  constructor(
    public settings: BarringSettings,
    devices: i32,
  ) {
    this.held = reserve<u32>(settings.kind == BarringKind.none ? 0 : devices);
  }

  restart(): void {
    this.heldCount = this.fullRun = 0;
    if (this.kind != BarringKind.fixed) this.pass = 1;
  }

  /** Whether an occasion at which no device becomes ready would change nothing. */
  @inline isAtRest(): bool {
    return (
      this.heldCount == 0 &&
      this.kind != BarringKind.custom &&
      (this.kind != BarringKind.estimated || this.pass == 1)
    );
  }

  /** Takes the devices that have become ready, and leaves the senders there. Returns their number. */
  admit(devices: Span<u32>, count: i32, scratch: Span<i32>, calendar: Calendar, random: Stream): i32 {
    if (this.kind == BarringKind.none) return count;
    if (this.kind == BarringKind.fixed) return this.admitFixed(devices, count, scratch, calendar, random);
    const ready = this.heldCount + count;
    if (this.kind == BarringKind.ideal) this.pass = min(1, this.settings.load / ready);
    if (this.pass == 1) {
      for (let i = 0; i < this.heldCount; i++) devices[count + i] = this.held[i];
      this.heldCount = 0;
      return ready;
    }
    for (let i = 0; i < count; i += LANES) this.held.store4(this.heldCount + i, devices.load4(i));
    const passed = this.release(devices, ready, random);
    this.heldCount = ready - passed;
    return passed;
  }

  /** Only a device that has sent nothing yet can be barred. */
  private admitFixed(
    devices: Span<u32>,
    count: i32,
    scratch: Span<i32>,
    calendar: Calendar,
    random: Stream,
  ): i32 {
    const barred = this.held;
    const draws = scratch.as<f32>();
    const pass = <f32>this.pass;
    for (let i = 0; i < count; i += LANES) draws.store4(i, random.uniform4());
    let passed = 0;
    for (let i = 0; i < count; i++) {
      const device = devices[i];
      devices[passed] = device;
      barred[i - passed] = device;
      passed += (<i32>((device & COUNT_MASK) != 0)) | (<i32>(draws[i] < pass));
    }
    const shortest = f32x4.splat(<f32>this.settings.shortestWait);
    const spread = f32x4.splat(<f32>(this.settings.longestWait - this.settings.shortestWait));
    for (let i = 0; i < count - passed; i += LANES) {
      const wait = f32x4.pmax(mulAdd4(random.uniform4(), spread, shortest), f32x4.splat(1));
      scratch.store4(i, i32x4.trunc_sat_f32x4_s(f32x4.ceil(wait)));
    }
    calendar.book(barred, scratch, count - passed);
    return passed;
  }

  /**
   * The number of barred devices between two that pass is geometric, ⌊ln U / ln(1 − pass)⌋, so the cost is one
   * draw for each that passes. The walk runs backwards, and fills each gap with a device that it has already seen.
   */
  private release(out: Span<u32>, ready: i32, random: Stream): i32 {
    const logBarred = Math.log(1 - this.pass);
    if (logBarred == 0) return 0;
    const scale = f32x4.splat(<f32>(Math.LN2 / logBarred));
    const farthest = f32x4.splat(<f32>ready);
    const held = this.held;
    const skips = this.skips;
    let position = ready;
    let passed = 0;
    while (true) {
      for (let k = 0; k < BATCH; k += LANES) {
        const skip = f32x4.pmin(f32x4.mul(scale, Lanes.log2(random.uniform4())), farthest);
        skips.store4(k, i32x4.trunc_sat_f32x4_s(skip));
      }
      for (let k = 0; k < BATCH; k++) {
        position -= skips[k] + 1;
        if (position < 0) return passed;
        out[passed++] = held[position];
        held[position] = held[ready - passed];
      }
    }
  }


  @inline observe(idlePreambles: i32): void {
    if (this.kind != BarringKind.estimated) return;
    this.fullRun = idlePreambles > 0 ? 0 : this.fullRun + 1;
    const factor =
      <f64>this.fullRun >= this.settings.overloadRun
        ? this.settings.overloadCut
        : this.settings.corrections[idlePreambles];
    this.pass = min(1, this.pass * factor);
  }
}

export function createBarring(settings: BarringSettings, devices: i32): Barring {
  return new Barring(settings, devices);
}

export function setBarringPass(barring: Barring, pass: f64): void {
  barring.pass = pass;
}
