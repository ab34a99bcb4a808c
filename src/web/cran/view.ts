import { html } from "../dom.ts";
import { createScoreboard } from "../results/scoreboard.ts";
import { SceneLoader } from "../scene-loader.ts";
import type { Session } from "../session.ts";
import type { View } from "../workbench.ts";
import { createMap } from "./map.ts";
import { createOwnData } from "./own-data.ts";

function createStage(session: Session): HTMLElement {
  const scoreboard = createScoreboard(session, ["missRate"], "lower");
  const loader = new SceneLoader(
    session,
    "cranScene",
    (scene) => {
      map.show(scene);
      scoreboard.preview(scene.shown, scene.missRate);
    },
    scoreboard.outdate,
  );
  const map = createMap(loader.veil);
  session.on(["edit"], () => void loader.request({ scenario: session.scenario, shown: session.shown }));
  const note = html(
    "p",
    { class: "note" },
    "The map shows one frame, at the scheme's own threshold. The bars hold every scheme to the scenario's false-alarm rate.",
  );
  return html(
    "section",
    { class: "card stage" },
    map.picture,
    html("div", { class: "readout" }, scoreboard.element, html("div", {}, map.tally, note)),
  );
}

export const cranView: View = {
  title: "Find the links that collisions hide",
  lead:
    "Many radio heads hear each device, but one that meets a collision cannot say who sent. " +
    "A classifier infers those links from the other reports. Your own files go in below.",
  opening: {
    model: "cran",
    replications: 3,
    frames: 1,
    schemes: {
      baseline: { type: "baseline" },
      centroid: { type: "centroid" },
      als: { type: "als" },
      belief: { type: "belief" },
    },
  },
  knobs: () => [
    { path: "access.arrivalRate", label: "Devices a frame", steps: [50, 100, 200, 300, 400, 500, 750, 1000] },
    { path: "access.pilotSlots", label: "Pilot slots", steps: [50, 60, 75, 100, 150, 200, 250] },
    { path: "network.sites", label: "Sites", steps: [10, 25, 50, 75, 100, 150, 200] },
    { path: "network.sectors", label: "Sectors a site", steps: [1, 2, 4, 8] },
    { path: "warmupFrames", label: "Frames to learn from", steps: [0, 1, 2, 4, 8, 16] },
  ],
  stage: (session) => [createStage(session)],
  tools: createOwnData,
  isStaged: ({ id }) => id === "network",
};
