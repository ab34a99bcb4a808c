// The few settings that a view puts first, as sliders, rows of buttons and files.
import { type Part, createList, html, set, uniqueId } from "../dom.ts";
import { withValue } from "../draft/draft.ts";
import { keyAt, parentOf } from "../draft/keys.ts";
import { fileAt, lockOf } from "../draft/locks.ts";
import { valueInWords } from "../../report/names.ts";
import type { Session } from "../session.ts";
import { createFileActions, faultsWithin, showFault, valueInForce } from "./field.ts";

/** Null is the key left out. A knob with neither `steps` nor `choices` takes a file. */
export interface Knob {
  path: string;
  label: string;
  /** Where a slider stops, or "standard" for the values that the standard has. */
  steps?: (number | null)[] | "standard";
  /** By their labels, the values of a row of buttons. */
  choices?: Record<string, string | null>;
}

/** What sets a key so that a knob would throw it away: also a file, or a list that was typed. */
function lockAt({ draft }: Session, path: string): string | undefined {
  const { value } = keyAt(draft.scenario, path);
  return (
    lockOf(draft, path) ??
    fileAt(draft, path) ??
    (Array.isArray(value) ? `a list of ${value.length}` : undefined)
  );
}

function slider(session: Session, { path, label, steps: wanted }: Knob): Part<Knob> {
  const id = uniqueId();
  const input = html("input", { type: "range", id, min: 0, "data-path": path });
  const output = html("span", { class: "value" });
  let steps: readonly (number | null)[] = [];
  input.addEventListener("input", () =>
    session.edit((draft) => withValue(draft, path, steps[input.valueAsNumber]), { dragging: path }),
  );
  function sync(): void {
    const { key, facts } = session.at(path);
    const [value, lock] = [valueInForce(session, path), lockAt(session, path)];
    steps = wanted === "standard" ? (facts?.standard?.values ?? steps) : wanted!;
    const distances = steps.map((step) => Math.abs((step ?? 0) - (typeof value === "number" ? value : 0)));
    set(input, { max: steps.length - 1, disabled: lock !== undefined });
    input.value = String(distances.indexOf(Math.min(...distances)));
    const shown = key?.unit?.startsWith("devices") ? undefined : key;
    output.textContent = lock ?? valueInWords(value ?? "none", shown, label);
    set(input, { "aria-valuetext": output.textContent });
  }
  return { element: html("div", { class: "knob" }, html("label", { for: id }, label), output, input), sync };
}

function buttons(session: Session, { path, label, choices }: Knob): Part<Knob> {
  const name = uniqueId();
  const [labels, values] = [Object.keys(choices!), Object.values(choices!)];
  const inputs = values.map((value) =>
    html("input", { type: "radio", name, class: "unseen", onchange: () => session.change(path, value) }),
  );
  const output = html("span", { class: "value" });
  function sync(): void {
    const lock = lockAt(session, path);
    const value = valueInForce(session, path) ?? values[0];
    inputs.forEach((input, i) =>
      Object.assign(input, { checked: !lock && value === values[i], disabled: !!lock }),
    );
    output.textContent =
      lock ?? (values.includes(value as string) ? "" : valueInWords(value, undefined, label));
  }
  const element = html(
    "div",
    { class: "knob", role: "radiogroup", "aria-label": label },
    html("span", {}, label),
    output,
    html("div", { class: "segments" }, ...inputs.map((input, i) => html("label", {}, input, labels[i]))),
  );
  return { element, sync };
}

function file(session: Session, { path, label }: Knob): Part<Knob> {
  const actions = createFileActions(session, path, label);
  const output = html("span", { class: "value" });
  function sync(): void {
    output.textContent = lockAt(session, path) ?? "";
    actions.sync();
  }
  return { element: html("div", { class: "knob" }, html("span", {}, label), output, actions.element), sync };
}

function createKnob(session: Session, knob: Knob): Part<Knob> {
  const { element, sync } = (knob.steps ? slider : knob.choices ? buttons : file)(session, knob);
  const fault = element.appendChild(html("p", { class: "fault" }));
  return {
    element,
    sync() {
      sync(knob);
      showFault(session, faultsWithin(session, knob.path), fault);
    },
  };
}

/** A knob is left out where its key has no effect, or is not there. */
function isOffered(session: Session, { path }: Knob): boolean {
  const { key, facts } = session.at(path);
  // A group that is left out has no keys until it has a type.
  const holder = path.endsWith(".type") ? session.at(parentOf(session.scenario, path)).key : key;
  return holder !== undefined && !facts?.unused;
}

export function createKnobs(session: Session, knobsOf: (session: Session) => Knob[]): HTMLElement {
  const list = createList<Knob>(
    (knob) => JSON.stringify(knob),
    (knob) => createKnob(session, knob),
  );
  session.on(["edit", "result"], () =>
    list.sync(knobsOf(session).filter((knob) => isOffered(session, knob))),
  );
  return list.element;
}
