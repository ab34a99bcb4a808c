// One key as a labelled control, with its fault.
import { titleOf, unitAfter } from "../../model/titles.ts";
import { listValues } from "../../rach/network/parameters.ts";
import { type Part, button, fill, html, set, uniqueId } from "../dom.ts";
import { withUnread } from "../draft/draft.ts";
import type { Fault } from "../draft/faults.ts";
import { isWithin, keyAt, takesFile } from "../draft/keys.ts";
import { casesSetting, lockOf } from "../draft/locks.ts";
import { valueInWords } from "../../report/names.ts";
import { faultInWords, inWords, placeOf } from "../draft/words.ts";
import { filePicker } from "../files.ts";
import type { Session } from "../session.ts";
import { createControl, isWide } from "./controls.ts";
import { loadFiles } from "./input.ts";
import type { Entry } from "./outline.ts";

export const faultsWithin = ({ status }: Session, path: string): Fault[] =>
  status.is === "failed" ? status.faults.filter((fault) => isWithin(fault.path, path)) : [];

/** Writes the first of these faults into its place, and marks the control. */
export function showFault(
  session: Session,
  [fault]: Fault[],
  place: HTMLElement,
  control?: HTMLElement,
): void {
  const text = fault ? faultInWords(session.scenario, fault) : "";
  if (control) set(control, { "aria-invalid": fault && "true" });
  if (text === place.textContent) return;
  place.textContent = text;
  if (text && document.activeElement === control) place.scrollIntoView({ block: "nearest" });
}

/** The number behind a key that is left out or "auto": as the model says, or as the result of this scenario does. */
export function valueInForce(session: Session, path: string): unknown {
  const { value, facts } = session.at(path);
  if (value !== undefined && value !== "auto") return value;
  const label = Object.keys(session.schemes).find((each) => isWithin(path, `schemes.${each}`));
  const row = session.isCurrent ? session.rowOf(label ?? session.shown) : undefined;
  return facts?.value ?? row?.used?.[label ? path.slice(`schemes.${label}.`.length) : path] ?? value;
}

/** What holds for a key in this scenario alone. */
function hintsAt(session: Session, { path, choices }: Entry): string[] {
  const { draft, scenario } = session;
  const { key, value, facts } = session.at(path);
  const inForce = valueInForce(session, path);
  const rounded = typeof inForce === "number" ? Number(inForce.toPrecision(6)) : inForce;
  const aside = Object.keys(draft.aside).filter((place) => place.startsWith(`${path}.`) && path === "sweep");
  return [
    value === "auto" && inForce !== value && !choices && `Here auto is ${valueInWords(rounded, key, "")}.`,
    facts?.unused && "It has no effect in this scenario.",
    facts?.standard && `The standard has ${listValues(facts.standard.values)}.`,
    casesSetting(draft, path) === "some" && "Some cases have their own.",
    ...aside.map(
      (place) => `The sweep of ${placeOf(scenario, place.slice(6))} returns when that key is in use again.`,
    ),
  ].filter((hint) => typeof hint === "string");
}

/** The buttons of a key that takes a file. */
export function createFileActions(session: Session, path: string, name: string): Part<void> {
  function remove(): void {
    if (session.draft.typed[path]?.fault) session.edit((draft) => withUnread(draft, path));
    else session.change(path, null);
  }
  const clear = button("Remove", remove, { "aria-label": `Remove ${name}` });
  const picker = filePicker("Choose a file", (files) => loadFiles(session, path, files), {
    name: `File for ${name}`,
  });
  return {
    element: html("div", { class: "actions" }, picker, clear),
    sync() {
      const { value } = keyAt(session.scenario, path);
      clear.hidden =
        typeof value !== "object" && typeof value !== "string" && !session.draft.typed[path]?.fault;
    },
  };
}

export function createField(session: Session, entry: Entry): Part<Entry> {
  const { path, name, key } = entry;
  const control = createControl(session, entry);
  const [id, helpId, faultId] = [uniqueId(), uniqueId(), uniqueId()];
  const [help, hints] = [
    html("p", { class: "help", id: helpId }, inWords(session.scenario, key.description ?? "")),
    html("p", { class: "help hint" }),
  ];
  const fault = html("p", { class: "fault", id: faultId });
  const title = key.forms[0]?.is === "other" && !key.description ? name : titleOf(name, key);
  const unit = unitAfter(title, key);
  const offers = html("datalist", { id: uniqueId() });
  const files = takesFile(session.scenario, path) ? createFileActions(session, path, path) : undefined;
  const element = html(
    "div",
    { class: isWide(entry) || title.length > 22 ? "field wide" : "field" },
    html("label", { for: id, title: path }, title, unit && html("span", { class: "unit" }, ` ${unit}`)),
    set(control.element, { id, name: path, "aria-describedby": `${helpId} ${faultId}`, list: offers.id }),
    fault,
    help,
    hints,
    offers,
    files?.element,
  );
  function sync(): void {
    const lock = lockOf(session.draft, path);
    const isAtFault = faultsWithin(session, path).length > 0;
    // A scenario from a file may give a key beside its stand-in. That one must be open, to be cleared.
    control.element.disabled = lock !== undefined && !isAtFault;
    control.sync(control.element.disabled ? lock : undefined);
    hints.textContent = lock ? "" : hintsAt(session, entry).join(" ");
    const values = session.at(path).facts?.standard?.values ?? [];
    if (offers.dataset.of !== values.join())
      fill(offers, ...values.map((value) => html("option", { value })));
    offers.dataset.of = values.join();
    files?.sync();
    if (files) files.element.hidden = lock !== undefined;
    // The switch of a group has the group's own path, but not the faults of its keys.
    const faults = faultsWithin(session, path).filter((each) => !entry.choices || each.path === path);
    showFault(session, faults, fault, control.element);
  }
  return { element, sync };
}
