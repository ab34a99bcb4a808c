// Turns a figure's layers into marks of Observable Plot.
import * as Plot from "@observablehq/plot";
import type { Figure, Layer } from "../model/figure.ts";
import { PALETTE } from "./palette.ts";

const GREY = "#8c8c8c";
/** Colour alone does not survive a black-and-white printer. */
const SYMBOLS = ["circle", "square", "triangle", "diamond", "cross", "wye", "star"] as const;
export const DASH = "5,4";

export function seriesOf(figure: Figure): string[] {
  return [...new Set(figure.layers.flatMap((layer) => layer.series ?? []))];
}

export function colourOf(figure: Figure, series: string | undefined): string {
  return series === undefined ? GREY : PALETTE[seriesOf(figure).indexOf(series) % PALETTE.length];
}

export function symbolOf(figure: Figure, series: string | undefined): Plot.SymbolName {
  return SYMBOLS[Math.max(0, seriesOf(figure).indexOf(series!)) % SYMBOLS.length];
}

/** A log axis has no place for zero, and no axis for a missing value: both leave a gap. */
function placed(values: (number | null)[], log = false): number[] {
  return values.map((value) => (value === null || (log && value <= 0) ? NaN : value));
}

function outline(x: number, y: number, radius: number): [number, number][] {
  return Array.from({ length: 17 }, (_, k) => [
    x + radius * Math.cos((k * Math.PI) / 8),
    y + radius * Math.sin((k * Math.PI) / 8),
  ]);
}

export function marksOf(figure: Figure, layer: Layer): Plot.Markish {
  const colour = colourOf(figure, layer.series);
  const [x, y] = [placed(layer.x, figure.x.log), placed(layer.y, figure.y.log)];
  const opacity = layer.faint ? 0.3 : 1;
  const stroke = {
    stroke: colour,
    strokeOpacity: opacity,
    strokeDasharray: "dashed" in layer && layer.dashed ? DASH : undefined,
  };
  switch (layer.mark) {
    case "line":
    case "step": {
      const curve = layer.mark === "step" ? "step-after" : "linear";
      const symbol = symbolOf(figure, layer.series);
      const band = layer.low &&
        layer.high && { y1: placed(layer.low, figure.y.log), y2: placed(layer.high, figure.y.log) };
      // A line through one point alone would not show.
      const isLone = new Set(x.flatMap((at, i) => (isNaN(at + y[i]) ? [] : `${at} ${y[i]}`))).size === 1;
      return [
        band && Plot.areaY(x, { x, ...band, curve, fill: colour, fillOpacity: 0.2 }),
        Plot.line(x, { x, y, curve, ...stroke, strokeWidth: layer.faint ? 0.75 : 1.75 }),
        layer.markers || isLone ? Plot.dot(x, { x, y, fill: colour, symbol, r: 3 }) : null,
      ];
    }
    case "dots":
      return Plot.dot(x, {
        x,
        y,
        fill: colour,
        fillOpacity: layer.faint ? 0.35 : 0.9,
        r: x.length > 1500 ? 1.3 : x.length > 30 ? 2 : 4,
      });
    case "squares":
      return Plot.dot(x, {
        x,
        y,
        fill: colour,
        fillOpacity: opacity,
        symbol: "square",
        r: 3.5,
        stroke: "currentColor",
        strokeWidth: 0.75,
      });
    case "discs": {
      const points = x.flatMap((centre, i) => [...outline(centre, y[i], layer.radius), [NaN, NaN]]);
      return Plot.line(points, { fill: colour, fillOpacity: 0.6 * opacity, stroke: "none" });
    }
    case "segments":
      return Plot.link(x, { x1: x, y1: y, x2: layer.x2, y2: layer.y2, ...stroke, strokeWidth: 1.25 });
  }
}
