// The few settings that a view puts first, as sliders and switches.
import { formatValue } from "../../report/format.ts";
import { html, set, uniqueId } from "../dom.ts";
import type { Session } from "../session.ts";
import { changeType } from "./field.ts";

export interface Knob {
  path: string;
  label: string;
  /** Numbers make a slider that stops at each, and words a row of buttons. Null is the key left out. */
  steps: (number | null)[] | string[];
}

function slider(session: Session, { path, label }: Knob, steps: (number | null)[]): HTMLElement {
  const id = uniqueId();
  const input = html("input", { type: "range", id, min: 0, max: steps.length - 1, "data-path": path });
  const output = html("span", { class: "value" });
  input.addEventListener("input", () => session.change(path, steps[input.valueAsNumber], { dragging: true }));
  function sync(): void {
    const { key, value } = session.at(path);
    const distances = steps.map((step) => Math.abs((step ?? 0) - (typeof value === "number" ? value : 0)));
    input.value = String(distances.indexOf(Math.min(...distances)));
    const unit = key?.unit && !key.unit.startsWith("devices") ? ` ${key.unit}` : "";
    const other = Array.isArray(value) ? `${value.length} given` : formatValue(value ?? "none");
    const { sweep } = session.scenario;
    output.textContent = Object.hasOwn(sweep ?? {}, path)
      ? "swept"
      : typeof value === "number"
        ? `${value.toLocaleString("en")}${unit}`
        : other;
    set(input, { "aria-valuetext": output.textContent });
  }
  session.on(["edit"], sync);
  sync();
  return html("div", { class: "knob" }, html("label", { for: id }, label), output, input);
}

function choices(session: Session, { path, label }: Knob, words: string[]): HTMLElement {
  const name = uniqueId();
  const choose = (word: string): void =>
    path.endsWith(".type") ? changeType(session, path, word) : session.change(path, word);
  const inputs = words.map((word) =>
    html("input", { type: "radio", name, class: "unseen", onchange: () => choose(word) }),
  );
  const sync = (): void =>
    inputs.forEach((input, i) => (input.checked = session.at(path).value === words[i]));
  session.on(["edit"], sync);
  sync();
  const options = inputs.map((input, i) => html("label", {}, input, words[i]));
  return html(
    "div",
    { class: "knob", role: "radiogroup", "aria-label": label },
    html("span", {}, label),
    html("div", { class: "segments" }, ...options),
  );
}

export function createKnob(session: Session, knob: Knob): HTMLElement {
  const { steps } = knob;
  return typeof steps[0] === "string"
    ? choices(session, knob, steps as string[])
    : slider(session, knob, steps as (number | null)[]);
}
