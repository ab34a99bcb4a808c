// The browser's history holds the whole page at each step. So Back undoes a change, and a reload loses nothing.
import { button } from "./dom.ts";
import type { Draft } from "./draft/draft.ts";
import { formatLink } from "./link.ts";
import { notify } from "./notice.ts";
import type { ToolInput } from "./tools/inputs.ts";

export interface PageState {
  view: string;
  /** By view. One that has none is as it opens. */
  drafts: Record<string, Draft>;
  /** By file tool. */
  tools?: Record<string, ToolInput>;
}

interface Entry extends PageState {
  /** How far back the page stood before its latest change, or 0 if there was none. Turning to another view is no change. */
  undoSteps: number;
}

/**
 * By id, the files that the tools were given. Each step keeps them beside its entry, where a browser has the Navigation API.
 * Inside the entry they would put all of it at risk: Chromium drops a state that holds a file once the page has been left.
 */
export const chosenFiles = new Map<number, File>();
const { navigation } = globalThis as {
  navigation?: {
    currentEntry?: { getState(): unknown } | null;
    updateCurrentEntry(entry: { state: unknown }): void;
  };
};

const undoButtons: HTMLButtonElement[] = [];
let undoSteps = 0;

function setUndoSteps(steps: number): void {
  undoSteps = steps;
  for (const each of undoButtons) each.disabled = steps === 0;
}

export function createUndoButton(): HTMLElement {
  const undo = button("Undo", () => history.go(-undoSteps), { disabled: undoSteps === 0 });
  undoButtons.push(undo);
  return undo;
}

/** The page as the present step holds it. A link that has just been followed holds none. */
export function recalled(): PageState | undefined {
  const entry = history.state as Entry | null;
  if (!entry?.drafts) return undefined;
  setUndoSteps(entry.undoSteps);
  const files = navigation?.currentEntry?.getState() as typeof chosenFiles | undefined;
  files?.forEach((file, id) => chosenFiles.set(id, file));
  return entry;
}

/** The address of the open view. Undefined where its scenario is too long for one. */
export function linkOf({ view, drafts }: PageState): string | undefined {
  const { scenario, picked, origin } = drafts[view] ?? {};
  return formatLink({ view, scenario: origin?.name === OPENING ? undefined : scenario, shown: picked });
}

export const OPENING = "Opening scenario";

/**
 * A "change" or a "turn" to another view is a new step, and "more" of the latest one takes its place.
 * Where a link was `followed`, the browser has added the step already.
 */
export function record(state: PageState, kind: "change" | "turn" | "more", followed = false): void {
  const steps = { change: 1, turn: undoSteps && undoSteps + 1, more: undoSteps }[kind];
  const entry: Entry = { ...state, undoSteps: steps };
  const address = linkOf(state) ?? formatLink({ view: state.view });
  try {
    if (kind === "more" || followed) history.replaceState(entry, "", address);
    else history.pushState(entry, "", address);
    setUndoSteps(steps);
    if (chosenFiles.size > 0) navigation?.updateCurrentEntry({ state: chosenFiles });
  } catch {
    notify(
      "The browser refused to keep this step, so Undo or a reload would lose it. Download the scenario to keep it.",
    );
  }
}
