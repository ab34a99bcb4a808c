import * as Plot from "@observablehq/plot";
import type { Figure } from "../model/figure.ts";
import { equalScales, extentOf, scaleOf, shapeOf } from "./axes.ts";
import { LINE_HEIGHT, layOutLegend, legendMarks } from "./legend.ts";
import { marksOf } from "./marks.ts";

export { PALETTE, colourOf } from "./marks.ts";

export interface Canvas {
  document: Document;
  width?: number;
  /** Left out, it follows from the width, and for a map from its shape. */
  height?: number;
  /** Draws the figure's title too, as a file that stands alone needs. */
  titled?: boolean;
}

/** Draws a figure. Text and axes take the surrounding text colour; `scale("x")` maps between data and pixels. */
export function drawFigure(
  figure: Figure,
  { document, width = 640, height, titled }: Canvas,
): SVGSVGElement & Plot.Plot {
  const extents = [extentOf(figure, "x"), extentOf(figure, "y")];
  const yTicks =
    figure.y.categories ??
    (figure.y.log ? [] : extents[1].map((end) => Math.round(end).toLocaleString("en")));
  const marginLeft = Math.max(62, ...yTicks.map((text) => 28 + 7 * text.length));
  const [marginRight, marginBottom] = [22, 44];
  const legend = layOutLegend(figure, width - marginLeft);
  const legendHeight = legend.length > 0 ? (legend.at(-1)!.line + 1) * LINE_HEIGHT : 0;
  const marginTop = 14 + legendHeight + (titled ? 24 : 0);
  const title = Plot.text([figure.title], {
    frameAnchor: "top-left",
    dy: 8 - marginTop,
    fontSize: 14,
    fontWeight: "bold",
    clip: false,
  });
  const frameWidth = width - marginLeft - marginRight;
  height ??=
    Math.round(figure.equalAspect ? shapeOf(extents) * frameWidth : 0.5 * width) + marginTop + marginBottom;
  const [xDomain, yDomain] = figure.equalAspect
    ? equalScales(extents, [frameWidth, height - marginTop - marginBottom])
    : [figure.x.domain, figure.y.domain];
  const svg = Plot.plot({
    document,
    width,
    height,
    marginLeft,
    marginRight,
    marginTop,
    marginBottom,
    // Outside a browser, attributes are written without escapes.
    ariaLabel: figure.title.replace(/[<>&"]/g, " "),
    clip: figure.x.domain !== undefined || figure.y.domain !== undefined,
    x: { ...scaleOf({ ...figure.x, domain: xDomain }, extents[0]), tickSpacing: 70 },
    y: {
      ...scaleOf({ ...figure.y, domain: yDomain }, extents[1]),
      tickSpacing: figure.equalAspect ? 70 : 45,
    },
    marks: [
      Plot.frame({ strokeOpacity: 0.5, clip: false }),
      figure.layers.map((layer) => marksOf(figure, layer)),
      legendMarks(figure, legend, legendHeight - 2),
      titled ? title : null,
    ],
  }) as SVGSVGElement & Plot.Plot;
  svg.setAttribute("font-size", "12");
  svg.setAttribute("font-family", "system-ui, Helvetica, Arial, sans-serif");
  svg.setAttribute("role", "img");
  return svg;
}

/** A figure as the text of an SVG file: titled, and black on white wherever it is opened. */
export function figureFile(figure: Figure, document: Document): string {
  const svg = drawFigure(figure, { document, titled: true });
  const paper = document.createElementNS("http://www.w3.org/2000/svg", "rect");
  for (const [name, value] of Object.entries({ width: "100%", height: "100%", fill: "white" }))
    paper.setAttribute(name, value);
  svg.prepend(paper);
  svg.setAttribute("xmlns", "http://www.w3.org/2000/svg");
  svg.setAttribute("color", "black");
  return `${svg.outerHTML.replaceAll("&nbsp;", "&#160;")}\n`;
}
