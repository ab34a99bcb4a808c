import { Span, reserve } from "../core";
import { Lanes } from "../math/elementary";
import { LANES } from "../math/lanes";
import { Stream } from "../random/stream";
import { GateKind, GateSettings } from "./settings";

/** Skips are drawn this many at a time. */
const BATCH = 16;

/**
 * Barring that no standard can signal: at every occasion, each ready device passes with a chance that may have just
 * changed. The gate holds the rest for the next occasion.
 */
@unmanaged
export class Gate {
  pass: f64 = 1;
  /** Tickets, in no order. */
  held: Span<u32> = reserve<u32>(this.room);
  heldCount: i32;
  /** Ideal: how many of the ready devices are in coverage. */
  readyInCoverage: i32;
  /** Custom: the rule would answer more silence as it has just done. */
  ruleAtRest: bool;
  private skips: Span<i32> = reserve<i32>(BATCH);
  /** Estimated: the occasions in a row that have had no idle preamble. */
  private fullRun: i32;

  constructor(
    public settings: GateSettings,
    private room: i32,
  ) {}

  restart(): void {
    this.heldCount = this.readyInCoverage = this.fullRun = 0;
    this.pass = 1;
    this.ruleAtRest = false;
  }

  /** Whether an occasion at which no device becomes ready would change nothing. */
  isAtRest(): bool {
    const kind = this.settings.kind;
    if (this.heldCount > 0) return false;
    return kind == GateKind.custom ? this.ruleAtRest : kind == GateKind.ideal || this.pass == 1;
  }

  /** Takes the `count` tickets that have become ready, and leaves those that pass in their place. Returns their number. */
  admit(tickets: Span<u32>, count: i32, random: Stream): i32 {
    const ready = this.heldCount + count;
    if (this.settings.kind == GateKind.ideal) this.pass = min(1, this.settings.load / this.readyInCoverage);
    if (this.pass == 1) {
      for (let i = 0; i < this.heldCount; i++) tickets[count + i] = this.held[i];
      this.heldCount = 0;
      return ready;
    }
    for (let i = 0; i < count; i += LANES) this.held.store4(this.heldCount + i, tickets.load4(i));
    const passed = this.release(tickets, ready, random);
    this.heldCount = ready - passed;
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

  observe(idlePreambles: i32): void {
    const settings = this.settings;
    if (settings.kind != GateKind.estimated) return;
    this.fullRun = idlePreambles > 0 ? 0 : this.fullRun + 1;
    const factor =
      <f64>this.fullRun >= settings.overloadRun ? settings.overloadCut : settings.corrections[idlePreambles];
    this.pass = min(1, this.pass * factor);
  }
}
