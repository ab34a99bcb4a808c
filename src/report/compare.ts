// One metric of several rows, as a figure: along a number, by name, or as a distribution.
import { groups } from "d3-array";
import type { Axis, Figure, Layer } from "../model/figure.ts";
import type { Metric, Row } from "../model/model.ts";
import { displayOf, hasIntervals } from "./format.ts";

/** Means that differ by less than this share of their size are drawn from 0, or the axis would make a cliff of them. */
const LEVEL = 1e-3;
const MOST_TICKS = 14;
const MOST_MARKERS = 30;
const MOST_STEPS = 400;

export type Drawing = Pick<Figure, "x" | "y" | "layers" | "caption">;

export interface Compared {
  rows: Row[];
  name: string;
  metric: Metric;
  seriesOf: (row: Row) => string | undefined;
}

function columnOf({ name, metric }: Compared, rows: Row[], part: "mean" | "low" | "high"): (number | null)[] {
  const { scale } = displayOf(name, metric);
  return rows.map((row) => row.metrics[name]?.[part] ?? null).map((value) => value && value * scale);
}

const risingMeans = (compared: Compared, rows: Row[]): number[] =>
  columnOf(compared, rows, "mean")
    .filter((mean) => mean !== null)
    .toSorted((a, b) => a - b);

function metricAxis(compared: Compared): Axis {
  const means = risingMeans(compared, compared.rows);
  const zero = means.at(-1)! - means[0] <= LEVEL * Math.abs(means[0]);
  return { label: displayOf(compared.name, compared.metric).title, zero };
}

function captionOf(compared: Compared, intervals?: string): string {
  const missing = columnOf(compared, compared.rows, "mean").filter((mean) => mean === null).length;
  return [
    intervals && hasIntervals(compared.rows) && `${intervals} are 95% intervals.`,
    missing > 0 && `There is no value for ${missing} of the ${compared.rows.length} rows.`,
  ]
    .filter(Boolean)
    .join(" ");
}

/** Values that crowd the low end, as 10, 100, 1000 do, were meant for a log axis. */
function spacingOf(values: number[]): Partial<Axis> {
  const rising = [...new Set(values)].toSorted((a, b) => a - b);
  const [least, most] = [rising[0] || rising[1], rising.at(-1)!];
  if (!(least > 0 && most > 30 * least && rising[rising.length >> 1] < most / 4)) return {};
  if (rising[0] > 0) return { log: true };
  return rising.length <= MOST_TICKS ? { logFromZero: rising } : {};
}

/** A line for each series, along a swept number. */
export function alongNumber(compared: Compared, label: string, placeOf: (row: Row) => number): Drawing {
  const layers = groups(compared.rows, compared.seriesOf).map(([series, own]): Layer => {
    const rows = own.toSorted((a, b) => placeOf(a) - placeOf(b));
    const [y, low, high] = (["mean", "low", "high"] as const).map((part) => columnOf(compared, rows, part));
    return { mark: "line", series, x: rows.map(placeOf), y, low, high, markers: rows.length <= MOST_MARKERS };
  });
  const x = { label, ...spacingOf(compared.rows.map(placeOf)) };
  return { x, y: metricAxis(compared), layers, caption: captionOf(compared, "Bands") };
}

/** Names down the side, the first at the top, with a dot for each series. No line joins them, as nothing lies between. */
export function byName(compared: Compared, label: string, nameOf: (row: Row) => string): Drawing {
  const categories = [...new Set(compared.rows.map(nameOf))].toReversed();
  const valued = (row: Row): boolean => typeof row.metrics[compared.name]?.mean === "number";
  const lines = groups(compared.rows, compared.seriesOf);
  const shareNames = compared.rows.length > categories.length;
  const layers = lines.flatMap(([series, own], i): Layer[] => {
    const rows = own.filter(valued);
    const shift = shareNames ? 0.8 * (0.5 - (i + 0.5) / lines.length) : 0;
    const y = rows.map((row) => categories.indexOf(nameOf(row)) + shift);
    const x = columnOf(compared, rows, "mean") as number[];
    const [low, high] = (["low", "high"] as const).map((part) =>
      columnOf(compared, rows, part).map((end, k) => end ?? x[k]),
    );
    return [
      { mark: "dots", series, x, y },
      { mark: "segments", series, x: low, y, x2: high, y2: y },
    ];
  });
  return { x: metricAxis(compared), y: { label, categories }, layers, caption: captionOf(compared, "Lines") };
}

/** For each series, the share of its rows with at most each mean. */
export function asDistribution(compared: Compared, label: string): Drawing {
  const layers = groups(compared.rows, compared.seriesOf).flatMap(([series, rows]): Layer[] => {
    const means = risingMeans(compared, rows);
    if (means.length === 0) return [];
    const steps = Math.min(means.length, MOST_STEPS);
    const counts = Array.from({ length: steps }, (_, i) => Math.ceil(((i + 1) * means.length) / steps));
    const x = [means[0], ...counts.map((count) => means[count - 1])];
    return [{ mark: "step", series, x, y: [0, ...counts.map((count) => (100 * count) / rows.length)] }];
  });
  return { x: metricAxis(compared), y: { label, domain: [0, 100] }, layers, caption: captionOf(compared) };
}
