import type { Figure } from "../../model/figure.ts";
import { displayOf, formatEstimate } from "../../report/format.ts";
import { fill, html } from "../dom.ts";
import { FigureCard } from "../results/figure.ts";
import { createScoreboard } from "../results/scoreboard.ts";
import type { Session } from "../session.ts";
import type { View } from "../workbench.ts";
import { rachKnobs } from "./knobs.ts";

const FACTS = [
  "timeToConnectS",
  "successProbability",
  "meanDelayMs",
  "meanTransmissions",
  "energyPerDeviceMj",
];

/** The share connected: over time, or across a sweep. */
const isStaged = (figure: Figure, all: Figure[]): boolean =>
  figure ===
  (all.find(({ id }) => id === "connected" || id.startsWith("sweep-connected-by-share")) ?? all[0]);

function factsOf(session: Session): [title: string, value: string][] {
  const row = session.rowOf(session.shown);
  const metrics = session.finished?.metrics ?? session.model.metrics;
  const facts = FACTS.filter((name) => name in metrics).map((name): [string, string] => {
    const { title, scale } = displayOf(name, metrics[name]);
    return [title, row ? formatEstimate(row.metrics[name], scale).split(" ")[0] : "–"];
  });
  return [...facts, ["Bottleneck", String(row?.used?.bottleneck ?? "–")]];
}

function createStage(session: Session): HTMLElement {
  const card = new FigureCard(0.72);
  const facts = html("dl", { class: "facts" });
  session.on(["result"], () => {
    const { figures } = session.finished!;
    const figure = figures.find((each) => isStaged(each, figures));
    card.element.style.visibility = figure ? "" : "hidden";
    if (figure) card.show(figure);
  });
  session.on(["edit", "result"], () => {
    fill(
      facts,
      ...factsOf(session).map(([title, value]) =>
        html("div", {}, html("dt", {}, title), html("dd", {}, value)),
      ),
    );
    for (const part of [card.element, facts]) part.classList.toggle("stale", !session.isCurrent);
  });
  // Background traffic alone has no event to count from, and nor has a result of 0.1.0.
  const scoreboard = createScoreboard(session, ["connectedByShare", "successProbability"], "higher");
  return html(
    "section",
    { class: "card stage" },
    card.element,
    html("div", { class: "readout" }, scoreboard.element, facts),
  );
}

export const rachView: View = {
  title: "Will your cell get every meter back?",
  lead:
    "When power returns, meters wake together, and their retries collide with newcomers. " +
    "Pick a cell or open your own SIB2. Can you set “mine” to match feedback control?",
  opening: {
    model: "rach",
    replications: 8,
    network: { standard: "nbiot" },
    traffic: { devices: 1000, shape: "uniform", periodS: 60 },
    connectedByS: 180,
    schemes: {
      plain: {},
      barring: { barring: { type: "rotating" } },
      feedback: { control: { type: "feedback" } },
      mine: {},
    },
  },
  knobs: rachKnobs,
  stage: (session) => [createStage(session)],
  isStaged,
};
