// The drawing of a cell in one slot. It is styled by attributes, so that it stands alone as a file.
import { formatValue } from "../../report/format.ts";
import { svg } from "../dom.ts";
import { RADIUS, arc, at, xy } from "./geometry.ts";
import type { BeamScene, Layout } from "./scene.ts";

export const SERVED_COLOUR = "#00a676";
export const HOT_COLOUR = "#f0642d";
export const HOT_RADIUS = RADIUS + 30;

const LOBE_COLOURS = ["#2b8fd6", "#8f7bea", "#4db8dc"];
/** Neighbours differ, the last and the first included. */
const lobeColour = (beam: number, beams: number): string =>
  LOBE_COLOURS[beam === beams - 1 && beam % 3 === 0 && beam > 0 ? 1 : beam % 3];

function grid({ radiusKm, sectors }: BeamScene): SVGElement {
  const rings = [0.25, 0.5, 0.75].map((share) => arc(0, 360, share * RADIUS));
  const ticks = Array.from({ length: sectors }, (_, j) => ((j + 0.5) * 360) / sectors).map(
    (angle) => `M${at(angle, HOT_RADIUS - 5)}L${at(angle, HOT_RADIUS + 5)}`,
  );
  return svg(
    "g",
    { fill: "none", stroke: "currentColor" },
    svg("circle", { r: RADIUS, fill: "currentColor", "fill-opacity": 0.025, "stroke-opacity": 0.25 }),
    svg("path", { d: rings.join("") + arc(0, 360, HOT_RADIUS), "stroke-opacity": 0.09 }),
    svg("path", { d: ticks.join(""), "stroke-opacity": 0.35 }),
    svg(
      "text",
      {
        x: -RADIUS - 45,
        y: RADIUS + 45,
        "font-size": 13,
        fill: "currentColor",
        stroke: "none",
        opacity: 0.65,
      },
      `Radius ${formatValue(radiusKm)} km`,
    ),
  );
}

/** Each beam's whole pattern is faint, mirror lobe and all. The part within its own span is stronger. */
function beams({ edgesDeg, gains }: Layout): SVGElement[] {
  return edgesDeg.map((from, beam) => {
    const to = edgesDeg[beam + 1] ?? edgesDeg[0] + 360;
    const outline = (first: number, last: number): string =>
      Array.from({ length: last - first + 1 }, (_, k) => first + k)
        .map((degree) => at(degree, RADIUS * gains[beam][((degree % 360) + 360) % 360]))
        .join("L");
    const colour = lobeColour(beam, edgesDeg.length);
    return svg(
      "g",
      { fill: colour, stroke: colour, "stroke-linejoin": "round" },
      svg("path", { d: `M${outline(0, 359)}Z`, "fill-opacity": 0.04, "stroke-opacity": 0.3 }),
      svg("path", {
        d: `M0 0L${outline(Math.round(from), Math.round(to))}Z`,
        "fill-opacity": 0.2,
        stroke: "none",
      }),
      svg("path", { d: `M${outline(Math.round(from), Math.round(to))}`, fill: "none", "stroke-width": 1.75 }),
      svg("path", {
        d: `M0 0L${at(from, RADIUS)}`,
        stroke: "currentColor",
        "stroke-opacity": 0.4,
        "stroke-dasharray": "3 4",
      }),
    );
  });
}

/** A line of no length with round ends is a dot, so one path holds thousands of devices. */
function devices(scene: BeamScene, slot: number): SVGElement {
  const { angleDeg, distanceKm, arrivalSlot, servedSlot } = scene.devices;
  const paths = { earlier: "", waiting: "", now: "", rays: "" };
  for (let i = 0; i < angleDeg.length && arrivalSlot[i] <= slot; i++) {
    const place = `M${at(angleDeg[i], (RADIUS * distanceKm[i]) / scene.radiusKm)}`;
    const state =
      servedSlot[i] === slot ? "now" : servedSlot[i] < 0 || servedSlot[i] > slot ? "waiting" : "earlier";
    paths[state] += `${place}h0`;
    if (state === "now") paths.rays += `${place}L0 0`;
  }
  const size = Math.min(4.5, Math.max(1.5, 100 / Math.sqrt(angleDeg.length)));
  return svg(
    "g",
    { fill: "none", stroke: "currentColor", "stroke-linecap": "round", "stroke-width": size },
    svg("path", { d: paths.rays, stroke: SERVED_COLOUR, "stroke-width": 0.75, "stroke-opacity": 0.4 }),
    svg("path", { d: paths.earlier, "stroke-opacity": 0.16 }),
    svg("path", { d: paths.waiting, "stroke-opacity": 0.8, "data-devices": "waiting" }),
    svg("path", {
      d: paths.now,
      stroke: SERVED_COLOUR,
      "stroke-width": 1.6 * size,
      "data-devices": "served",
    }),
  );
}

function hotSector({ hotspot, sectors, slots }: BeamScene, slot: number): SVGElement[] {
  if (hotspot === undefined) return [];
  const edge = (side: number): number => ((hotspot + side / 2) * 360) / sectors + slots[slot].driftDeg;
  const d = arc(edge(-1), edge(1), HOT_RADIUS);
  return [svg("path", { d, fill: "none", stroke: HOT_COLOUR, "stroke-width": 5, "stroke-linecap": "round" })];
}

export function drawCell(scene: BeamScene, slot: number): SVGElement[] {
  const [left, right] = [xy(210, 10), xy(330, 10)];
  const station = svg("path", {
    d: `M${at(90, 11)}L${left.join(" ")}L${right.join(" ")}Z`,
    fill: "currentColor",
  });
  return [
    grid(scene),
    ...hotSector(scene, slot),
    ...beams(scene.slots[slot].layout),
    devices(scene, slot),
    station,
  ];
}
