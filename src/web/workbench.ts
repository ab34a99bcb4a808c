// The frame that every model's view shares: settings beside a stage, with the results below.
import type { Figure } from "../model/figure.ts";
import type { Tree } from "../model/tree.ts";
import { type Child, html } from "./dom.ts";
import type { Draft } from "./draft/draft.ts";
import { createForm } from "./form/form.ts";
import { type Knob, createKnobs } from "./form/knobs.ts";
import { createGallery } from "./results/figure.ts";
import { createResults } from "./results/results.ts";
import { createStatus } from "./results/status.ts";
import type { Session } from "./session.ts";
import { createStarters } from "./starters.ts";
import type { ToolInputs } from "./tools/inputs.ts";

/** What is particular to one model. */
export interface View {
  title: string;
  /** A sentence or two for someone who has not read the paper. */
  lead: string;
  /** The scenario that it opens on, which must be quick. */
  opening: Tree;
  knobs: (session: Session) => Knob[];
  /** What stands above the results. */
  stage(session: Session): Child[];
  /** What stands below them. */
  tools?(session: Session, inputs: ToolInputs): Child[];
  /** Whether the stage shows this figure of a result, so that it need not come again. */
  isStaged?(figure: Figure, all: Figure[]): boolean;
}

/** `open` is given a whole new draft, which may be another model's. */
export function createWorkbench(
  view: View,
  session: Session,
  toolInputs: ToolInputs,
  open: (draft: Draft) => void,
): HTMLElement {
  const gallery = createGallery();
  session.on(["result"], () =>
    gallery.show(session.finished!.figures.filter((figure, _, all) => !view.isStaged?.(figure, all))),
  );
  session.on(["edit", "result"], () => gallery.element.classList.toggle("stale", !session.isCurrent));
  return html(
    "div",
    { class: "workbench" },
    html(
      "div",
      { class: "work" },
      html("div", { class: "intro" }, html("h1", {}, view.title), html("p", {}, view.lead)),
      ...view.stage(session),
      createStatus(session),
      html(
        "div",
        { class: "outcome" },
        createResults(session),
        gallery.element,
        ...(view.tools?.(session, toolInputs) ?? []),
      ),
    ),
    html(
      "aside",
      { "aria-label": "Settings" },
      html(
        "div",
        { class: "knobs" },
        html("h2", {}, "Scenario"),
        createStarters(view, session, open),
        createKnobs(session, view.knobs),
      ),
      createForm(session),
    ),
  );
}
