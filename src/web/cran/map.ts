// A map on which a device is picked, by pointer or by keyboard, and the count of its links.
import { button, fill, html, pointIn, svg } from "../dom.ts";
import { downloadDrawing } from "../files.ts";
import { type Legend, legend, swatchImage } from "../results/legend.ts";
import {
  LINK_STYLES,
  type Projection,
  SCATTERER_COLOUR,
  SITE_COLOUR,
  SIZE,
  drawLinks,
  drawNetwork,
  fit,
} from "./drawing.ts";
import type { DrawnLink, LinkKind, MapScene } from "./links.ts";

const MEANINGS: Record<LinkKind, string> = {
  measured: "Measured by a sector",
  inferred: "Inferred to be strong",
  missed: "Strong, but missed",
  false: "Weak, but called strong",
};
/** A device with more links than this shows only the first. */
const DRAWN_LINKS = 400;

const count = (links: DrawnLink[], kind: LinkKind): number =>
  links.filter((link) => link.kind === kind).length;

/** A device with something to show: links of several kinds, to many sites, without being the worst case. */
function showpiece({ devices }: MapScene): number {
  const distinct = (links: DrawnLink[], by: "kind" | "site"): number =>
    new Set(links.map((link) => link[by])).size;
  const interest = devices.map(
    ({ links }) => 10 * distinct(links, "kind") + distinct(links, "site") - 2 * count(links, "missed"),
  );
  return interest.indexOf(Math.max(...interest));
}

const kindsIn = ({ judged }: MapScene): LinkKind[] =>
  judged ? ["measured", "inferred", "missed", "false"] : ["measured", "inferred"];

function placesLegend({ clutter }: MapScene): Legend {
  const dot = (stroke: string, opacity = 1): Legend[string] => ({ stroke, opacity, dot: true });
  const [site, device] = [dot(SITE_COLOUR), dot("currentColor", 0.6)];
  if (!clutter) return { site, "device, drawn amid the sites that heard it": device };
  return { site, device, scatterer: dot(SCATTERER_COLOUR), blocker: dot("currentColor", 0.2) };
}

function tallyOf(scene: MapScene, picked: number): HTMLElement {
  const { devices } = scene;
  const lines = kindsIn(scene).map((kind) => {
    const counts = devices.map(({ links }) => count(links, kind));
    const cells = [counts[picked] ?? 0, counts.reduce((sum, each) => sum + each, 0)];
    return html(
      "tr",
      {},
      html("td", {}, swatchImage(LINK_STYLES[kind]), MEANINGS[kind]),
      ...cells.map((cell) => html("td", {}, cell.toLocaleString("en"))),
    );
  });
  const header = html("tr", {}, ...["", "Device", "Frame"].map((title) => html("th", {}, title)));
  return html("table", { class: "tally" }, header, ...lines);
}

export function createMap(veil?: HTMLElement): {
  picture: HTMLElement;
  tally: HTMLElement;
  show(scene: MapScene): void;
} {
  const drawing = svg("svg", {
    viewBox: `0 0 ${SIZE} ${SIZE}`,
    role: "img",
    "aria-label": "Map of the network",
    onclick: pickNearest,
  });
  const zoom = html("input", { type: "checkbox", role: "switch", onchange: draw });
  const [heading, counts, key] = [html("h2", { "aria-live": "polite" }), html("div"), html("div")];
  let scene: MapScene | undefined;
  let view: Projection;
  let picked = -1;

  function draw(): void {
    if (!scene) return;
    const { sites, devices } = scene;
    const device = devices[picked] && {
      ...devices[picked],
      links: devices[picked].links.slice(0, DRAWN_LINKS),
    };
    const near = zoom.checked && device && [device, ...device.links.map(({ site }) => sites[site])];
    view = near ? fit(near, 70) : fit([...sites, ...devices], 22);
    fill(drawing, ...drawNetwork(scene, view), ...(device ? drawLinks(scene, device, view) : []));
    heading.textContent = device ? `Links of device ${device.id}` : "No device was detected";
    fill(counts, tallyOf(scene, picked));
  }

  function pickNearest(event: MouseEvent): void {
    if (!scene) return;
    const { x, y } = pointIn(drawing, event);
    const distances = scene.devices.map((device) =>
      Math.hypot(view.xy(device)[0] - x, view.xy(device)[1] - y),
    );
    picked = distances.indexOf(Math.min(...distances));
    draw();
  }

  function step(by: number): void {
    if (!scene) return;
    picked = (picked + by + scene.devices.length) % scene.devices.length;
    draw();
  }

  function show(next: MapScene): void {
    // The pick stays while only the classifier changes.
    const same = scene?.devices[picked] && scene.devices[picked].xM === next.devices[picked]?.xM;
    if (!same) picked = showpiece(next);
    scene = next;
    fill(key, legend(placesLegend(next)));
    draw();
  }

  function save(): void {
    if (!scene) return;
    const links = kindsIn(scene).map((kind) => [MEANINGS[kind], LINK_STYLES[kind]]);
    downloadDrawing("map.svg", drawing, { ...placesLegend(scene), ...Object.fromEntries(links) });
  }

  const header = html(
    "header",
    {},
    html("h2", {}, "The network", html("span", { class: "unit" }, "pick a device")),
    html("label", { class: "toggle" }, zoom, "Zoom to it"),
    button("SVG", save, {
      class: "plain",
      "aria-label": "Download the map as SVG",
    }),
  );
  const steps = html(
    "div",
    { class: "actions" },
    button("‹", () => step(-1), { "aria-label": "Previous device" }),
    button("›", () => step(1), { "aria-label": "Next device" }),
  );
  return {
    picture: html(
      "div",
      { class: "picture" },
      header,
      html("div", { class: "veiled map" }, drawing, veil),
      key,
    ),
    tally: html("div", { class: "of-scene" }, html("header", {}, heading, steps), counts),
    show,
  };
}
