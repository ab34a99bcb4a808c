import { Lanes } from "../math/elementary";
import { set } from "../math/lanes";
import { allocateArray, create } from "../core/arena";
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

/** The constants of the four-step procedure. Times are whole milliseconds, which are LTE subframes. */
@unmanaged
export class Procedure {
  occasionMs: i32;
  preambles: i32;
  maxTransmissions: i32;
  backoffMs: i32;
  lateCollisions: bool;
  /** f32[maxTransmissions + 1]: the chance that the i-th transmission of a preamble is missed. */
  miss: usize;

  grantsPerResponse: i32;
  /** In a whole response window, and no more than there are preambles. */
  grants: i32;
  /** From the preamble: when a device without a grant learns so, and, less its subframe w, when Msg3 is sent. */
  noGrantMs: i32;
  msg3Ms: i32;

  /** 1 / log₂ of the chance of a repeat. */
  repeatScale: f32;
  harqTransmissions: i32;
  msg4DelayMs: i32;
  msg3RepeatMs: i32;
  msg4RepeatMs: i32;
  contentionTimerMs: i32;

  /** The longest time from a preamble to its outcome. */
  longestAttemptMs: i32;

  /** i32 lanes: the time from Msg3 to the end of Msg4. Where HARQ fails, it is past the contention timer. */
  @inline drawHarqMs(random: Stream): v128 {
    const up = this.drawRepeats(random);
    const down = this.drawRepeats(random);
    const repeatsMs = i32x4.add(
      i32x4.mul(up, i32x4.splat(this.msg3RepeatMs)),
      i32x4.mul(down, i32x4.splat(this.msg4RepeatMs)),
    );
    const failed = i32x4.eq(i32x4.max_s(up, down), i32x4.splat(this.harqTransmissions));
    const harqMs = i32x4.add(repeatsMs, i32x4.splat(this.msg4DelayMs));
    return v128.bitselect(i32x4.splat(i32.MAX_VALUE), harqMs, failed);
  }

  /** The repeats of a message are geometric, ⌊ln U / ln p⌋. With `harqTransmissions` of them it has failed. */
  @inline private drawRepeats(random: Stream): v128 {
    const repeats = f32x4.mul(Lanes.log2(random.uniform4()), f32x4.splat(this.repeatScale));
    return i32x4.min_s(i32x4.trunc_sat_f32x4_s(repeats), i32x4.splat(this.harqTransmissions));
  }
}

export function createProcedure(
  occasionMs: i32,
  preambles: i32,
  maxTransmissions: i32,
  backoffMs: i32,
  lateCollisions: bool,
  detectionExponent: f64,
  grantsPerResponse: i32,
  responseDelayMs: i32,
  responseWindowMs: i32,
  msg3DelayMs: i32,
  repeatProbability: f64,
  harqTransmissions: i32,
  msg4DelayMs: i32,
  msg3RepeatMs: i32,
  msg4RepeatMs: i32,
  contentionTimerMs: i32,
): usize {
  const procedure = create<Procedure>();
  procedure.occasionMs = occasionMs;
  procedure.preambles = preambles;
  procedure.maxTransmissions = maxTransmissions;
  procedure.backoffMs = backoffMs;
  procedure.lateCollisions = lateCollisions;
  procedure.miss = allocateArray<f32>(maxTransmissions + 1);
  for (let i = 1; i <= maxTransmissions; i++) {
    set<f32>(procedure.miss, i, <f32>Math.exp(-detectionExponent * i));
  }
  procedure.grantsPerResponse = grantsPerResponse;
  procedure.grants = min(preambles, grantsPerResponse * responseWindowMs);
  procedure.noGrantMs = responseDelayMs + responseWindowMs;
  procedure.msg3Ms = responseDelayMs + msg3DelayMs;
  procedure.repeatScale = <f32>(-Math.LN2 / abs(Math.log(repeatProbability)));
  procedure.harqTransmissions = harqTransmissions;
  procedure.msg4DelayMs = msg4DelayMs;
  procedure.msg3RepeatMs = msg3RepeatMs;
  procedure.msg4RepeatMs = msg4RepeatMs;
  procedure.contentionTimerMs = contentionTimerMs;
  procedure.longestAttemptMs = procedure.msg3Ms + responseWindowMs + contentionTimerMs;
  return changetype<usize>(procedure);
}
