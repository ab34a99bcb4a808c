import type { Figure, Layer } from "../model/figure.ts";
import type { Curve, Row } from "../model/model.ts";

/** The time axis ends when this share of every scheme's devices are done: barring leaves a long, thin tail. */
const SHOWN_SHARE = 0.995;
/** Activations that peak at more than this times the connections would flatten them, and are left out. */
const MOST_PEAK_RATIO = 5;

const peakOf = (curves: { y: (number | null)[] }[]): number =>
  Math.max(...curves.flatMap(({ y }) => y.map(Number)));

function endOf({ x, y }: Curve): number {
  let rest = SHOWN_SHARE * y.reduce((sum, rate) => sum + rate);
  return x[y.findIndex((rate) => (rest -= rate) < 0)] ?? x.at(-1);
}

/** A curve up to its first point beyond `end`. */
function until(end: number, { x, y }: Curve): Curve {
  const points = 1 + x.filter((time) => time <= end).length;
  return { x: x.slice(0, points), y: y.slice(0, points) };
}

function layersOf(rows: Row[], curve: string, mark: "line" | "step", end: number): Layer[] {
  return rows.flatMap(({ scheme, curves }) =>
    curves?.[curve] ? [{ mark, series: scheme, ...until(end, curves[curve]) }] : [],
  );
}

export function rachFigures(rows: Row[]): Figure[] {
  const delays = layersOf(rows, "delayCdf", "step", Infinity);
  const curvesOf = (name: string): Curve[] => rows.flatMap(({ curves }) => curves?.[name] ?? []);
  // The shortest run has the finest bins.
  const [activations] = curvesOf("activationsPerS").toSorted((a, b) => a.x[0] - b.x[0]);
  const end = Math.max(
    ...["activationsPerS", "connectionsPerS", "lossesPerS"]
      .flatMap(curvesOf)
      .filter(({ y }) => y.some(Boolean))
      .map(endOf),
  );
  const time = { label: "Time (s)", zero: true };
  const connections = layersOf(rows, "connectionsPerS", "line", end);
  const offered: Layer[] =
    activations && peakOf([activations]) <= MOST_PEAK_RATIO * peakOf(connections)
      ? [{ mark: "line", dashed: true, style: "activations", ...until(end, activations) }]
      : [];
  const figures: Figure[] = [
    {
      id: "delay-cdf",
      title: "Access delay",
      caption:
        "Only devices that connected are counted, so read each curve beside its scheme's success probability.",
      x: { label: "Delay (ms)", log: delays.every(({ x }) => x[0] > 0) },
      y: { label: "Share of connected devices", domain: [0, 1] },
      layers: delays,
    },
    {
      id: "timeline",
      title: "Connections over time",
      caption: "A connection counts at the time of its preamble.",
      x: time,
      y: { label: "Devices a second", zero: true },
      layers: [...offered, ...connections],
    },
    {
      id: "backlog",
      title: "Backlog over time",
      caption: "Devices that have activated, and have neither connected nor given up.",
      x: time,
      y: { label: "Devices", zero: true },
      layers: layersOf(rows, "backlog", "line", end),
    },
  ];
  return figures.filter(({ layers }) => layers.length > 0);
}
