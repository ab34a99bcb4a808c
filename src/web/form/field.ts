// One key as a labelled control, with a place for its fault.
import { titleOf } from "../../model/titles.ts";
import { allowedBy, wordsOf } from "../../model/tree.ts";
import { parseValue } from "../../study/scenario/text.ts";
import { button, fill, html, set, uniqueId } from "../dom.ts";
import { filePicker } from "../files.ts";
import { Lane } from "../lane.ts";
import type { Session } from "../session.ts";
import type { Entry } from "./outline.ts";

export interface Field {
  path: string;
  element: HTMLElement;
  control?: HTMLElement;
  fault: HTMLElement;
  /** Shows the value now in force. */
  sync?: () => void;
}

/** A longer value came from a file, and is not for editing by hand. */
const EDITABLE_LENGTH = 600;

const reader = new Lane();

function textOf(value: unknown): string {
  if (value === undefined || typeof value === "string") return value ?? "";
  return JSON.stringify(value).replaceAll(",", ", ");
}

/** Gives a file key the contents of files. */
export async function loadFiles(session: Session, path: string, files: File[]): Promise<void> {
  try {
    const value = await reader.ask("readKeyFiles", { scenario: session.scenario, path, files });
    if (value !== undefined) session.change(path, value);
  } catch (error) {
    session.fail(error, path);
  }
}

/** Sets a key from what was typed, which is YAML. */
export function changeFromText(session: Session, path: string, text: string): void {
  try {
    session.change(path, parseValue(text, path, { scenario: session.scenario, path }));
  } catch (error) {
    session.fail(error, path);
  }
}

/** Another `type` has other keys, so its group starts afresh. */
export function changeType(session: Session, path: string, type: unknown): void {
  session.change(path.replace(/\.type$/, ""), { type });
}

type Control = [element: HTMLElement, show: (value: unknown) => void];

function choiceControl(session: Session, { path, types }: Entry, choices: unknown[]): Control {
  const names = choices.map((choice) => (choice === null ? "as for all" : textOf(choice)));
  const select = html("select", {}, ...names.map((name) => html("option", {}, name)));
  select.addEventListener("change", () => {
    const choice = choices[select.selectedIndex];
    if (types) changeType(session, path, choice);
    else session.change(path, choice);
  });
  return [select, (value) => (select.selectedIndex = choices.indexOf(value ?? null))];
}

function flagControl(session: Session, { path }: Entry): Control {
  const box = html("input", { type: "checkbox", role: "switch" });
  box.addEventListener("change", () => session.change(path, box.checked));
  return [box, (value) => (box.checked = value === true)];
}

function textControl(session: Session, { path, key, rivals }: Entry): Control {
  const input = html("input", {
    type: "text",
    autocomplete: "off",
    spellcheck: "false",
    title: allowedBy(key),
  });
  input.addEventListener("change", () => changeFromText(session, path, input.value));
  let before: string | undefined;
  function show(value: unknown): void {
    const unused = rivals.some((rival) => session.at(rival).value !== undefined);
    const text = unused ? "" : textOf(Array.isArray(value) ? value.slice(0, EDITABLE_LENGTH) : value);
    const long = text.length > EDITABLE_LENGTH;
    input.placeholder = unused ? "not in use" : long ? "from a file" : "not set";
    // What is being typed stays, unless the value itself has moved.
    if (text !== before || document.activeElement !== input) input.value = long ? "" : text;
    before = text;
  }
  return [input, show];
}

function controlOf(session: Session, entry: Entry): Control {
  const { forms, optional } = entry.key;
  const unset = optional ? [null] : [];
  if (entry.types) return choiceControl(session, entry, entry.types);
  if (forms.every((form) => form.is === "word"))
    return choiceControl(session, entry, [...unset, ...wordsOf(entry.key)]);
  if (forms.some((form) => form.is !== "flag")) return textControl(session, entry);
  return optional ? choiceControl(session, entry, [null, true, false]) : flagControl(session, entry);
}

export function createField(session: Session, entry: Entry): Field {
  const { path, key } = entry;
  const [control, show] = controlOf(session, entry);
  const [id, helpId, faultId] = [uniqueId(), uniqueId(), uniqueId()];
  const fault = html("p", { class: "fault", id: faultId });
  const wide = key.forms.some((form) => form.is === "list" || form.is === "group");
  const label = html("label", { for: id, title: path });
  const element = html(
    "div",
    { class: wide ? "field wide" : "field" },
    fill(label, titleOf(entry.name, key), key.unit && html("span", { class: "unit" }, ` ${key.unit}`)),
    set(control, { id, name: path, "aria-describedby": `${helpId} ${faultId}` }),
    html("p", { class: "help", id: helpId }, key.description),
    key.read &&
      html(
        "div",
        { class: "actions" },
        filePicker("Choose a file", (files) => loadFiles(session, path, files), { name: `File for ${path}` }),
        button("Clear", () => session.change(path, null), { "aria-label": `Clear ${path}` }),
      ),
    fault,
  );
  return { path, element, control, fault, sync: () => show(session.at(path).value) };
}
