// Joins the feedback controller to a cell. Both are in the module, since a call from outside costs as much as an occasion.
import { Clock, Stop, setBackoff, wantBarring } from "../clock";
import { Feedback } from "./controller";
import { FeedbackSettings } from "./settings";

/** The controller's looks in one call. */
const LOOKS = 1000;

export function createFeedback(settings: FeedbackSettings): Feedback {
  return new Feedback(settings);
}

/** The clock must just have been restarted. */
export function restartFeedback(feedback: Feedback, clock: Clock): void {
  const settings = feedback.settings;
  feedback.restart(clock.view);
  for (let level = 0; level < settings.levelCount; level++)
    clock.wakingPreambles[level] = max(1, <i32>ceil(settings.restBelow * settings.levels[level].capacity));
}

/** As `advanceClock`, for a clock that stops when somebody is heard. It returns only for `Stop.work`, or at the end. */
export function advanceFeedback(feedback: Feedback, clock: Clock, work: i32): Stop {
  const view = clock.view;
  for (let look = 0; look < LOOKS; look++) {
    const stop = clock.advance(work, feedback.resting);
    if (stop != Stop.occasion && stop != Stop.boundary) return stop;
    feedback.look(view);
    for (let level = 0; level < feedback.settings.levelCount; level++)
      setBackoff(clock, level, feedback.backlogs[level].backoffMs);
    if (stop == Stop.occasion) continue;
    const wanted = feedback.wanted;
    wantBarring(clock, wanted.factor, wanted.timeMs, wanted.barredClasses, false);
  }
  return Stop.work;
}
