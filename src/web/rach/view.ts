import type { Figure } from "../../model/figure.ts";
import { displayOf, formatEstimate } from "../../report/format.ts";
import { fill, html } from "../dom.ts";
import { FigureCard } from "../results/figure.ts";
import { createScoreboard } from "../results/scoreboard.ts";
import type { Session } from "../session.ts";
import type { View } from "../workbench.ts";

const FACTS = [
  "meanDelayMs",
  "p90DelayMs",
  "collidedShare",
  "meanTransmissions",
  "congestionLossShare",
  "coverageLossShare",
];

/** The timeline. A sweep has no single one, and leads with its first figure instead. */
const isStaged = (figure: Figure, all: Figure[]): boolean =>
  figure === (all.find(({ id }) => id === "timeline") ?? all[0]);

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
    const row = session.rowOf(session.shown);
    const entries = FACTS.map((name) => {
      const { title, scale } = displayOf(name, session.model.metrics[name]);
      const [mean] = formatEstimate(row?.metrics[name], scale).split(" ");
      return html("div", {}, html("dt", {}, title), html("dd", {}, row ? mean : "–"));
    });
    fill(facts, ...entries);
    for (const part of [card.element, facts]) part.classList.toggle("stale", !session.isCurrent);
  });
  const scoreboard = createScoreboard(session, "successProbability", "higher");
  return html(
    "section",
    { class: "card stage" },
    card.element,
    html("div", { class: "readout" }, scoreboard.element, facts),
  );
}

export const rachView: View = {
  title: "When every meter wakes at once",
  lead:
    "The LTE procedure of 3GPP TR 37.868 collapses under a burst, as retries collide with newcomers. " +
    "Barring trades delay for success; beams let colliding devices through.",
  opening: {
    model: "rach",
    replications: 8,
    schemes: {
      plain: {},
      barring: { barring: { type: "estimated" } },
      beams: { beams: 6 },
      mine: { beams: 6, barring: { type: "estimated" } },
    },
  },
  knobs: [
    {
      path: "traffic.devices",
      label: "Devices",
      steps: [1, 2, 5, 10, 15, 20, 25, 30, 40, 50, 75, 100].map((k) => 1000 * k),
    },
    { path: "traffic.shape", label: "How they wake", steps: ["beta", "uniform", "burst"] },
    { path: "rach.preambles", label: "Preambles", steps: [8, 16, 24, 32, 48, 54, 64] },
    {
      path: "schemes.mine.barring.type",
      label: "Barring in “mine”",
      steps: ["none", "fixed", "estimated", "ideal"],
    },
    { path: "schemes.mine.beams", label: "Beams in “mine”", steps: [null, 1, 2, 3, 4, 6, 8, 12, 16, 24] },
  ],
  stage: (session) => [createStage(session)],
  isStaged,
};
