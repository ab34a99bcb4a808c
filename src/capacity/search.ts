// The search for one scheme. It runs nothing itself: it asks for rows, so that schemes can share runs.
import type { Row } from "../model/model.ts";
import { type Range, between, scanValues } from "./range.ts";
import { type Budget, moreReplications } from "./replications.ts";
import { type Requirement, type Verdict, judge, shortfall } from "../study/require.ts";

export interface Probe {
  value: number;
  replications: number;
}

export interface Trial extends Probe {
  row: Row;
  verdict: Verdict;
}

export interface Question {
  requirements: Requirement[];
  range: Range;
  smallest: boolean;
  replications: Budget<number>;
}

export interface Answer {
  status: "found" | "none" | "all";
  /** The value found or, where there is none, the one that came nearest. */
  trial: Trial;
  /** A value beyond it that could not be told from the bound, and one short of it that does not qualify. */
  unsure?: Trial;
  hole?: Trial;
}

export type Search<T> = Generator<Probe, T, Row>;

/** A first look takes this share of the replications. It can only reject, and only by twice its interval. */
const GLANCE_SHARE = 1 / 16;
const LEAST_GLANCE = 4;
const GLANCE_DOUBT = 2;
/** Most values of the scan fail by far, and cost the most. This many replications show that, by this many intervals. */
const PEEK = 2;
const PEEK_DOUBT = 4;

/** A first look at a value. */
function* glanceAt(value: number, { requirements, replications: { usual } }: Question): Search<Trial> {
  const replications = Math.min(usual, Math.max(LEAST_GLANCE, Math.ceil(GLANCE_SHARE * usual)));
  const row = yield { value, replications };
  return {
    value,
    replications,
    row,
    verdict: judge(requirements, row, replications < usual ? GLANCE_DOUBT : 1),
  };
}

/** Adds replications until the intervals are clear of the bounds, or no more are worth it. */
function* examine(value: number, question: Question): Search<Trial> {
  let trial = yield* glanceAt(value, question);
  while (trial.verdict !== "fails") {
    if (trial.verdict !== "close" && trial.replications >= question.replications.usual) break;
    const replications = moreReplications(trial, question.requirements, question.replications);
    if (replications <= trial.replications) break;
    const row = yield { value, replications };
    trial = { value, replications, row, verdict: judge(question.requirements, row) };
  }
  return trial;
}

/** As `examine`, after a peek that can only reject. Replications that agree exactly say nothing of the spread. */
function* screen(value: number, question: Question): Search<Trial> {
  const row = yield { value, replications: PEEK };
  const spread = question.requirements.filter(
    ({ metric }) => row.metrics[metric]?.low !== row.metrics[metric]?.high,
  );
  if (judge(spread, row, PEEK_DOUBT) === "fails") return { value, replications: PEEK, row, verdict: "fails" };
  return yield* examine(value, question);
}

/** A trial that was cut short, with the usual replications, so that its metrics are fit to print. */
function* inFull(trial: Trial, { replications: { usual } }: Question): Search<Trial> {
  return { ...trial, replications: usual, row: yield { value: trial.value, replications: usual } };
}

/** Scans from the far end of the range to the first value that qualifies, and bisects the step beyond it. */
export function* search(question: Question): Search<Answer> {
  const { range, requirements, smallest, replications } = question;
  const values = smallest ? scanValues(range) : scanValues(range).toReversed();
  const rejected: Trial[] = [];
  let best: Trial | undefined;
  while (!best && values.length > 0) {
    const trial = yield* screen(values.shift()!, question);
    if (trial.verdict === "meets") best = trial;
    else rejected.push(trial);
  }
  if (!best) {
    const nearer = (a: Trial, b: Trial): Trial =>
      shortfall(requirements, a.row) < shortfall(requirements, b.row) ? a : b;
    const unsure = rejected.find(({ verdict }) => verdict === "close");
    const nearest = unsure ?? rejected.reduce(nearer);
    const trial = nearest.replications < replications.usual ? yield* inFull(nearest, question) : nearest;
    return { status: "none", trial, unsure };
  }

  let beyond = rejected.at(-1)?.value ?? best.value;
  const firstGap = Math.abs(beyond - best.value);
  for (let value; (value = between(best.value, beyond, range, firstGap)) !== undefined;) {
    const trial: Trial = yield* examine(value, question);
    if (trial.verdict === "meets") best = trial;
    else beyond = rejected[rejected.push(trial) - 1].value;
  }

  // Metrics need not be monotone, so a glance at the rest looks for values that clearly fail.
  let hole: Trial | undefined;
  for (const value of values) {
    const trial = yield* glanceAt(value, question);
    if (trial.verdict !== "fails") continue;
    hole = trial;
    break;
  }
  const unsure = rejected.find(({ verdict }) => verdict === "close");
  return { status: rejected.length === 0 && !hole ? "all" : "found", trial: best, unsure, hole };
}

/** Runs the searches of several schemes in step. Those that ask for the same thing share one run. */
export async function searchTogether(
  labels: string[],
  questionFor: (label: string) => Question,
  runAt: (probe: Probe, labels: string[]) => Promise<Row[]>,
  onRound: (round: number) => void,
): Promise<Answer[]> {
  const searches = labels.map((label) => {
    const steps = search(questionFor(label));
    return { label, steps, state: steps.next() };
  });
  for (let round = 1; searches.some(({ state }) => !state.done); round++) {
    const askers = new Map<string, typeof searches>();
    for (const each of searches.filter(({ state }) => !state.done)) {
      const name = JSON.stringify(each.state.value);
      askers.set(name, [...(askers.get(name) ?? []), each]);
    }
    for (const group of askers.values()) {
      const rows = await runAt(
        group[0].state.value as Probe,
        group.map(({ label }) => label),
      );
      for (const each of group)
        each.state = each.steps.next(rows.find(({ scheme }) => scheme === each.label)!);
    }
    onRound(round);
  }
  return searches.map(({ state }) => state.value as Answer);
}
