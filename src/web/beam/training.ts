// Trains a DDQN as one more scheme, with its curves drawn as they come.
import type { Figure } from "../../model/figure.ts";
import { type Tree, isTree } from "../../model/tree.ts";
import { withChange } from "../../study/scenario/edit.ts";
import { button, html } from "../dom.ts";
import { createGallery } from "../results/figure.ts";
import type { Session } from "../session.ts";

/** Enough to learn which layout suits which hot sector. */
const EPISODES = 500;

export const isTrainingFigure = ({ id }: Figure): boolean => id === "training-loss" || id === "action-value";

export function createTraining(session: Session): HTMLElement {
  const gallery = createGallery();
  const roaming = html("input", { type: "checkbox", role: "switch", checked: true });

  let awaited = false;

  function show(figures: Figure[]): void {
    gallery.show(figures);
    gallery.element.classList.remove("stale");
    if (awaited && figures.length > 0)
      gallery.element.scrollIntoView({ block: "nearest", behavior: "smooth" });
    awaited &&= figures.length === 0;
  }

  function train(learner: "fused" | "tfjs"): void {
    awaited = true;
    const { ddqn } = session.schemes;
    const own: Tree =
      isTree(ddqn) && ddqn.type === "ddqn" && !ddqn.policy ? ddqn : { type: "ddqn", episodes: EPISODES };
    try {
      const scenario = roaming.checked
        ? withChange(session.scenario, "traffic.hotspot", "random")
        : session.scenario;
      session.replace(withChange(scenario, "schemes.ddqn", { ...own, learner }), {
        shown: "ddqn",
        asked: true,
      });
    } catch (error) {
      session.fail(error);
    }
  }

  session.on(["edit"], () => gallery.element.classList.toggle("stale", !session.isCurrent));
  session.on(["curves"], () => show(session.curves));
  session.on(["result"], () => show(session.finished!.figures.filter(isTrainingFigure)));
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
        "If the hot spot never moves, one layout is always best, and there is little to learn.",
    ),
    gallery.element,
  );
}
