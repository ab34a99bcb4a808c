import { Span, allocate } from "../../core";
import { Seen } from "../sensor";
import { Forecast } from "./forecast";
import { FeedbackSettings, LevelAims } from "./settings";

/** The backlog is told apart by age in about this many cohorts over t300. */
const COHORTS = 16;
/** The share of Msg3s that are decoded is judged from about the last this many for each preamble. */
const MSG3_MEMORY = 16;

/** Follows the devices of one level that are within an attempt, and picks the backoff that brings them back at the wanted load. */
@unmanaged
export class Backlog {
  /** Those who have failed, by the occasion at which their backoff will bring them back. */
  private retries: Forecast = new Forecast(
    (this.aims.failsAfterMs + this.settings.backoffsMs[this.settings.backoffCount - 1]) /
      this.aims.occasionMs,
  );
  private occasionsPerMs: f64 = 1 / this.aims.occasionMs;
  private backoff: i32;
  /** The recent mean of the senders that were not expected back, and so were starting an attempt. */
  private freshRate: f64;
  /** The Msg3s that were decoded, and those that should have been. Beams make the first greater. */
  private decoded: f64;
  private predicted: f64;

  /** The backlog by the age of its attempts, youngest first, and what has joined it since the last cohort was formed. */
  private cohortOccasions: f64 = max(1, nearest(this.settings.t300Ms / COHORTS / this.aims.occasionMs));
  private cohortCount: i32 = isFinite(this.settings.t300Ms)
    ? max(1, <i32>nearest(this.settings.t300Ms / this.cohortOccasions / this.aims.occasionMs))
    : 0;
  private cohorts: Span<f64> = allocate<f64>(this.cohortCount + 1);
  private joined: f64;
  private joiningOccasions: f64;

  /** Since `startPeriod`: the devices that began an attempt, those that connected, and those whose t300 ran out. */
  admitted: f64;
  served: f64;
  expired: f64;
  /** The devices of a class that is let in at the next occasion. */
  released: f64;

  constructor(
    private settings: FeedbackSettings,
    public aims: LevelAims,
  ) {}


  @inline get size(): f64 {
    return this.retries.total;
  }


  @inline get backoffMs(): i32 {
    return this.settings.backoffsMs[this.backoff];
  }

  restart(): void {
    this.retries.clear();
    this.cohorts.clear(this.cohortCount);
    this.backoff = this.aims.leastBackoff;
    this.freshRate = this.joined = this.joiningOccasions = this.released = 0;
    this.decoded = this.predicted = this.aims.preambles;
    this.startPeriod();
  }

  /** Whether the period that has just ended left so much room that the next needs no control. */
  isQuiet(): bool {
    const aims = this.aims;
    const little = this.settings.restBelow * aims.capacity;
    return this.admitted < little * this.settings.updateMs * this.occasionsPerMs && this.size < little;
  }


  @inline startPeriod(): void {
    this.admitted = this.served = this.expired = 0;
  }

  /** Takes in what was `Seen` since the last look. Anybody who was heard was at the last occasion. */
  @inline look(seen: Span<f64>): void {
    const occasions = seen[Seen.occasions];
    const heard = <i32>(occasions * this.aims.preambles - seen[Seen.idle]);
    this.served += seen[Seen.msg3Decoded];
    this.decoded += seen[Seen.msg3Decoded];
    if (occasions == 0) return;
    let left = occasions;
    do {
      if (left > 1 && this.retries.steps == 0) {
        // Nobody is expected, so the silent occasions can be passed over.
        this.freshRate *= max(0, 1 - this.settings.smoothing * (left - 1));
        this.released = 0;
        left = 1;
      }
      this.follow(left == 1 ? heard : 0, left == 1 ? seen[Seen.granted] : 0);
    } while (--left > 0);
  }


  @inline private follow(heard: i32, granted: f64): void {
    const aims = this.aims;
    const retries = this.retries;
    const due = retries.advance();
    let senders = aims.senders[heard];
    // With no idle preamble, the count is only the least that there can have been.
    if (heard == aims.preambles) {
      const expected = due + max(this.freshRate, this.released);
      if (expected > senders) senders = expected;
    }
    const fresh = senders - due;
    if (this.released == 0) this.freshRate += this.settings.smoothing * (fresh - this.freshRate);
    this.released = 0;
    this.admitted += fresh;

    const failed = senders - this.connecting(granted * aims.decodedShare[heard]);
    if (retries.total + failed < this.settings.restBelow * aims.capacity) {
      // Too few to follow: they count as admitted when they come back.
      this.admitted -= failed;
      this.backoff = aims.leastBackoff;
      return;
    }
    if (failed > 0) this.backOff(failed, due);
    if (this.cohortCount == 0) return;
    this.joined += failed > 0 ? (fresh * failed) / senders : -due;
    if (++this.joiningOccasions == this.cohortOccasions) this.age();
  }

  /** Corrects a prediction of decoded Msg3s by how such predictions have turned out. */
  @inline private connecting(predicted: f64): f64 {
    if (this.predicted > MSG3_MEMORY * this.aims.preambles) {
      this.predicted /= 2;
      this.decoded /= 2;
    }
    const connecting = (predicted * this.decoded) / this.predicted;
    this.predicted += predicted;
    return connecting;
  }

  /**
   * A backlog Q whose mean wait is W sends Q · occasion / W at each occasion. That should fill what the fresh senders
   * leave of the load, and W is the time to fail plus half the backoff.
   */
  @inline private backOff(failed: f64, due: f64): void {
    const settings = this.settings;
    const aims = this.aims;
    const backoffsMs = settings.backoffsMs;
    const left = aims.load - this.freshRate;
    const least = settings.backlogShare * aims.load;
    const waitMs = ((this.size + failed) * aims.occasionMs) / (left > least ? left : least);
    const wantedMs = 2 * (waitMs - aims.failsAfterMs - aims.occasionMs / 2);
    let backoff = this.backoff;
    while (backoff > aims.leastBackoff && backoffsMs[backoff] > wantedMs) backoff--;
    while (backoff + 1 < settings.backoffCount && backoffsMs[backoff + 1] <= wantedMs) backoff++;
    // The long backoffs lie far apart, so rounding down alone would let the load climb well past its aim.
    const perMs = this.occasionsPerMs;
    const roundsUp =
      wantedMs * perMs > settings.roundUpOccasions &&
      due + this.freshRate > settings.roundUpAbove * aims.load;
    if (roundsUp && backoff + 1 < settings.backoffCount) backoff++;
    this.backoff = backoff;
    this.retries.book(failed, 1 + aims.failsAfterMs * perMs, backoffsMs[backoff] * perMs);
  }

  /** Forms a cohort, and drops the one whose t300 has run out. All are taken to have connected at the same rate. */
  private age(): void {
    const cohorts = this.cohorts;
    const last = this.cohortCount - 1;
    const size = this.size;
    let older: f64 = 0;
    for (let k = 0; k < last; k++) older += cohorts[k];
    const youngest = older > 0 ? max(0, min(this.joined, size)) : size;
    const left = older > 0 ? (size - youngest) / older : 0;
    for (let k = last; k > 0; k--) cohorts[k] = cohorts[k - 1] * left;
    cohorts[0] = youngest;
    this.joined = this.joiningOccasions = 0;
    if (!(cohorts[last] > 0 && size > 0)) return;
    this.expired += cohorts[last];
    this.retries.scale(1 - cohorts[last] / size);
  }
}
