import type { Axis, Figure, Layer } from "../model/figure.ts";
import type { Curve, Row } from "../model/model.ts";
import { MOST_TRANSMISSIONS } from "../wasm/module.ts";
import type { RachScenario } from "./scenario.ts";

/** The time axis ends when this share of every scheme's devices are done: barring leaves a long, thin tail. */
const SHOWN_SHARE = 0.995;
/** A time axis is logarithmic where the last devices take this many times as long as the first half. */
const LOG_TIME_RATIO = 30;
/** Activations that peak at more than this times the connections would flatten them, but for a logarithmic axis. */
const MOST_PEAK_RATIO = 5;

const peakOf = (curves: Curve[]): number => Math.max(...curves.flatMap(({ y }) => y));

/** The end of the bin by which a share of the events of a rate curve have happened. `ends` are those of its bins. */
function timeOfShare(share: number, { y }: Curve, ends: number[]): number {
  const counts = y.map((rate, bin) => rate * (ends[bin] - (ends[bin - 1] ?? 0)));
  let rest = share * counts.reduce((sum, count) => sum + count);
  return ends[counts.findIndex((count) => (rest -= count) < 0)] ?? ends.at(-1);
}

/** A curve up to its first point beyond `end`. */
function until(end: number, { x, y }: Curve): Curve {
  const points = 1 + x.filter((time) => time <= end).length;
  return { x: x.slice(0, points), y: y.slice(0, points) };
}

/** A scheme that is over early keeps its last value, so that all can be compared at the end. */
function heldUntil(end: number, layer: Layer): Layer {
  const { x, y } = layer;
  return x.at(-1)! < end ? { ...layer, x: [...x, end], y: [...y, y.at(-1)!] } : layer;
}

/** The names of the groups' own curves of one kind, such as "meters.delayCdf". */
function groupCurves(rows: Row[], name: string): string[] {
  const names = new Set(rows.flatMap(({ curves = {} }) => Object.keys(curves)));
  return [...names].filter((each) => each.endsWith(`.${name}`));
}

/**
 * The rows' curves of one name. Where groups have their own, those take its place. Two groups are told apart by
 * dashes, so that a scheme has the colour that it has in every other figure.
 */
function layersOf(rows: Row[], name: string, mark: "line" | "step", end = Infinity): Layer[] {
  const groups = groupCurves(rows, name);
  return rows.flatMap(({ scheme, curves = {} }) => {
    if (groups.length === 0)
      return curves[name] ? [{ mark, series: scheme, ...until(end, curves[name]) }] : [];
    return groups.flatMap((each, i): Layer | [] => {
      if (!curves[each]) return [];
      const group = each.slice(0, -name.length - 1);
      const layer = { mark, ...until(end, curves[each]) };
      if (rows.length === 1) return { ...layer, series: group };
      if (groups.length > 2) return { ...layer, series: `${scheme}: ${group}` };
      return { ...layer, series: scheme, style: group, dashed: i > 0 };
    });
  });
}

function timeAxis(rows: Row[]): { axis: Axis; end: number } {
  const timesOf = (share: number): number[] =>
    rows.flatMap(({ curves = {} }) =>
      ["activationsPerS", "connectionsPerS", "lossesPerS"]
        .filter((name) => curves[name]?.y.some(Boolean))
        .map((name) => timeOfShare(share, curves[name], curves.backlog.x)),
    );
  const end = Math.max(...timesOf(SHOWN_SHARE));
  const halves = rows.flatMap(({ curves }) =>
    curves?.connectionsPerS?.y.some(Boolean)
      ? timeOfShare(0.5, curves.connectionsPerS, curves.backlog.x)
      : [],
  );
  const label = "Time after the event (s)";
  return {
    axis: end > LOG_TIME_RATIO * Math.min(...halves) ? { label, log: true } : { label, zero: true },
    end,
  };
}

function timelineFigure(rows: Row[], x: Axis, end: number): Figure {
  const connections = rows.flatMap(({ scheme, curves }) =>
    curves?.connectionsPerS ? [{ series: scheme, ...until(end, curves.connectionsPerS) }] : [],
  );
  const activations = rows
    .flatMap(({ curves }) => curves?.activationsPerS ?? [])
    .slice(0, 1)
    .map((curve) => until(end, curve));
  const log = peakOf(activations) > MOST_PEAK_RATIO * peakOf(connections);
  const drawn = ({ x, y }: Curve): Pick<Layer, "x" | "y"> => ({
    x,
    y: y.map((rate) => (log && rate === 0 ? null : rate)),
  });
  return {
    id: "timeline",
    title: "Connections over time",
    caption: log ? "The scale is logarithmic, so a curve has a gap where its rate is 0." : undefined,
    x,
    y: { label: "Devices a second", ...(log ? { log } : { zero: true }) },
    layers: [
      // A burst fills a single bin, which a line alone would not show.
      ...activations.map((curve): Layer => ({
        mark: "line",
        dashed: true,
        style: "activations",
        markers: curve.y.filter(Boolean).length < 3 && log,
        ...drawn(curve),
      })),
      ...connections.map((curve): Layer => ({ mark: "line", series: curve.series, ...drawn(curve) })),
    ],
  };
}

export function rachFigures(_scenario: RachScenario, rows: Row[]): Figure[] {
  const delays = layersOf(rows, "delayCdf", "step");
  const { axis: time, end } = timeAxis(rows);
  const ofConnected =
    "Only devices that connected are counted, so read each curve beside its scheme's success probability.";
  const transmissions = layersOf(rows, "transmissions", "line");
  const figures: Figure[] = [
    {
      id: "connected",
      title: "Devices connected after the event",
      x: time,
      y: {
        label:
          groupCurves(rows, "connectedShare").length > 0
            ? "Share of the group's devices"
            : "Share of all devices",
        domain: [0, 1],
      },
      layers: layersOf(rows, "connectedShare", "line", end).map((layer) => heldUntil(end, layer)),
    },
    timelineFigure(rows, time, end),
    {
      id: "backlog",
      title: "Backlog over time",
      caption: "Devices that have activated, and have neither connected nor given up.",
      x: time,
      y: { label: "Devices", zero: true },
      layers: layersOf(rows, "backlog", "line", end),
    },
    {
      id: "delay-cdf",
      title: "Access delay",
      caption: ofConnected,
      x: { label: "Delay (ms)", log: delays.every(({ x }) => x[0] > 0) },
      y: { label: "Share of connected devices", domain: [0, 1] },
      layers: delays,
    },
    {
      id: "transmissions",
      title: "Preambles sent to connect",
      caption: transmissions.some(({ x }) => x.at(-1) === MOST_TRANSMISSIONS)
        ? `${ofConnected} The last point counts ${MOST_TRANSMISSIONS} or more.`
        : ofConnected,
      x: { label: "Preambles", log: transmissions.some(({ x }) => x.length > LOG_TIME_RATIO) },
      y: { label: "Share of connected devices", zero: true },
      layers: transmissions.map((layer) => ({ ...layer, markers: layer.x.length <= LOG_TIME_RATIO })),
    },
  ];
  return figures.filter(({ layers }) => layers.length > 0);
}
