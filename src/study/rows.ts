import type { BaseScenario, Metric, Model, Preparations, Row } from "../model/model.ts";
import { type Estimate, estimateOf, noEstimate } from "../stats/moments.ts";
import { shareDifference, shareEstimate } from "../stats/shares.ts";
import type { Samples, Tally } from "./work/tally.ts";

type Estimates = Record<string, Estimate>;

/** Student's interval for each sampled value. */
function studentEstimates(model: Model, samples: Samples): Estimates {
  const estimates: Estimates = {};
  for (const name in samples) {
    estimates[name] = estimateOf(
      samples[name],
      model.metrics[name]?.whyUndefined ?? "no replication gave a value",
    );
  }
  return estimates;
}

/** The same estimates, with those of shares widened to what their trials can show. */
function withShares(model: Model, samples: Samples, student: Estimates): Estimates {
  const estimates = { ...student };
  for (const name in samples) {
    const trials = model.metrics[name]?.trials;
    if (trials === undefined) continue;
    const [[replications]] = samples[name];
    const [[counted, meanTrials]] = samples[trials];
    estimates[name] = shareEstimate(student[name], replications, counted * meanTrials);
  }
  return estimates;
}

/** The estimates that are metrics of the model, in its order, with each interval cut to the possible range. */
function metricsOf(
  model: Model,
  estimateIn: (name: string) => Estimate | undefined,
  rangeOf: (metric: Metric) => [number, number],
): Estimates {
  const metrics: Estimates = {};
  for (const name in model.metrics) {
    const estimate = estimateIn(name);
    if (!estimate) continue;
    const { mean, low, high } = estimate;
    if (!Number.isFinite((mean ?? 0) + (low ?? 0) + (high ?? 0)))
      throw new Error(`${name} came out as ${mean}`);
    const [min, max] = rangeOf(model.metrics[name]);
    const inside = low === null || (low >= min && high! <= max);
    metrics[name] = inside ? estimate : { ...estimate, low: Math.max(min, low), high: Math.min(max, high!) };
  }
  return metrics;
}

/** The rows of one point, one a scheme. */
export function rowsOf(
  model: Model,
  scenario: BaseScenario,
  point: Row["point"],
  tally: Tally,
  prepared: Preparations<unknown>,
): Row[] {
  const labels = Object.keys(scenario.schemes);
  const student = tally.map(({ values }) => studentEstimates(model, values));
  const estimates = tally.map(({ values }, i) => withShares(model, values, student[i]));
  const others = Object.fromEntries(labels.map((label, i) => [label, estimates[i]]));
  const summaries = labels.map((scheme, i) => {
    const { sums } = tally[i];
    const totals = { scheme, estimates: estimates[i], others, sums, prepared: prepared[scheme] ?? [] };
    const summary = model.summarise(scenario, totals);
    const estimateIn = (name: string): Estimate | undefined => summary.metrics?.[name] ?? estimates[i][name];
    return { ...summary, metrics: metricsOf(model, estimateIn, ({ range }) => range) };
  });

  /** Scheme i minus the first. It has no value where either of the two has none. */
  function differenceOf(i: number): Row["difference"] {
    const paired = studentEstimates(model, tally[i].differences);
    function estimateIn(name: string): Estimate | undefined {
      if (!paired[name]) return undefined;
      const [own, first] = [i, 0].map((side) => summaries[side].metrics[name]);
      if (own.mean === null) return own;
      if (first.mean === null) return noEstimate(`${labels[0]} has none`);
      if (model.metrics[name].trials === undefined) return paired[name];
      const [a, b] = [i, 0].map((side) => ({ student: student[side][name], wilson: estimates[side][name] }));
      return shareDifference(paired[name], a, b);
    }
    return {
      from: labels[0],
      metrics: metricsOf(model, estimateIn, ({ range: [min, max] }) => [min - max, max - min]),
    };
  }

  return summaries.map(({ metrics, ...rest }, i) => ({
    point,
    scheme: labels[i],
    metrics,
    ...(i > 0 && { difference: differenceOf(i) }),
    ...rest,
  }));
}
