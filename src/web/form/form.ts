// Every key of a scenario, as a form.
import { titleOf } from "../../model/titles.ts";
import { isTree, rootKey } from "../../model/tree.ts";
import { type Child, fill, html, set } from "../dom.ts";
import type { Session } from "../session.ts";
import { type Field, changeFromText, createField } from "./field.ts";
import { type Entry, entriesOf } from "./outline.ts";
import { schemeList, schemeActions, schemeEntries } from "./schemes.ts";

function sweepField(session: Session): Field {
  const placeholder = "seed: [1, 2, 3]";
  const control = html("textarea", {
    name: "sweep",
    rows: 3,
    spellcheck: "false",
    "aria-label": "Sweep",
    placeholder,
  });
  control.addEventListener("change", () => changeFromText(session, "sweep", control.value));
  const fault = html("p", { class: "fault" });
  const help =
    "One line for each key: its path, then a list of values. Point at a field's name to see its path.";
  function sync(): void {
    const { sweep } = session.scenario;
    const axes = Object.entries(isTree(sweep) ? sweep : {});
    control.value = axes.map(([path, values]) => `${path}: ${JSON.stringify(values)}`).join("\n");
  }
  const element = html("div", { class: "field wide" }, control, html("p", { class: "help" }, help), fault);
  return { path: "sweep", element, control, fault, sync };
}

export function createForm(session: Session): HTMLElement {
  const form = html("div", { class: "form" });
  const opened = new Set<string>();
  const openers = new Map<string, () => void>();
  let fields: Field[] = [];
  let shape = "";

  function add(field: Field): HTMLElement {
    fields.unshift(field);
    field.sync?.();
    return field.element;
  }

  /** Its fields are made when it is first opened, since a hundred schemes have thousands. */
  function section(path: string, title: Child[], contents: () => HTMLElement[]): HTMLElement {
    const fault = html("p", { class: "fault" });
    const element = html("details", {}, html("summary", {}, ...title), fault);
    function open(): void {
      if (fault === element.lastChild) element.append(...contents());
      element.open = true;
      opened.add(path);
    }
    element.addEventListener("toggle", () => (element.open ? open() : opened.delete(path)));
    if (opened.has(path)) open();
    fields.push({ path, element, fault });
    openers.set(path, open);
    return element;
  }

  function build(entry: Entry): HTMLElement {
    const { path, entries } = entry;
    return entries
      ? section(path, [titleOf(entry.name, entry.key)], () => entries.map(build))
      : add(createField(session, entry));
  }

  /** The form is built again only when it needs other fields, so that typing and focus are not disturbed. */
  function sync(): void {
    const top = entriesOf(rootKey(session.model), session.scenario, "").filter(
      ({ name }) => name !== "model" && name !== "schemes",
    );
    const schemes = schemeEntries(session);
    const now = JSON.stringify([top, schemes], ["path", "entries", "kind"]);
    if (now !== shape) {
      const focused = form.contains(document.activeElement) && document.activeElement!.getAttribute("name");
      [shape, fields] = [now, []];
      openers.clear();
      const schemeSections = schemes.map(({ path, name, kind, entries }) =>
        section(path, [name, html("span", { class: "unit" }, kind)], () => [
          ...entries.map(build),
          schemeActions(session, name),
        ]),
      );
      const loose = top.filter(({ entries }) => !entries);
      fill(
        form,
        html("h2", {}, "Schemes"),
        add({ path: "schemes", ...schemeList(session, schemeSections) }),
        html("h2", {}, "All settings"),
        ...top.filter(({ entries }) => entries).map(build),
        section("", ["General"], () => loose.map(build)),
        section("sweep", ["Sweep"], () => [add(sweepField(session))]),
      );
      for (const { path } of loose) openers.set(path, openers.get("")!);
      fields.find(({ path }) => path === focused)?.control?.focus();
    }
    for (const field of fields) field.sync?.();
  }

  let blamed: Field | undefined;
  function showFault(): void {
    blamed?.fault.replaceChildren();
    blamed?.control?.removeAttribute("aria-invalid");
    const { status } = session;
    if (status.is !== "failed") return;
    const holdsFault = (path: string): boolean => `${status.key}.`.startsWith(`${path}.`);
    // Opening a section adds the sections inside it, which this loop then meets.
    for (const [path, open] of openers) if (holdsFault(path)) open();
    const concerned = fields.filter(({ path }) => holdsFault(path));
    [blamed] = concerned.toSorted((a, b) => b.path.length - a.path.length);
    if (!blamed) return;
    blamed.fault.textContent = status.message.replace(
      `${blamed.path}: `,
      `${blamed.path.split(".").at(-1)} `,
    );
    if (document.activeElement === blamed.control) blamed.fault.scrollIntoView({ block: "nearest" });
    if (blamed.control) set(blamed.control, { "aria-invalid": "true" });
  }

  // Run, too, puts back the values in force where text could not be read.
  session.on(["edit", "settle"], sync);
  session.on(["status"], showFault);
  sync();
  return form;
}
