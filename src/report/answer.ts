// What a report opens on: the metric that tells its rows apart, in a sentence and a figure.
import { greatest, groups, least, max, min } from "d3-array";
import type { Figure } from "../model/figure.ts";
import type { Metrics } from "../model/metrics.ts";
import type { Row } from "../model/model.ts";
import type { Result } from "../study/run.ts";
import { parseRequirements } from "../study/require.ts";
import { requiredNames, rowsByPoint } from "../study/verdicts.ts";
import { byName } from "./compare.ts";
import type { FigureSets } from "./figures.ts";
import { displayOf, formatEstimate, listed } from "./format.ts";
import { inSentence, namesIn } from "./names.ts";
import { countVerdicts, leadersOf } from "./summary.ts";

export interface Answer {
  sentence: string;
  details: string[];
  figure?: Figure;
}

const meanOf = (row: Row, name: string): number | undefined => row.metrics[name]?.mean ?? undefined;

/** One that was required. Else the first headline metric that differs between schemes, or else between points. */
function leadingMetric(result: Result, metrics: Metrics): string | undefined {
  const { rows } = result;
  const valued = (name: string): boolean => rows.some((row) => meanOf(row, name) !== undefined);
  const names = Object.keys(metrics).filter((name) => metrics[name].headline && valued(name));
  return (
    requiredNames(result).find(valued) ??
    names.find((name) => rows.some(({ difference }) => difference?.metrics[name]?.mean)) ??
    names.find((name) => rows.some((row) => meanOf(row, name) !== meanOf(rows[0], name))) ??
    names[0]
  );
}

const withUnit = (text: string, unit = ""): string => (unit === "%" ? text + unit : `${text} ${unit}`.trim());

function verdictsOf({ require, rows }: Result, metrics: Metrics): string {
  const bounds = parseRequirements(require!, { metrics }).map(({ metric, relation, bound }) => {
    const { scale, unit } = displayOf(metric, metrics[metric]);
    const sign = relation.replace(">=", "≥").replace("<=", "≤");
    return `${metrics[metric].label} ${sign} ${withUnit(String(Number((bound * scale).toPrecision(12))), unit)}`;
  });
  return `Required: ${listed(bounds)}. Rows: ${countVerdicts(rows)}.`;
}

export function answerOf(result: Result, metrics: Metrics, { across, points }: FigureSets): Answer {
  const { rows, scenario } = result;
  const name = leadingMetric(result, metrics);
  const verdicts = result.require && verdictsOf(result, metrics);
  if (!name) return { sentence: verdicts ?? "No headline metric has a value.", details: [] };
  const metric = metrics[name];
  const { scale, unit } = displayOf(name, metric);
  const names = namesIn(scenario);
  const mean = (row: Row): number | undefined => meanOf(row, name);
  const valueOf = (row: Row): string =>
    mean(row) === undefined
      ? "no value"
      : withUnit(formatEstimate(row.metrics[name], scale).split(" ")[0], unit);
  const schemes = groups(rows, ({ scheme }) => scheme);

  /** Over the points of one scheme. */
  function rangeOf(own: Row[]): string {
    const [low, high] = [least(own, mean), greatest(own, mean)];
    if (!low || !high) return "has no value";
    function at(row: Row): string {
      const others = own.filter((each) => mean(each) === mean(row)).length - 1;
      return `${valueOf(row)} (${names.point(row.point)}${others > 0 ? `, and ${others} more` : ""})`;
    }
    const where = own.every((row) => mean(row) !== undefined) ? "at every point" : "wherever it has a value";
    if (valueOf(low) !== valueOf(high)) return `runs from ${at(low)} to ${at(high)}`;
    return `is ${valueOf(low)}${own.length > 1 ? ` ${where}` : ""}`;
  }

  /** Over the schemes of one point. Those that the intervals cannot tell apart are named together. */
  function ranking(own: Row[]): string {
    const estimates = new Map(own.map((row) => [row.scheme, row.metrics[name!]]));
    const [top, bottom] = [leadersOf(estimates, "higher"), leadersOf(estimates, "lower")];
    const [high, low] = [greatest(own, mean)!, least(own, mean)!];
    if (top.length === 0) return `is ${valueOf(high)} for ${high.scheme}, and has no value for the others`;
    const ends = (end: "low" | "high"): number[] =>
      own.flatMap((row) => row.metrics[name!]?.[end] ?? mean(row) ?? []);
    if (max(ends("low"))! <= min(ends("high"))!)
      return `is about ${valueOf(high)}, and the intervals tell no scheme from another`;
    const end = (row: Row, tied: string[]): string => {
      const others = tied.filter((scheme) => scheme !== row.scheme);
      return `${row.scheme}, at ${valueOf(row)}${others.length > 0 ? ` (tied with ${listed(others)})` : ""}`;
    };
    return `is highest for ${end(high, top)}, and lowest for ${end(low, bottom)}`;
  }

  const swept = rows.length > schemes.length;
  function findingOf(): string {
    if (schemes.length === 1) return `${metric.label} ${rangeOf(rows)}.`;
    if (!swept) return `${metric.label} ${ranking(rows)}.`;
    const gapOf = (own: Row[]): number => max(own, mean)! - min(own, mean)!;
    const widest = greatest(rowsByPoint(rows), gapOf)!;
    if (gapOf(widest) === 0) return `${metric.label} does not differ between the schemes that have a value.`;
    const where = names.point(widest[0].point);
    return `The schemes differ most at ${where}. There, ${inSentence(metric.label)} ${ranking(widest)}.`;
  }

  const finding = findingOf();
  const ofSchemes = swept && schemes.length > 1 ? schemes : [];
  const details = ofSchemes.map(
    ([scheme, own]) =>
      `For ${scheme}, it ${rangeOf(own)}.${verdicts ? ` Rows: ${countVerdicts(own).split(";")[0]}.` : ""}`,
  );
  const ofOnePoint: Figure | undefined =
    schemes.length > 1 && !swept
      ? {
          id: "schemes",
          title: `${metric.label} by scheme`,
          ...byName({ rows, name, metric, seriesOf: () => undefined }, "", ({ scheme }) => scheme),
        }
      : points[0]?.figures[0];
  const figure = across.find((each) => each.metric === name) ?? ofOnePoint;
  const definition = `${metric.label}: ${inSentence(metric.definition)}.`;
  if (!verdicts) return { sentence: finding, details: [...details, definition], figure };
  return { sentence: verdicts, details: [finding, ...details, definition], figure };
}
