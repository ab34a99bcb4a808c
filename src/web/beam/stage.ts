// The cell with its handles, beside the delays and the player.
import { button, fill, html, svg } from "../dom.ts";
import { withValue } from "../draft/draft.ts";
import { lockOf } from "../draft/locks.ts";
import { freeName, withEntry } from "../draft/named.ts";
import { downloadDrawing } from "../files.ts";
import { type Legend, legend } from "../results/legend.ts";
import { createScoreboard } from "../results/scoreboard.ts";
import { SceneLoader } from "../scene-loader.ts";
import type { Session } from "../session.ts";
import { HOT_COLOUR, HOT_RADIUS, SERVED_COLOUR, drawCell } from "./cell.ts";
import { RADIUS, withEdgeMoved } from "./geometry.ts";
import { Handle } from "./handle.ts";
import { Player } from "./player.ts";
import type { BeamScene } from "./scene.ts";

const VIEW_BOX = "-292 -292 584 584";

const LEGEND: Legend = {
  waiting: { stroke: "currentColor", dot: true },
  "served now": { stroke: SERVED_COLOUR, dot: true },
  "served before": { stroke: "currentColor", opacity: 0.25, dot: true },
  "hot spot": { stroke: HOT_COLOUR },
};
const HOTSPOT = "traffic.hotspot";

export function createStage(session: Session): HTMLElement {
  const [picture, edgeLayer] = [svg("g"), svg("g")];
  const scoreboard = createScoreboard(session, ["meanDelaySlots"], "lower");
  let scene: BeamScene | undefined;
  let edgeHandles: Handle[] = [];
  let episode = 0;

  const loader = new SceneLoader(
    session,
    "beamScene",
    (next) => {
      scene = next;
      scoreboard.preview(next.shown, next.delay);
      // The policy is that of an earlier training, and the table will train afresh.
      if (session.finished?.policies[next.shown]) scoreboard.outdate();
      player.load(next);
    },
    scoreboard.outdate,
  );
  function refresh(): void {
    const { scenario, shown, finished } = session;
    void loader.request({ scenario, shown, episode, policy: finished?.policies[shown] });
  }
  const player = new Player(draw, () => {
    episode++;
    player.slot = 0;
    refresh();
  });

  const edgesPath = (): string => `schemes.${session.shown}.edgesDeg`;
  const isMovable = (): boolean =>
    session.at(edgesPath()).key !== undefined && !lockOf(session.draft, edgesPath());

  /** A fixed layout is read from the scenario, which is ahead of the scene during a drag. */
  function edgesNow(): number[] {
    const drawn = scene!.slots[player.slot].layout.edgesDeg;
    const value = isMovable() ? session.at(edgesPath()).value : undefined;
    const usable = Array.isArray(value) && value.length === drawn.length && value.every(Number.isFinite);
    return usable ? (value as number[]) : drawn;
  }

  /** Only a fixed scheme has edges to move. Any other hands its layout to a new scheme. */
  function moveEdge(edge: number, angleDeg: number): void {
    const before = edgesNow();
    const edgesDeg = withEdgeMoved(before, edge, angleDeg);
    if (edgesDeg[edge] === before[edge]) return;
    player.pause();
    const receiver = session.at(`schemes.${session.shown}.receiver`).value;
    const copy = { type: "fixed", edgesDeg, ...(receiver ? { receiver } : {}) };
    session.edit(
      (draft) =>
        isMovable()
          ? withValue(draft, edgesPath(), edgesDeg)
          : withEntry(draft, "schemes", freeName(session.schemes, "mine"), copy),
      { dragging: `edge ${edge}` },
    );
    placeHandles();
  }

  const hotHandle = new Handle("Hot spot", "hot", HOT_RADIUS, 0, (angleDeg) => {
    const { sectors, slots } = scene!;
    const turned = Math.round(((angleDeg - slots[player.slot].driftDeg) * sectors) / 360);
    const sector = ((turned % sectors) + sectors) % sectors;
    if (sector === session.at(HOTSPOT).value) return;
    session.edit((draft) => withValue(draft, HOTSPOT, sector), { dragging: HOTSPOT });
    scene!.hotspot = sector;
    placeHandles();
  });
  hotHandle.element.style.display = "none";

  function placeHandles(): void {
    const { hotspot, sectors, slots } = scene!;
    const edgesDeg = edgesNow();
    if (edgeHandles.length !== edgesDeg.length) {
      edgeHandles = edgesDeg.map(
        (_, i) => new Handle(`Beam edge ${i + 1}`, "edge", RADIUS, 1, (angleDeg) => moveEdge(i, angleDeg)),
      );
      fill(edgeLayer, ...edgeHandles.map(({ element }) => element));
    }
    edgeHandles.forEach((handle, i) => handle.place(edgesDeg[i], `${Math.round(edgesDeg[i])} degrees`));
    hotHandle.element.style.display = hotspot === undefined || lockOf(session.draft, HOTSPOT) ? "none" : "";
    hotHandle.place(
      ((hotspot ?? 0) * 360) / sectors + slots[player.slot].driftDeg,
      `sector ${hotspot}`,
      360 / sectors,
    );
  }

  function draw(): void {
    fill(picture, ...drawCell(scene!, player.slot));
    placeHandles();
  }

  session.on(["edit"], refresh);
  session.on(["result"], () => session.finished!.policies[session.shown] && refresh());
  const drawing = svg(
    "svg",
    { viewBox: VIEW_BOX, role: "group", "aria-label": "The cell" },
    picture,
    edgeLayer,
    hotHandle.element,
  );
  const header = html(
    "header",
    {},
    html("h2", {}, "The cell", html("span", { class: "unit" }, "drag a beam edge, or the hot spot")),
    button("SVG", () => downloadDrawing("cell.svg", drawing, LEGEND), {
      class: "plain",
      "aria-label": "Download the cell as SVG",
    }),
  );
  return html(
    "section",
    { class: "card stage" },
    html(
      "div",
      { class: "picture" },
      header,
      html("div", { class: "veiled" }, drawing, loader.veil),
      legend(LEGEND),
    ),
    html("div", { class: "readout" }, scoreboard.element, player.element),
  );
}
