import { Span, allocate } from "../core";
import { Lanes } from "../math/elementary";
import { Stream } from "../random/stream";

// A device in the procedure is one u32: its index, above a byte that counts its transmissions.
export const COUNT_BITS = 8;
export const COUNT_MASK = 255;

/** How a transmission ended. A device that gives up is put down to its last one, unless it is out of coverage. */
export const enum Fate {
  Congestion,
  Error,
  Coverage,
  Connected,
}

/** The keys of the same names in src/rach/scenario.ts. Times are whole milliseconds, which are LTE subframes. */
@unmanaged
export class ProcedureSettings {
  occasionMs: i32;
  preambles: i32;
  maxTransmissions: i32;
  backoffMs: i32;
  lateCollisions: bool;
  detectionExponent: f64;
  grantsPerResponse: i32;
  responseDelayMs: i32;
  responseWindowMs: i32;
  msg3DelayMs: i32;
  repeatProbability: f64;
  harqTransmissions: i32;
  msg4DelayMs: i32;
  msg3RepeatMs: i32;
  msg4RepeatMs: i32;
  contentionTimerMs: i32;
}

/** The constants of the four-step procedure. */
@unmanaged
export class Procedure {
  /** The chance that the i-th transmission of a preamble is missed. */
  miss: Span<f32> = allocate<f32>(this.settings.maxTransmissions + 1);
  /** In a whole response window, and no more than there are preambles. */
  grants: i32 = min(
    this.settings.preambles,
    this.settings.grantsPerResponse * this.settings.responseWindowMs,
  );
  /** From the preamble: when a device without a grant learns so, and, less its subframe w, when Msg3 is sent. */
  noGrantMs: i32 = this.settings.responseDelayMs + this.settings.responseWindowMs;
  msg3Ms: i32 = this.settings.responseDelayMs + this.settings.msg3DelayMs;
  /** 1 / log₂ of the chance of a repeat. */
  repeatScale: f32 = <f32>(-Math.LN2 / abs(Math.log(this.settings.repeatProbability)));
  /** The longest time from a preamble to its outcome. */
  longestAttemptMs: i32 = this.msg3Ms + this.settings.responseWindowMs + this.settings.contentionTimerMs;

  constructor(public settings: ProcedureSettings) {
    for (let i = 1; i <= settings.maxTransmissions; i++)
      this.miss[i] = <f32>Math.exp(-settings.detectionExponent * i);
  }

  /** i32 lanes: the time from Msg3 to the end of Msg4. Where HARQ fails, it is past the contention timer. */
  @inline drawHarqMs(random: Stream): v128 {
    const up = this.drawRepeats(random);
    const down = this.drawRepeats(random);
    const repeatsMs = i32x4.add(
      i32x4.mul(up, i32x4.splat(this.settings.msg3RepeatMs)),
      i32x4.mul(down, i32x4.splat(this.settings.msg4RepeatMs)),
    );
    const failed = i32x4.eq(i32x4.max_s(up, down), i32x4.splat(this.settings.harqTransmissions));
    const harqMs = i32x4.add(repeatsMs, i32x4.splat(this.settings.msg4DelayMs));
    return v128.bitselect(i32x4.splat(i32.MAX_VALUE), harqMs, failed);
  }

  /** The repeats of a message are geometric, ⌊ln U / ln p⌋. With `harqTransmissions` of them it has failed. */
  @inline private drawRepeats(random: Stream): v128 {
    const repeats = f32x4.mul(Lanes.log2(random.uniform4()), f32x4.splat(this.repeatScale));
    return i32x4.min_s(i32x4.trunc_sat_f32x4_s(repeats), i32x4.splat(this.settings.harqTransmissions));
  }
}

export function createProcedure(settings: ProcedureSettings): Procedure {
  return new Procedure(settings);
}
