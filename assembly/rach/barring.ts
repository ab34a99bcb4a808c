import { Lanes } from "../math/elementary";
import { LANES, get, load4, mulAdd4, set, store4 } from "../math/lanes";
import { allocateArray, create, reserve } from "../core/arena";
import { Stream } from "../random/stream";
import { Calendar } from "./calendar";
import { COUNT_MASK } from "./procedure";

/** In the order of `BARRING_KINDS` in src/rach/cell.ts. */
const enum Kind {
  None,
  Fixed,
  Ideal,
  Estimated,
  Custom,
}

/** Skips are drawn this many at a time. */
const BATCH = 16;

/** Decides which ready devices may send. All kinds but the fixed one hold the rest for the next occasion. */
@unmanaged
export class Barring {
  kind: Kind;
  /** The chance of passing. */
  pass: f64;
  /** u32[heldCount], in no order. */
  held: usize;
  heldCount: i32;
  skips: usize;

  /** Fixed: a barred device waits between these numbers of occasions. */
  shortestWait: f64;
  longestWait: f64;

  /** Ideal and estimated: the senders wanted at an occasion. */
  load: f64;
  /** Estimated: f64[preambles + 1], the factor on `pass` for each number of idle preambles. */
  corrections: usize;
  /** Estimated: the factor instead, once `overloadRun` occasions in a row have had no idle preamble. */
  overloadCut: f64;
  overloadRun: f64;
  fullRun: i32;

  restart(): void {
    this.heldCount = this.fullRun = 0;
    if (this.kind != Kind.Fixed) this.pass = 1;
  }

  /** Whether an occasion at which no device becomes ready would change nothing. */
  @inline isAtRest(): bool {
    return this.heldCount == 0 && this.kind != Kind.Custom && (this.kind != Kind.Estimated || this.pass == 1);
  }

  /** Takes the devices that have become ready, in u32[count], and leaves the senders there. Returns their number. */
  admit(devices: usize, count: i32, scratch: usize, calendar: Calendar, random: Stream): i32 {
    if (this.kind == Kind.None) return count;
    if (this.kind == Kind.Fixed) return this.admitFixed(devices, count, scratch, calendar, random);
    const ready = this.heldCount + count;
    if (this.kind == Kind.Ideal) this.pass = min(1, this.load / ready);
    if (this.pass == 1) {
      for (let i = 0; i < this.heldCount; i++) set<u32>(devices, count + i, get<u32>(this.held, i));
      this.heldCount = 0;
      return ready;
    }
    for (let i = 0; i < count; i += LANES) store4(this.held, this.heldCount + i, load4(devices, i));
    const passed = this.release(devices, ready, random);
    this.heldCount = ready - passed;
    return passed;
  }

  /** Only a device that has sent nothing yet can be barred. */
  private admitFixed(devices: usize, count: i32, draws: usize, calendar: Calendar, random: Stream): i32 {
    const barred = this.held;
    const pass = <f32>this.pass;
    for (let i = 0; i < count; i += LANES) store4(draws, i, random.uniform4());
    let passed = 0;
    for (let i = 0; i < count; i++) {
      const device = get<u32>(devices, i);
      set<u32>(devices, passed, device);
      set<u32>(barred, i - passed, device);
      passed += (<i32>((device & COUNT_MASK) != 0)) | (<i32>(get<f32>(draws, i) < pass));
    }
    const shortest = f32x4.splat(<f32>this.shortestWait);
    const spread = f32x4.splat(<f32>(this.longestWait - this.shortestWait));
    for (let i = 0; i < count - passed; i += LANES) {
      const wait = f32x4.pmax(mulAdd4(random.uniform4(), spread, shortest), f32x4.splat(1));
      store4(draws, i, i32x4.trunc_sat_f32x4_s(f32x4.ceil(wait)));
    }
    calendar.book(barred, draws, count - passed);
    return passed;
  }

  /**
   * The number of barred devices between two that pass is geometric, ⌊ln U / ln(1 − pass)⌋, so the cost is one
   * draw for each that passes. The walk runs backwards, and fills each gap with a device that it has already seen.
   */
  private release(out: usize, ready: i32, random: Stream): i32 {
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
        store4(skips, k, i32x4.trunc_sat_f32x4_s(skip));
      }
      for (let k = 0; k < BATCH; k++) {
        position -= get<i32>(skips, k) + 1;
        if (position < 0) return passed;
        set<u32>(out, passed++, get<u32>(held, position));
        set<u32>(held, position, get<u32>(held, ready - passed));
      }
    }
  }


  @inline observe(idlePreambles: i32): void {
    if (this.kind != Kind.Estimated) return;
    this.fullRun = idlePreambles > 0 ? 0 : this.fullRun + 1;
    const factor =
      <f64>this.fullRun >= this.overloadRun ? this.overloadCut : get<f64>(this.corrections, idlePreambles);
    this.pass = min(1, this.pass * factor);
  }
}

/** Each kind reads only the settings that its fields name. */
export function createBarring(
  kind: i32,
  devices: i32,
  pass: f64,
  shortestWait: f64,
  longestWait: f64,
  load: f64,
  corrections: usize,
  overloadCut: f64,
  overloadRun: f64,
): usize {
  const barring = create<Barring>();
  barring.kind = kind;
  barring.pass = pass;
  if (kind != Kind.None) barring.held = reserve(<f64>devices * sizeof<u32>());
  barring.skips = allocateArray<i32>(BATCH);
  barring.shortestWait = shortestWait;
  barring.longestWait = longestWait;
  barring.load = load;
  barring.corrections = corrections;
  barring.overloadCut = overloadCut;
  barring.overloadRun = overloadRun;
  return changetype<usize>(barring);
}

export function setBarringPass(barring: usize, pass: f64): void {
  changetype<Barring>(barring).pass = pass;
}
