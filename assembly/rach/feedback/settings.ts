// All that the feedback controller knows beforehand. src/rach/control/feedback.ts works it out, and explains its keys.
import { Span } from "../../core";

/** One coverage level. */
@unmanaged
export class LevelAims {
  preambles: i32;
  occasionMs: f64;
  /** From an occasion until its failed senders start their backoff. */
  failsAfterMs: f64;
  /** At each occasion: the senders wanted, and the devices that then connect. */
  load: f64;
  capacity: f64;
  /** An index into `backoffsMs`. */
  leastBackoff: i32;
  /** The backlog that backoff alone can hold. Barring keeps out the rest. */
  mostBacklog: f64;
  /** By the number of preambles heard: the likely senders, and the share of the grants whose Msg3 will be decoded. */
  senders: Span<f64>;
  decodedShare: Span<f64>;
}


@unmanaged
export class FeedbackSettings {
  levels: Span<LevelAims>;
  levelCount: i32;
  updateMs: f64;
  /** Each is infinite where the cell has no such timer. */
  t300Ms: f64;
  retryAfterMs: f64;
  /** The values that can be signalled, rising. A cell that bars by classes has only one factor. */
  backoffsMs: Span<i32>;
  backoffCount: i32;
  factors: Span<f64>;
  factorCount: i32;
  barringTimesMs: Span<f64>;
  barringTimeCount: i32;
  /** The wait of a barred device is uniform within this share of its mean. */
  barringSpread: f64;

  smoothing: f64;
  backlogShare: f64;
  roundUpAbove: f64;
  roundUpOccasions: f64;
  trendGain: f64;
  /** The share of the trend that lasts from one period to the next. */
  trendKept: f64;
  exemptFactor: f64;
  barringTimeShare: f64;
  leastBarringPeriods: f64;
  openBelow: f64;
  closeAbove: f64;
  restBelow: f64;
}
