import { html, svg } from "../dom.ts";

/** By meaning, how a mark is drawn: the attributes of a line with round ends, or with `dot` of a point. */
export type Legend = Record<
  string,
  { stroke: string; "stroke-dasharray"?: string; opacity?: number; dot?: boolean }
>;

/** One entry's mark, which ends at x = 20. */
export function swatch({ dot, ...style }: Legend[string]): SVGElement {
  const shape = dot ? { d: "M16 0h0", "stroke-width": 8 } : { d: "M1 0h18", "stroke-width": 2.5 };
  return svg("path", { ...shape, "stroke-linecap": "round", ...style });
}

export const swatchImage = (style: Legend[string]): SVGElement =>
  svg("svg", { width: 24, height: 10, viewBox: "0 -5 24 10", "aria-hidden": "true" }, swatch(style));

export function legend(entries: Legend): HTMLElement {
  const spans = Object.entries(entries).map(([name, style]) => html("span", {}, swatchImage(style), name));
  return html("p", { class: "legend" }, ...spans);
}
