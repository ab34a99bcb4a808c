// The legend is part of the SVG, so that a figure stands alone as a file.
import * as Plot from "@observablehq/plot";
import type { Figure } from "../model/figure.ts";
import { DASH, colourOf, seriesOf } from "./marks.ts";

export const LINE_HEIGHT = 17;
const KEY_WIDTH = 24;
const LETTER_WIDTH = 7;

interface Entry {
  series: string;
  left: number;
  line: number;
}

/** Places the entries left to right, on as many lines as they need. */
export function layOutLegend(figure: Figure, width: number): Entry[] {
  let [left, line] = [0, 0];
  return seriesOf(figure).map((series) => {
    const size = KEY_WIDTH + LETTER_WIDTH * series.length + 14;
    if (left > 0 && left + size > width) [left, line] = [0, line + 1];
    left += size;
    return { series, left: left - size, line };
  });
}

/** The entries as marks, with the first line `above` pixels over the frame. */
export function legendMarks(figure: Figure, entries: Entry[], above: number): Plot.Markish[] {
  return entries.map(({ series, left, line }) => {
    const layers = figure.layers.filter((layer) => layer.series === series);
    const layer = layers.find(({ faint }) => !faint) ?? layers[0];
    const colour = colourOf(figure, series);
    const place = { frameAnchor: "top-left", dy: line * LINE_HEIGHT - above, clip: false } as const;
    const strokeDasharray = "dashed" in layer && layer.dashed ? DASH : undefined;
    const key = ["line", "step", "segments"].includes(layer.mark)
      ? Plot.vector([0], {
          ...place,
          dx: left,
          length: 19,
          rotate: 90,
          anchor: "start",
          shape: { draw: (path, length) => (path.moveTo(0, 0), path.lineTo(0, -length)) },
          stroke: colour,
          strokeWidth: 2.5,
          strokeLinecap: "butt",
          strokeDasharray,
        })
      : Plot.dot([0], {
          ...place,
          x: null,
          y: null,
          dx: left + 12,
          r: 4,
          fill: colour,
          symbol: layer.mark === "squares" ? "square" : "circle",
        } as Plot.DotOptions);
    return [key, Plot.text([series], { ...place, dx: left + KEY_WIDTH, lineAnchor: "middle" })];
  });
}
