// Trains a DDQN as one more scheme, with its curves drawn as they come.
import type { Figure } from "../../model/figure.ts";
import { isTree } from "../../model/tree.ts";
import { button, html } from "../dom.ts";
import { type Draft, withValue } from "../draft/draft.ts";
import { lockOf } from "../draft/locks.ts";
import { freeName, withEntry } from "../draft/named.ts";
import { createGallery } from "../results/figure.ts";
import type { Session } from "../session.ts";

/** Enough to learn which layout suits which hot sector. */
const EPISODES = 500;
const HOTSPOT = "traffic.hotspot";

export const isTrainingFigure = ({ id }: Figure): boolean => id === "training-loss" || id === "action-value";

/** The draft with a DDQN that trains on this learner: the one that is drawn, or the first, or a new one. */
function withTraining(draft: Draft, { schemes, shown }: Session, learner: string): Draft {
  const trains = (label: string): boolean => {
    const scheme = schemes[label];
    return (
      isTree(scheme) && scheme.type === "ddqn" && !scheme.policy && !lockOf(draft, `schemes.${label}.learner`)
    );
  };
  const label = [shown, ...Object.keys(schemes)].find(trains);
  if (label) return { ...withValue(draft, `schemes.${label}.learner`, learner), picked: label };
  return withEntry(draft, "schemes", freeName(schemes, "ddqn"), {
    type: "ddqn",
    episodes: EPISODES,
    learner,
  });
}

export function createTraining(session: Session): HTMLElement {
  const gallery = createGallery();
  const roaming = html("input", { type: "checkbox", role: "switch" });
  roaming.addEventListener("change", () =>
    session.change(HOTSPOT, roaming.checked ? "random" : null, { covers: roaming.checked }),
  );
  /** From a press of Train until its result. */
  let training: { before: Draft; scenario: unknown; seen: boolean } | undefined;

  function show(figures: Figure[]): void {
    gallery.show(figures);
    gallery.element.classList.remove("stale");
    if (!training || training.seen || figures.length === 0) return;
    gallery.element.scrollIntoView({ block: "nearest", behavior: "smooth" });
    training.seen = true;
  }

  function train(learner: "fused" | "tfjs"): void {
    const before = training?.before ?? session.draft;
    session.edit((draft) => withTraining(draft, session, learner), { asked: true });
    training = { before, scenario: session.scenario, seen: false };
  }

  session.on(["edit"], () => {
    if (training?.scenario !== session.scenario) training = undefined;
    roaming.disabled = lockOf(session.draft, HOTSPOT) !== undefined;
    roaming.checked = !roaming.disabled && session.at(HOTSPOT).value === "random";
    gallery.element.classList.toggle("stale", !session.isCurrent);
  });
  session.on(["status"], () => {
    if (!training || session.status.is !== "stopped") return;
    // A cancelled training leaves nothing behind.
    const { before } = training;
    training = undefined;
    show([]);
    session.revert(before);
  });
  session.on(["curves"], () => show(session.curves));
  session.on(["result"], () => {
    show(session.finished!.figures.filter(isTrainingFigure));
    training = undefined;
  });
  return html(
    "section",
    { class: "card training" },
    html(
      "header",
      {},
      html("h2", {}, "Let a DDQN steer"),
      html("label", { class: "toggle" }, roaming, "Hot spot anywhere"),
      html(
        "div",
        { class: "actions" },
        button("Train (fused)", () => train("fused"), { class: "primary" }),
        button("Train on tfjs", () => train("tfjs")),
      ),
    ),
    html(
      "p",
      { class: "note" },
      "In each slot the network reads the backlog of every sector, and picks one of the paper's three layouts. " +
        "Turn on “Hot spot anywhere” first: if the hot spot never moves, one layout is always best, and there is little to learn.",
    ),
    gallery.element,
  );
}
