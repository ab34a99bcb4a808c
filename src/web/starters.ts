// Where a scenario comes from: the view's opening, a preset or a file.
import { presetDescriptions, presets } from "../presets/index.ts";
import { html } from "./dom.ts";
import { type Draft, draftOf } from "./draft/draft.ts";
import { filePicker } from "./files.ts";
import { OPENING } from "./history.ts";
import { Lane } from "./lane.ts";
import { notify } from "./notice.ts";
import type { Session } from "./session.ts";
import type { View } from "./workbench.ts";

const reader = new Lane();

export const openingOf = ({ opening }: View): Draft => draftOf(opening, { origin: { name: OPENING } });

export function createStarters(view: View, session: Session, open: (draft: Draft) => void): HTMLElement {
  const names = [
    OPENING,
    ...Object.keys(presets).filter((name) => presets[name].model === view.opening.model),
  ];
  const own = html("option", { disabled: true });
  const options = names.map((name) => html("option", { title: presetDescriptions[name] }, name));
  const select = html("select", { "aria-label": "Preset" }, ...options, own);
  const about = html("p", { class: "help" });
  select.addEventListener("change", () => {
    const name = select.value;
    open(draftOf(presets[name] ?? view.opening, { origin: { name } }));
  });
  session.on(["edit"], () => {
    const name = session.draft.origin?.name ?? "Your scenario";
    const index = names.indexOf(name);
    own.textContent = index < 0 ? name : "Your scenario";
    select.selectedIndex = index < 0 ? names.length : index;
    about.textContent = presetDescriptions[names[index]] ?? "";
  });

  async function openFiles(files: File[]): Promise<void> {
    try {
      const draft = await reader.ask("readDraft", files);
      if (draft) open(draft);
    } catch (error) {
      notify(`This file cannot be opened. ${(error as Error).message}`);
    }
  }
  const picker = filePicker("Open…", openFiles, { name: "Open a scenario file" });
  return html("div", {}, html("div", { class: "actions" }, select, picker), about);
}
