import type { Figure, Layer } from "../model/figure.ts";
import type { Row } from "../model/model.ts";

function layersOf(rows: Row[], curve: string, mark: "line" | "step" = "line"): Layer[] {
  return rows.flatMap(({ scheme, curves }) =>
    curves?.[curve] ? [{ mark, series: scheme, ...curves[curve] }] : [],
  );
}

export function rachFigures(rows: Row[]): Figure[] {
  const delays = layersOf(rows, "delayCdf", "step");
  const activations = rows[0].curves?.activationsPerS;
  const time = { label: "Time (s)" };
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
      caption:
        "The dashed grey line is the rate of activation. A connection counts at the time of its preamble.",
      x: time,
      y: { label: "Devices a second" },
      layers: activations
        ? [{ mark: "line", dashed: true, ...activations }, ...layersOf(rows, "connectionsPerS")]
        : [],
    },
    {
      id: "backlog",
      title: "Backlog over time",
      caption: "Devices that have activated, and have neither connected nor given up.",
      x: time,
      y: { label: "Devices" },
      layers: layersOf(rows, "backlog"),
    },
  ];
  return figures.filter(({ layers }) => layers.length > 0);
}
