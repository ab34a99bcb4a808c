// The control of a field: a menu, a switch or a box for text.
import { allowedBy, isTree } from "../../model/tree.ts";
import { fill, html, set } from "../dom.ts";
import { keyAt, takesFile } from "../draft/keys.ts";
import { fileAt } from "../draft/locks.ts";
import { textOf } from "../draft/words.ts";
import type { Session } from "../session.ts";
import { choose, enter, loadParser } from "./input.ts";
import type { Entry } from "./outline.ts";

export interface Control {
  element: HTMLInputElement | HTMLSelectElement | HTMLTextAreaElement;
  /** Shows what runs. `lock` says what sets the key in the user's place. */
  sync: (lock: string | undefined) => void;
}

/** Characters on a line of a wide field, and the most lines that it takes before it scrolls. */
const [LINE_LENGTH, MOST_LINES] = [30, 8];

/** A group that can be switched off is on where it has keys. */
const choiceOf = (value: unknown): unknown => (isTree(value) ? true : (value ?? null));
const nameOf = (choice: unknown): string =>
  typeof choice === "boolean" ? (choice ? "yes" : "no") : textOf(choice);

function menu(session: Session, { path, choices: offered }: Entry): Control {
  const element = html("select");
  let [choices, names]: [unknown[], string[]] = [[], []];
  element.addEventListener("change", () => choose(session, path, choices[element.selectedIndex]));
  function sync(lock: string | undefined): void {
    const { value, facts } = session.at(path);
    const group = path.endsWith(".type") ? keyAt(session.scenario, path.slice(0, -5)) : undefined;
    // A group that is left out is of its first type.
    const current = choiceOf(value ?? (group?.key?.optional && !group.value ? offered![0] : null));
    // A value that is not on offer is shown all the same, since it is the one that is at fault.
    choices = offered!.includes(current) ? offered! : [...offered!, current];
    const next = choices.map((choice) => {
      const name = choice === null ? "not set" : nameOf(choice);
      const isOpen =
        choice === current && (choice === null || choice === "auto") && facts?.value !== undefined;
      return choice === current && lock ? lock : isOpen ? `${name}: ${nameOf(choiceOf(facts.value))}` : name;
    });
    if (next.join() !== names.join())
      fill(element, ...(names = next).map((name) => html("option", {}, name)));
    element.selectedIndex = choices.indexOf(current);
  }
  return { element, sync };
}

function toggle(session: Session, { path }: Entry): Control {
  const element = html("input", { type: "checkbox", role: "switch" });
  element.addEventListener("change", () => choose(session, path, element.checked));
  return { element, sync: () => (element.checked = session.at(path).value === true) };
}

function sweepText(sweep: unknown): string {
  if (!isTree(sweep)) return textOf(sweep);
  return Object.entries(sweep)
    .map(([path, values]) => `${path}: ${textOf(values)}`)
    .join("\n");
}

/** What was typed, or else the file's name, the value, or the value in force of a key that is left out. */
function textAt(session: Session, path: string): string {
  const { draft } = session;
  const { value, facts } = session.at(path);
  const text = draft.typed[path]?.text ?? fileAt(draft, path);
  return text ?? (path === "sweep" ? sweepText(value) : textOf(value ?? facts?.value));
}

export const isWide = ({ path, key, choices }: Entry): boolean =>
  !choices &&
  (path === "sweep" || key.forms.some(({ is }) => is !== "number" && is !== "word" && is !== "text"));

function textBox(session: Session, entry: Entry): Control {
  const { path, key } = entry;
  const element = isWide(entry) ? html("textarea") : html("input", { type: "text" });
  let before: string | undefined;
  let entered: string | undefined;
  function commit(): void {
    if (element.value === entered) return;
    entered = element.value;
    void enter(session, path, entered).then(() => {
      // A field that was cleared shows its default again, unless the user has typed on.
      if (element.value === entered) element.value = entered = textAt(session, path);
    });
  }
  set(element, {
    autocomplete: "off",
    autocapitalize: "off",
    spellcheck: "false",
    title: path === "sweep" ? undefined : allowedBy(key),
    onfocus: () => loadParser().catch(() => {}),
    onchange: commit,
    onkeydown(event: KeyboardEvent) {
      if (event.key !== "Enter" || path === "sweep") return;
      event.preventDefault();
      commit();
    },
  });
  function sync(lock: string | undefined): void {
    const { draft } = session;
    const text = lock ? "" : textAt(session, path);
    const empty = takesFile(draft.scenario, path) ? "no file" : "not set";
    element.placeholder = lock ?? (path === "sweep" ? "seed: [1, 2, 3]" : empty);
    element.readOnly = fileAt(draft, path) !== undefined;
    element.classList.toggle("usual", keyAt(draft.scenario, path).value === undefined && !draft.typed[path]);
    // What is being typed stays, unless the value itself has moved.
    if (text === before) return;
    element.value = entered = before = text;
    const lines = text.split("\n").reduce((sum, line) => sum + Math.ceil((line.length + 1) / LINE_LENGTH), 0);
    if (isWide(entry))
      set(element, { rows: Math.min(MOST_LINES, Math.max(lines, path === "sweep" ? 3 : 1)) });
  }
  return { element, sync };
}

export function createControl(session: Session, entry: Entry): Control {
  if (!entry.choices) return textBox(session, entry);
  return entry.choices.join() === "true,false" ? toggle(session, entry) : menu(session, entry);
}
