import type { Row, Totals } from "../../model/model.ts";
import type { Use } from "../scheme.ts";
import { trainingCurves } from "./curves.ts";
import type { DdqnScheme } from "./keys.ts";
import { backlogScaleOf } from "./state.ts";
import type { Prepared } from "./training.ts";

/** Null where episodes were truncated or nobody was served, as in the rows. */
function wholeDelay({
  meanDelaySlots,
  truncatedShare,
  unservedShare,
}: Totals<Prepared>["estimates"]): number | null {
  return truncatedShare.mean || unservedShare.mean === 1 ? null : meanDelaySlots.mean;
}

/** Table III's last column: the share of each other scheme's mean delay that this one saves. */
function gainsOf({ scheme, estimates, others }: Totals<Prepared>): [label: string, gain: number][] {
  const own = wholeDelay(estimates);
  return Object.entries(others).flatMap(([label, theirs]) => {
    const delay = wholeDelay(theirs);
    return label !== scheme && own !== null && delay ? [[label, 1 - own / delay]] : [];
  });
}

function intervalNote(trainings: number): string {
  if (trainings === 0) return "The policy was loaded, so the interval covers its evaluation only.";
  if (trainings === 1)
    return "One policy was trained, so the interval covers its evaluation only. Set trainings above 1 to cover training too.";
  return `The interval is across ${trainings} trained policies. The training curves are those of the first.`;
}

export function summarise(
  use: Use<DdqnScheme>,
  totals: Totals<Prepared>,
): Pick<Row, "used" | "curves" | "notes"> {
  const { prepared } = totals;
  const gains = gainsOf(totals);
  const used = Object.fromEntries(gains.map(([label, gain]) => [`gainOver.${label}`, gain]));
  const notes = [intervalNote(prepared.length)];
  if (gains.length > 0) {
    const list = gains.map(([label, gain]) => `${(100 * gain).toFixed(1)}% over ${label}`);
    notes.push(`The gain in mean delay is ${list.join(", ")}.`);
  }
  if (prepared.length === 0) return { used, notes };

  const cut =
    prepared.reduce((sum, { cutEpisodes }) => sum + cutEpisodes, 0) / (prepared.length * use.scheme.episodes);
  if (cut > 0.5 && use.scheme.discount === 1) {
    notes.push(
      `${Math.round(100 * cut)}% of training episodes were cut short, so the action values may drift. Raise episodeSlots, or lower discount.`,
    );
  }
  const [{ bestEpisode, history }] = prepared;
  if (history.loss[bestEpisode - 1] === null) {
    notes.push(
      `The policy is untrained: by episode ${bestEpisode}, whose weights were kept, the memory did not yet hold a batch of ${use.scheme.batchSize}. Raise episodes.`,
    );
  }
  return {
    used: { ...used, [`schemes.${use.label}.backlogScale`]: backlogScaleOf(use), bestEpisode },
    curves: trainingCurves(history),
    notes,
  };
}
