import * as Plot from "@observablehq/plot";
import type { Axis, Figure } from "../model/figure.ts";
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

const SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹";

/** Plot's own format for log axes uses SI prefixes, and "100µ" is no way to write a probability. */
function formatLogTick(value: number): string {
  const exponent = Math.round(Math.log10(value));
  if (Math.abs(value / 10 ** exponent - 1) > 1e-9) return "";
  if (Math.abs(exponent) <= 2) return String(value);
  return `10${String(exponent)
    .replace("-", "⁻")
    .replace(/\d/g, (digit) => SUPERSCRIPTS[Number(digit)])}`;
}

function scaleOf({ label, log, domain, categories }: Axis, values: (number | null)[]): Plot.ScaleOptions {
  const common = { label, labelAnchor: "center", labelArrow: "none", grid: true } as const;
  if (categories) {
    const ticks = categories.map((_, i) => i);
    return { ...common, domain: [-0.5, ticks.length - 0.5], ticks, tickFormat: (i: number) => categories[i] };
  }
  if (!log) return { ...common, type: "linear", domain, nice: !domain };
  const positive = (domain ?? values).filter((value): value is number => value !== null && value > 0);
  const least = positive.reduce((a, b) => Math.min(a, b), positive[0] ?? 0.1);
  const most = positive.reduce((a, b) => Math.max(a, b), positive[0] ?? 1);
  const [low, high] = [Math.floor(Math.log10(least)), Math.ceil(Math.log10(most))];
  const decades = Array.from({ length: high - low + 1 }, (_, i) => Number(`1e${low + i}`));
  if (most / least < 20)
    return { ...common, type: "log", domain: domain ?? [least, most], ticks: 5, tickFormat: "~g" };
  const shown = domain ?? [decades[0], decades.at(-1)!];
  return {
    ...common,
    type: "log",
    domain: shown,
    ticks: decades.filter((tick) => tick >= shown[0] && tick <= shown[1]),
    tickFormat: formatLogTick,
  };
}

/** Draws a figure. Text and axes take the surrounding text colour; `scale("x")` maps between data and pixels. */
export function drawFigure(
  figure: Figure,
  { document, width = 640, height, titled }: Canvas,
): SVGSVGElement & Plot.Plot {
  const marginLeft = Math.max(62, ...(figure.y.categories ?? []).map((name) => 16 + 7 * name.length));
  const marginRight = 22;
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
  const svg = Plot.plot({
    document,
    width,
    height: height ?? (figure.equalAspect ? undefined : Math.round(0.5 * width) + marginTop + 44),
    aspectRatio: figure.equalAspect ? 1 : undefined,
    marginLeft,
    marginRight,
    marginTop,
    marginBottom: 44,
    // Outside a browser, attributes are written without escapes.
    ariaLabel: figure.title.replace(/[<>&"]/g, " "),
    clip: figure.x.domain !== undefined || figure.y.domain !== undefined,
    x: {
      ...scaleOf(
        figure.x,
        figure.layers.flatMap((layer) => layer.x),
      ),
      tickSpacing: 70,
    },
    y: {
      ...scaleOf(
        figure.y,
        figure.layers.flatMap((layer) => layer.y),
      ),
      tickSpacing: 45,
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
