import type { BaseScenario, Metric, Model, Preparations, Row } from "../model/model.ts";
import { type Estimate, estimateOf } from "../stats/moments.ts";
import type { Samples, Tally } from "./work/tally.ts";

function estimatesOf(model: Model, samples: Samples): Record<string, Estimate> {
  const estimates: Record<string, Estimate> = {};
  for (const name in samples) {
    estimates[name] = estimateOf(
      samples[name],
      model.metrics[name]?.whyUndefined ?? "no replication gave a value",
    );
  }
  return estimates;
}

/** The estimates that are metrics of the model, in its order, with each interval cut to the possible range. */
function metricsOf(
  model: Model,
  estimateIn: (name: string) => Estimate | undefined,
  rangeOf: (metric: Metric) => [number, number],
): Record<string, Estimate> {
  const metrics: Record<string, Estimate> = {};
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
  const others = Object.fromEntries(labels.map((label, i) => [label, estimatesOf(model, tally[i].values)]));
  return labels.map((scheme, i) => {
    const { differences, sums } = tally[i];
    const estimates = others[scheme];
    const summary = model.summarise(scenario, {
      scheme,
      estimates,
      others,
      sums,
      prepared: prepared[scheme] ?? [],
    });
    const metrics = metricsOf(
      model,
      (name) => summary.metrics?.[name] ?? estimates[name],
      ({ range }) => range,
    );
    const row: Row = { point, scheme, metrics };
    if (i > 0) {
      const paired = estimatesOf(model, differences);
      const differenceIn = (name: string): Estimate | undefined =>
        paired[name] && metrics[name]?.mean === null ? metrics[name] : paired[name];
      row.difference = {
        from: labels[0],
        metrics: metricsOf(model, differenceIn, ({ range: [min, max] }) => [min - max, max - min]),
      };
    }
    return Object.assign(row, summary, { metrics });
  });
}
