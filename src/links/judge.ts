import { type Scored, pooledRoc } from "../stats/roc.ts";

/** Scores and decisions against the truth. Rates run over all links of detected devices (eqs. 2-3). */
export interface Accuracy {
  /** Strong links missed with the score threshold that gives exactly `atFalseAlarm`. */
  missRate: number | null;
  atFalseAlarm: number;
  /** Over the inferred links. */
  auc: number | null;
  /** Of the decisions that were written. */
  decisions: { missRate: number | null; falseAlarm: number | null };
  /** Why a value is null. */
  notes: string[];
}

export interface Judged extends Scored {
  strong: Uint8Array;
}

const orNull = (value: number): number | null => (Number.isFinite(value) ? value : null);

/** The miss and false-alarm rates of the decisions. One that is undefined is NaN. */
export function decisionRates(frames: readonly Judged[]): { missRate: number; falseAlarm: number } {
  let [hits, falseAlarms, positives, negatives] = [0, 0, 0, 0];
  for (const { labels, strong } of frames) {
    hits += labels.sureHits;
    falseAlarms += labels.sureFalseAlarms;
    positives += labels.positives;
    negatives += labels.negatives;
    for (let k = 0; k < strong.length; k++) {
      hits += strong[k] & labels.positive[k];
      falseAlarms += strong[k] & ~labels.positive[k];
    }
  }
  return { missRate: 1 - hits / positives, falseAlarm: falseAlarms / negatives };
}

export function judge(frames: readonly Judged[], atFalseAlarm: number): Accuracy {
  const roc = pooledRoc(frames);
  const [missRate, auc] = [orNull(roc.missRate(atFalseAlarm)), orNull(roc.auc)];
  const notes: string[] = [];
  if (roc.positives === 0 || roc.negatives === 0) {
    notes.push(`Some rates are undefined: no link is truly ${roc.positives === 0 ? "strong" : "weak"}.`);
  } else if (missRate === null) {
    const why =
      atFalseAlarm > roc.mostFalseAlarm
        ? `accepting every inferred link gives only ${roc.mostFalseAlarm.toPrecision(3)}`
        : "more of the measured links than that are missing from the truth";
    notes.push(`There is no miss rate at a false-alarm rate of ${atFalseAlarm}: ${why}.`);
  }
  if (auc === null) notes.push("There is no AUC: it needs both strong and weak links among those inferred.");
  const rates = decisionRates(frames);
  const decisions = { missRate: orNull(rates.missRate), falseAlarm: orNull(rates.falseAlarm) };
  return { missRate, atFalseAlarm, auc, decisions, notes };
}
