// The frame that every model's view shares: settings beside a stage, with the results below.
import type { Figure } from "../model/figure.ts";
import type { Tree } from "../model/tree.ts";
import { presetDescriptions, presets } from "../presets/index.ts";
import { type Child, html } from "./dom.ts";
import { filePicker } from "./files.ts";
import { createForm } from "./form/form.ts";
import { type Knob, createKnob } from "./form/knobs.ts";
import { Lane } from "./lane.ts";
import { createGallery } from "./results/figure.ts";
import { createResults } from "./results/results.ts";
import { createStatus } from "./results/status.ts";
import type { Session } from "./session.ts";

/** What is particular to one model. */
export interface View {
  title: string;
  /** A sentence or two for someone who has not read the paper. */
  lead: string;
  /** The scenario that it opens on, which must be quick. */
  opening: Tree;
  knobs: Knob[];
  /** What stands above the results. */
  stage(session: Session): Child[];
  /** What stands below them. */
  tools?(session: Session): Child[];
  /** Whether the stage shows this figure of a result, so that it need not come again. */
  isStaged?(figure: Figure, all: Figure[]): boolean;
}

const reader = new Lane();

function starters(view: View, session: Session, open: (scenario: Tree) => void): HTMLElement {
  const names = Object.keys(presets).filter((name) => presets[name].model === view.opening.model);
  const scenarios = [view.opening, ...names.map((name) => presets[name])];
  const select = html(
    "select",
    { "aria-label": "Preset" },
    html("option", {}, "Opening scenario"),
    ...names.map((name) => html("option", { title: presetDescriptions[name] }, name)),
    html("option", { disabled: true }, "Your scenario"),
  );
  const about = html("p", { class: "help" });
  select.addEventListener("change", () => open(scenarios[select.selectedIndex]));
  function sync(): void {
    const index = scenarios.indexOf(session.scenario);
    select.selectedIndex = index < 0 ? scenarios.length : index;
    about.textContent = presetDescriptions[names[index - 1]] ?? "";
  }
  session.on(["edit"], sync);
  sync();

  async function openFile([file]: File[]): Promise<void> {
    const scenario = await reader.ask("readScenarioFile", file).catch((error) => session.fail(error));
    if (scenario) open(scenario);
  }
  const picker = filePicker("Open…", openFile, { name: "Open a scenario file" });
  return html("div", {}, html("div", { class: "actions" }, select, picker), about);
}

/** `open` is given a whole new scenario, which may be another model's. */
export function createWorkbench(view: View, session: Session, open: (scenario: Tree) => void): HTMLElement {
  const gallery = createGallery();
  session.on(["result"], () =>
    gallery.show(session.finished!.figures.filter((figure, _, all) => !view.isStaged?.(figure, all))),
  );
  session.on(["edit", "result"], () => gallery.element.classList.toggle("stale", !session.isCurrent));
  const knobs = view.knobs.map((knob) => createKnob(session, knob));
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
        ...(view.tools?.(session) ?? []),
      ),
    ),
    html(
      "aside",
      { "aria-label": "Settings" },
      html("div", { class: "knobs" }, html("h2", {}, "Scenario"), starters(view, session, open), ...knobs),
      createForm(session),
    ),
  );
}
