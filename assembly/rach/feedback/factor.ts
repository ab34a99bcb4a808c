import { Broadcast } from "../settings";
import { Backlog } from "./backlog";
import { Forecast } from "./forecast";
import { FeedbackSettings } from "./settings";

/**
 * Picks LTE's barring factor and time. The demand of a period is the devices that meet the factor in it: new arrivals,
 * and those that earlier barring or a failed attempt brings back.
 */
@unmanaged
export class FactorRule {
  /** The new arrivals in a period, and their growth from one to the next. */
  private arrivals: f64;
  private trend: f64;
  /** The devices in a period that barring does not apply to. */
  private exempt: f64;
  /** The barring of the period that has just ended. */
  private factor: f64;
  private timeMs: f64;

  constructor(
    private settings: FeedbackSettings,
    private backlog: Backlog,
    private returns: Forecast,
  ) {}

  restart(factor: f64, timeMs: f64): void {
    this.arrivals = this.trend = this.exempt = 0;
    this.factor = factor;
    this.timeMs = timeMs;
  }

  private demandAhead(periods: i32): f64 {
    return this.returns.ahead(periods) + max(0, this.arrivals + periods * this.trend);
  }

  /**
   * The admitted were the factor times the demand, plus the exempt. As in a Kalman filter, the surprise in that count is
   * shared between the two, and the smaller the factor, the less it says of the demand.
   */
  private learn(): void {
    const settings = this.settings;
    const factor = this.factor;
    const returned = this.returns.ahead(0);
    const arrivals = this.arrivals + this.trend;
    const expected = max(0, returned + arrivals);
    const exemptWeight = settings.exemptFactor * settings.exemptFactor;
    const surprise =
      (this.backlog.admitted - factor * expected - this.exempt) / (factor * factor + exemptWeight);
    const demand = max(0, expected + factor * surprise);
    this.exempt = max(0, this.exempt + exemptWeight * surprise);
    this.arrivals = demand - returned;
    this.trend = settings.trendKept * (this.trend + settings.trendGain * (this.arrivals - arrivals));

    const barred = demand * (1 - factor);
    if (barred < 1) return;
    // They were barred throughout the period, which widens their return by half a period.
    const periods = this.timeMs / settings.updateMs;
    const width = 2 * settings.barringSpread * periods + 0.5;
    this.returns.book(barred, 0.5 + periods - width / 2, width);
  }

  /** At a boundary, where this factor and time come into force. What is chosen holds in the period after theirs. */
  choose(factor: f64, timeMs: f64, wanted: Broadcast): void {
    const settings = this.settings;
    const backlog = this.backlog;
    const aims = backlog.aims;
    this.learn();
    this.factor = factor;
    this.timeMs = timeMs;

    const capacity = max((aims.capacity * settings.updateMs) / aims.occasionMs, backlog.served);
    const backlogThen = max(0, backlog.size + factor * this.demandAhead(1) + this.exempt - capacity);
    const room = aims.mostBacklog - backlogThen + capacity - this.exempt;
    const demand = this.demandAhead(2);
    // Behind a factor of 0, nothing could be learnt of the demand.
    const factors = settings.factors;
    let k = settings.factorCount - 1;
    while (k > 1 && ((factors[k - 1] + factors[k]) / 2) * demand > room) k--;
    wanted.factor = factors[k];

    // A longer time lets the factors hold back more devices, and delays nobody while the queue is far longer still.
    const longestMs = (settings.barringTimeShare * this.returns.total * settings.updateMs) / capacity;
    // With a short one, barred devices would be back before the factor could answer them.
    const shortestMs = settings.leastBarringPeriods * settings.updateMs;
    const timesMs = settings.barringTimesMs;
    let t = 0;
    while (t + 1 < settings.barringTimeCount && (timesMs[t] < shortestMs || timesMs[t + 1] <= longestMs)) t++;
    wanted.timeMs = <f32>timesMs[t];
  }
}
