// The legend is part of the SVG, so that a figure stands alone as a file.
import * as Plot from "@observablehq/plot";
import type { Figure, Layer } from "../model/figure.ts";
import { DASH, colourOf, seriesOf, symbolOf } from "./marks.ts";
import { FONT_SIZE, linesOf, widthOf, wrapped } from "./text.ts";

const LINE_HEIGHT = 17;
const KEY_WIDTH = 24;
const GAP = 12;

interface Entry {
  name: string;
  /** Its key is drawn like this layer. */
  sample: Layer;
  left: number;
  line: number;
}

const styleOf = (layer: Layer): string | undefined => ("style" in layer ? layer.style : undefined);

/** The series, then from a new line the line styles in grey: left to right, on as many lines as they need. */
export function layOutLegend(figure: Figure, width: number): { entries: Entry[]; height: number } {
  const { layers } = figure;
  const series = seriesOf(figure).map((name) => {
    const own = layers.filter((layer) => layer.series === name);
    const sample = own.find(({ faint }) => !faint) ?? own[0];
    return { name, sample: styleOf(sample) === undefined ? sample : { ...sample, dashed: false } };
  });
  const styles = [...new Set(layers.flatMap((layer) => styleOf(layer) ?? []))].map((name) => ({
    name,
    sample: { ...layers.find((layer) => styleOf(layer) === name)!, series: undefined },
  }));
  let [left, line, lines] = [0, 0, 0];
  const entries = [...series, ...styles].map(({ name: whole, sample }, i) => {
    const name = wrapped(whole, width - KEY_WIDTH);
    const size = KEY_WIDTH + widthOf(name);
    if (left > 0 && (left + size > width || i === series.length)) [left, line] = [0, lines];
    const entry = { name, sample, left, line };
    left += size + GAP;
    lines = Math.max(lines, line + linesOf(name));
    return entry;
  });
  return { entries, height: lines * LINE_HEIGHT };
}

/** The entries as marks, which begin at (dx, dy) from the frame's top left corner. */
export function legendMarks(figure: Figure, entries: Entry[], dx: number, dy: number): Plot.Markish[] {
  return entries.map(({ name, sample, left: offset, line }) => {
    const colour = colourOf(figure, sample.series);
    const [left, middle] = [dx + offset, dy + line * LINE_HEIGHT + FONT_SIZE / 2];
    const place = { frameAnchor: "top-left", dy: middle, clip: false } as const;
    const dot = (symbol: Plot.SymbolName): Plot.Markish =>
      Plot.dot([0], {
        ...place,
        x: null,
        y: null,
        dx: left + 10,
        r: 3.5,
        fill: colour,
        symbol,
      } as Plot.DotOptions);
    const text = Plot.text([name], {
      ...place,
      dx: left + KEY_WIDTH,
      dy: middle - FONT_SIZE / 2,
      lineHeight: 1.3,
    });
    if (!["line", "step", "segments"].includes(sample.mark))
      return [dot(sample.mark === "squares" ? "square" : "circle"), text];
    const stroke = Plot.vector([0], {
      ...place,
      dx: left,
      length: 20,
      rotate: 90,
      anchor: "start",
      shape: { draw: (path, length) => (path.moveTo(0, 0), path.lineTo(0, -length)) },
      stroke: colour,
      strokeWidth: 2,
      strokeLinecap: "butt",
      strokeDasharray: "dashed" in sample && sample.dashed ? DASH : undefined,
    });
    return [
      stroke,
      "markers" in sample && sample.markers ? dot(symbolOf(figure, sample.series)) : null,
      text,
    ];
  });
}
