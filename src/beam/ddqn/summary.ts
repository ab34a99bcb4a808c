import type { Row, Totals } from "../../model/model.ts";
import type { Use } from "../scheme.ts";
import { trainingCurves } from "./curves.ts";
import type { DdqnScheme } from "./keys.ts";
import { backlogScaleOf } from "./state.ts";
import type { Prepared } from "./training.ts";

/** Table III's last column: the share of each other scheme's mean delay that this one saves. */
function gainsOf(label: string, { estimates, others }: Totals<Prepared>): Record<string, number> {
  const own = estimates.meanDelaySlots.mean;
  return Object.fromEntries(
    Object.entries(others).flatMap(
      ([
        other,
        {
          meanDelaySlots: { mean },
        },
      ]) => (other !== label && own !== null && mean ? [[`gainOver.${other}`, 1 - own / mean]] : []),
    ),
  );
}

export function summarise(
  use: Use<DdqnScheme>,
  totals: Totals<Prepared>,
): Pick<Row, "used" | "curves" | "notes"> {
  const { label, scheme } = use;
  const { prepared } = totals;
  const gains = gainsOf(label, totals);
  if (scheme.policy)
    return { used: gains, notes: ["The policy was loaded, so the interval covers its evaluation only."] };

  const notes = [
    prepared.length === 1
      ? "One policy was trained, so the interval covers its evaluation only. Set trainings above 1 to cover training too."
      : `The interval is across ${prepared.length} trained policies. The training curves are those of the first.`,
  ];
  const cut =
    prepared.reduce((sum, { cutEpisodes }) => sum + cutEpisodes, 0) / prepared.length / scheme.episodes;
  if (cut > 0.5) {
    notes.push(
      `${Math.round(100 * cut)}% of training episodes were cut short, so the action values may drift. Raise episodeSlots, or lower discount.`,
    );
  }
  const used = {
    [`schemes.${label}.backlogScale`]: backlogScaleOf(use),
    bestEpisode: prepared[0].bestEpisode,
    ...gains,
  };
  return { used, curves: trainingCurves(prepared[0].history), notes };
}
