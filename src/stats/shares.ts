// The interval of a share of trials, such as the devices that connect. Student's interval cannot see an event that
// has not happened yet: where no device failed, it has no width. Wilson's interval knows how many trials there were.
import type { Estimate } from "./moments.ts";
import { t975 } from "./student.ts";

/** With about this many events or fewer, the replications may agree by luck, and are not trusted to show the spread. */
const FEW_EVENTS = 10;

/**
 * Widens `student`, the t interval of a share over `replications` that had `trials` in all.
 *
 * Devices of one replication fail together, so they are worth fewer independent trials: as many as would give the
 * spread that was seen (Kish's effective sample size). With many events, the result is Student's interval again.
 */
export function shareEstimate(student: Estimate, replications: number, trials: number): Estimate {
  const { mean, high } = student;
  if (mean === null || high === null) return student;
  const t = t975(replications - 1);
  const standardError = (high - mean) / t;
  const events = trials * mean * (1 - mean);
  const clustering = events > 0 ? (standardError * trials * standardError * trials) / events : 0;
  const effectiveTrials = trials / Math.max(clustering, FEW_EVENTS / (FEW_EVENTS + events));

  // Wilson's score interval, with half a trial on each side for the steps between whole counts.
  const k = (t * t) / effectiveTrials;
  const end = (side: -1 | 1): number => {
    const share = mean + side / (2 * effectiveTrials);
    if (share <= 0 || share >= 1) return (1 + side) / 2;
    return (share + k / 2 + side * Math.sqrt(k * share * (1 - share) + (k * k) / 4)) / (1 + k);
  };
  return { mean, low: end(-1), high: end(1) };
}

/** A share's estimate, before and after `shareEstimate`. */
export interface Share {
  student: Estimate;
  wilson: Estimate;
}

/**
 * Widens `paired`, the t interval of a minus b, as the two shares' own intervals were widened (Newcombe's method).
 * The three t intervals show how closely the shares move together.
 */
export function shareDifference(paired: Estimate, a: Share, b: Share): Estimate {
  const { mean } = paired;
  if (mean === null || paired.high === null) return paired;
  const below = ({ mean, low }: Estimate): number => mean! - low!;
  const above = ({ mean, high }: Estimate): number => high! - mean!;
  const [halfA, halfB, half] = [a.student, b.student, paired].map(above);
  const covariance = (halfA * halfA + halfB * halfB - half * half) / 2;
  const correlation = halfA * halfB > 0 ? Math.max(-1, Math.min(1, covariance / (halfA * halfB))) : 0;
  const reach = (x: number, y: number): number =>
    Math.sqrt(Math.max(0, x * x + y * y - 2 * correlation * x * y));
  return {
    mean,
    low: mean - reach(below(a.wilson), above(b.wilson)),
    high: mean + reach(above(a.wilson), below(b.wilson)),
  };
}
