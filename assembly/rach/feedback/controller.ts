import { Span, reserve } from "../../core";
import { Observed } from "../clock";
import { Seen } from "../sensor";
import { Broadcast } from "../settings";
import { Backlog } from "./backlog";
import { ClassRule } from "./classes";
import { FactorRule } from "./factor";
import { Forecast } from "./forecast";
import { FeedbackSettings } from "./settings";

function createBacklogs(settings: FeedbackSettings): Span<Backlog> {
  const backlogs = reserve<Backlog>(settings.levelCount);
  for (let level = 0; level < settings.levelCount; level++)
    backlogs[level] = new Backlog(settings, settings.levels[level]);
  return backlogs;
}

function longestReturnMs(settings: FeedbackSettings): f64 {
  const barredMs = settings.barringTimesMs[settings.barringTimeCount - 1] * (1 + settings.barringSpread);
  return max(barredMs, isFinite(settings.retryAfterMs) ? settings.retryAfterMs : 0);
}

/** The feedback controller. It is shown what is `Observed`, and has no other way to the cell. */
@unmanaged
export class Feedback {
  backlogs: Span<Backlog> = createBacklogs(this.settings);
  /** By period of the broadcast: the devices that will come back to meet the barring. */
  private returns: Forecast = new Forecast(longestReturnMs(this.settings) / this.settings.updateMs + 2);
  private factorRule: FactorRule = new FactorRule(this.settings, this.backlogs[0], this.returns);
  private classRule: ClassRule = new ClassRule(this.settings, this.backlogs, this.returns);
  wanted: Broadcast = new Broadcast();
  /** The cell is quiet and bars nobody, so it needs no look until an occasion is busy. */
  resting: bool;

  constructor(public settings: FeedbackSettings) {}

  restart(view: Span<f64>): void {
    for (let level = 0; level < this.settings.levelCount; level++) this.backlogs[level].restart();
    this.returns.clear();
    this.factorRule.restart(view[Observed.barringFactor], 1000 * view[Observed.barringTimeS]);
    this.classRule.restart();
    this.wanted.barredClasses = 0;
    this.resting = false;
  }

  /** Brings each level's backoff up to date and, at a boundary, `wanted`. */
  @inline look(view: Span<f64>): void {
    for (let level = 0; level < this.settings.levelCount; level++)
      this.backlogs[level].look(view.from(Observed.levels + level * Seen.count));
    this.resting = false;
    if (view[Observed.atBoundary]) this.chooseBarring(view);
  }

  private chooseBarring(view: Span<f64>): void {
    const settings = this.settings;
    const wanted = this.wanted;
    const factor = view[Observed.barringFactor];
    this.returns.advance();
    this.expectRetries();
    wanted.factor = 1;
    wanted.timeMs = <f32>settings.barringTimesMs[0];
    if (settings.factorCount > 1) this.factorRule.choose(factor, 1000 * view[Observed.barringTimeS], wanted);
    else this.classRule.choose(wanted);

    const isOpen =
      factor == 1 && wanted.factor == 1 && view[Observed.barredClasses] + wanted.barredClasses == 0;
    let resting = isOpen && this.returns.steps == 0;
    for (let level = 0; level < settings.levelCount; level++) {
      resting = resting && this.backlogs[level].isQuiet();
      this.backlogs[level].startPeriod();
    }
    if (resting) this.factorRule.restart(1, wanted.timeMs);
    this.resting = resting;
  }

  /** Attempts have ended where t300 has run out, and where fewer senders came than were expected back. */
  private expectRetries(): void {
    const settings = this.settings;
    let ended: f64 = 0;
    for (let level = 0; level < settings.levelCount; level++)
      ended += this.backlogs[level].expired + max(0, -this.backlogs[level].admitted);
    if (ended < 1 || !isFinite(settings.retryAfterMs)) return;
    // They ended in the last period or the one before it.
    this.returns.book(ended, settings.retryAfterMs / settings.updateMs - 0.5, 2);
  }
}
