// The drawing of a network and of one device's links. It is styled by attributes, so that it stands alone as a file.
import type { Points } from "../../cran/area.ts";
import { PALETTE } from "../../report/palette.ts";
import { svg } from "../dom.ts";
import type { LinkKind, MapScene } from "./links.ts";

export const SIZE = 560;
export const SITE_COLOUR = "#2b8fd6";
export const SCATTERER_COLOUR = PALETTE[1];
export const LINK_STYLES: Record<LinkKind, { stroke: string; "stroke-dasharray"?: string }> = {
  measured: { stroke: "#00a676" },
  inferred: { stroke: "#8f6bf0" },
  missed: { stroke: "#f0483e", "stroke-dasharray": "5 4" },
  false: { stroke: "#d99a00", "stroke-dasharray": "1 4" },
};

type Place = { xM: number; yM: number };

/** Metres to the coordinates of the drawing, with north up. */
export interface Projection {
  perM: number;
  xy(place: Place): [number, number];
}

/** The closest view that holds all these places. */
export function fit(places: Place[], margin: number): Projection {
  const [xs, ys] = [places.map(({ xM }) => xM), places.map(({ yM }) => yM)];
  const [left, right, bottom, top] = [Math.min(...xs), Math.max(...xs), Math.min(...ys), Math.max(...ys)];
  const perM = (SIZE - 2 * margin) / Math.max(right - left, top - bottom, 1);
  return {
    perM,
    xy: ({ xM, yM }) => [
      SIZE / 2 + perM * (xM - (left + right) / 2),
      SIZE / 2 - perM * (yM - (bottom + top) / 2),
    ],
  };
}

const placesOf = ({ x, y }: Points): Place[] => Array.from(x, (xM, i) => ({ xM, yM: y[i] }));

/** A line of no length shows only its ends, so one path holds thousands of marks. */
function marks(
  places: Place[],
  view: Projection,
  size: number,
  stroke: string,
  opacity: number,
  ends = "round",
): SVGElement {
  const d = places
    .map(
      (place) =>
        `M${view
          .xy(place)
          .map((value) => value.toFixed(1))
          .join(" ")}h0`,
    )
    .join("");
  return svg("path", { d, stroke, "stroke-width": size, "stroke-opacity": opacity, "stroke-linecap": ends });
}

function scaleBar({ perM }: Projection): SVGElement {
  const decade = 10 ** Math.floor(Math.log10(120 / perM));
  const metres = decade * ([5, 2].find((factor) => factor * decade * perM <= 120) ?? 1);
  return svg(
    "g",
    { transform: `translate(22 ${SIZE - 5})`, opacity: 0.7 },
    svg("path", { d: `M0-4v4h${metres * perM}v-4`, fill: "none", stroke: "currentColor" }),
    svg(
      "text",
      { x: metres * perM + 6, y: 2, "font-size": 12, fill: "currentColor" },
      `${Number(metres.toPrecision(1))} m`,
    ),
  );
}

export function drawNetwork({ sites, devices, clutter }: MapScene, view: Projection): SVGElement[] {
  const inSight = sites.filter((site) => view.xy(site).every((value) => value >= 0 && value <= SIZE));
  const size = Math.min(1, 14 / Math.sqrt(inSight.length));
  const obstacles = clutter && [
    marks(placesOf(clutter.blockers), view, 2 * clutter.blockerRadiusM * view.perM, "currentColor", 0.11),
    marks(placesOf(clutter.scatterers), view, Math.min(4, 1.6 * view.perM), SCATTERER_COLOUR, 0.55),
  ];
  return [
    ...(obstacles ?? []),
    marks(devices, view, 3.5 * size, "currentColor", 0.5),
    marks(inSight, view, 7 * size, SITE_COLOUR, 0.85, "square"),
    scaleBar(view),
  ];
}

/** Links to several sectors of one site bow apart. */
export function drawLinks(
  { sites }: MapScene,
  device: MapScene["devices"][number],
  view: Projection,
): SVGElement[] {
  const [x, y] = view.xy(device);
  // The mistakes are few, and go on top.
  const kinds = Object.keys(LINK_STYLES);
  const curves = device.links
    .toSorted((a, b) => kinds.indexOf(a.kind) - kinds.indexOf(b.kind))
    .map((link) => {
      const siblings = device.links.filter(({ site }) => site === link.site);
      const [toX, toY] = view.xy(sites[link.site]);
      const bow =
        ((siblings.indexOf(link) - (siblings.length - 1) / 2) * 11) / (Math.hypot(toX - x, toY - y) || 1);
      const d = `M${x} ${y}Q${(x + toX) / 2 + bow * (toY - y)} ${(y + toY) / 2 - bow * (toX - x)} ${toX} ${toY}`;
      const gain = link.gainDb === undefined ? "" : `, ${link.gainDb.toFixed(1)} dB`;
      const title = svg("title", {}, `${sites[link.site].id}, sector ${link.sector}: ${link.kind}${gain}`);
      const style = { fill: "none", "stroke-width": 2, "stroke-linecap": "round", ...LINK_STYLES[link.kind] };
      return svg("path", { d, "data-link": link.kind, ...style }, title);
    });
  const reached = device.links.map(({ site }) => sites[site]);
  return [
    ...curves,
    marks(reached, view, 9, SITE_COLOUR, 1, "square"),
    marks([device], view, 22, "currentColor", 0.15),
    marks([device], view, 11, "currentColor", 1),
  ];
}
