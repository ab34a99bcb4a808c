// Every key of a scenario that has an effect, as a form.
import { LIMITS } from "../../base/limits.ts";
import { titleOf } from "../../model/titles.ts";
import { isTree } from "../../model/tree.ts";
import { type Part, button, createList, html } from "../dom.ts";
import { isWithin, keyAt, standInFor } from "../draft/keys.ts";
import { withCopy, withName, withoutEntry } from "../draft/named.ts";
import type { Session } from "../session.ts";
import { createField, faultsWithin, showFault } from "./field.ts";
import { type Entry, entriesOf } from "./outline.ts";

interface Form {
  session: Session;
  /** The path of a section that is about to appear, and should be open. */
  opening?: string;
}

const valueAt = (session: Session, path: string): unknown =>
  path === "schemes" ? session.schemes : session.at(path).value;

/** A key with no effect is hidden, unless the user has given it a value. */
function isShown(session: Session, { path, is }: Entry): boolean {
  const { scenario, typed } = session.draft;
  const { key, value } = keyAt(scenario, path);
  if (faultsWithin(session, path).length > 0 || typed[path]) return true;
  if (value !== undefined && value !== key?.default) return true;
  if (path === "case") return scenario.cases !== undefined;
  return !session.at(path).facts?.unused && (is === "field" || !standInFor(scenario, path));
}

/** The fields and sections of some entries, and under them the faults within `path` that none of them shows. */
function createEntries(form: Form, path?: string, list?: string): Part<Entry[]> {
  const { session } = form;
  const parts = createList<Entry>(
    ({ path, is, key, choices }) => JSON.stringify([path, is, choices ?? key.description]),
    (entry) => (entry.is === "field" ? createField(session, entry) : createSection(form, entry, list)),
  );
  const fault = html("p", { class: "fault" });
  function sync(entries: Entry[]): void {
    parts.sync(
      entries.filter((entry) => isShown(session, entry)).slice(0, list ? LIMITS.schemes : undefined),
    );
    const faults = path === undefined ? [] : faultsWithin(session, path);
    const isOfName = (at: string): boolean => at === path && at in session.draft.typed;
    showFault(
      session,
      faults.filter(({ path: at }) => !isOfName(at) && !entries.some((entry) => isWithin(at, entry.path))),
      fault,
    );
  }
  return { element: html("div", {}, fault, parts.element), sync };
}

/** The entries of a list, ended by a button that adds one. A new scheme copies the one that is drawn. */
function createNamedList(form: Form, path: string): Part<Entry[]> {
  const { session } = form;
  const entries = createEntries(form, path, path);
  function add(): void {
    const names = Object.keys(valueAt(session, path) ?? {});
    session.edit((draft) => {
      const [added, name] = withCopy(
        draft,
        path,
        names.find((each) => each === session.shown) ?? names.at(-1),
      );
      form.opening = `${path}.${name}`;
      return added;
    });
  }
  const adder = button(`+ Add a ${path.slice(0, -1)}`, add, { class: "plain" });
  return { element: html("div", {}, entries.element, adder), sync: entries.sync };
}

/** The name of a list's entry, and the button that removes it. */
function createNaming(form: Form, list: string, { path, name }: Entry): Part<void> {
  const { session } = form;
  const input = html("input", { type: "text", "aria-label": `Name of ${name}` });
  input.addEventListener("change", () => {
    form.opening = `${list}.${input.value.trim()}`;
    // Where the section is replaced while its field has the focus, the browser tells of the change again.
    if (input.value !== before) session.edit((draft) => withName(draft, list, name, (before = input.value)));
  });
  const remove = button("Remove", () => session.edit((draft) => withoutEntry(draft, list, name)), {
    "aria-label": `Remove ${name}`,
  });
  const fault = html("p", { class: "fault" });
  let before: string | undefined;
  function sync(): void {
    const typed = session.draft.typed[path];
    const text = typed?.text ?? name;
    if (text !== before) input.value = before = text;
    showFault(session, typed?.fault ? [{ path, message: typed.fault }] : [], fault, input);
  }
  return {
    element: html("div", { class: "naming" }, html("div", { class: "actions" }, input, remove), fault),
    sync,
  };
}

/** A fold whose contents are made while it is open, since a hundred schemes have thousands of fields. A new fault opens it. */
function createFold(
  session: Session,
  title: (Node | string)[],
  contents: HTMLElement[],
): Part<{ paths: string[]; fill: () => void }> & { element: HTMLDetailsElement } {
  const element = html("details", {}, html("summary", {}, ...title), ...contents);
  let [known, fill]: [string[], () => void] = [[], () => {}];
  element.addEventListener("toggle", () => element.open && fill());
  return {
    element,
    sync(now) {
      const faulty = now.paths.flatMap((path) => faultsWithin(session, path)).map(({ path }) => path);
      if (faulty.some((path) => !known.includes(path))) element.open = true;
      element.classList.toggle("faulty", faulty.length > 0);
      [known, fill] = [faulty, now.fill];
      if (element.open) fill();
    },
  };
}

function createSection(form: Form, entry: Entry, list?: string): Part<Entry> {
  const { session } = form;
  const { path, name, key, is } = entry;
  const entries = is === "list" ? createNamedList(form, path) : createEntries(form, path);
  const naming = list ? createNaming(form, list, entry) : undefined;
  const kind = html("span", { class: "unit" });
  const fold = createFold(
    session,
    [list ? name : titleOf(name, key), kind],
    [entries.element, ...(naming ? [naming.element] : [])],
  );
  fold.element.open = form.opening === path;
  if (fold.element.open) form.opening = undefined;
  function sync(now: Entry): void {
    const value = valueAt(session, path);
    kind.textContent =
      isTree(value) && typeof value.type === "string" && value.type !== name ? value.type : "";
    fold.sync({
      paths: [path],
      fill() {
        entries.sync(entriesOf(now, valueAt(session, path)));
        naming?.sync();
      },
    });
  }
  return { element: fold.element, sync };
}

/** The keys at the top of a scenario that are no groups, by the fold that holds them. */
const FOLDS: Record<string, string> = { sweep: "Sweep", cases: "Cases", case: "Cases" };

export function createForm(session: Session): HTMLElement {
  const form: Form = { session };
  const [schemes, groups] = [createNamedList(form, "schemes"), createEntries(form)];
  const folds = ["General", "Sweep", "Cases"].map((title) => {
    const entries = createEntries(form);
    return { title, entries, fold: createFold(session, [title], [entries.element]) };
  });
  function sync(): void {
    const top = entriesOf({ path: "", key: keyAt(session.scenario, "").key!, is: "group" }, session.scenario);
    const settings = top.filter(({ name }) => name !== "model" && name !== "schemes");
    schemes.sync(
      entriesOf({ path: "schemes", key: session.at("schemes").key!, is: "list" }, session.schemes),
    );
    groups.sync(settings.filter(({ is }) => is !== "field"));
    for (const { title, entries, fold } of folds) {
      const own = settings.filter(
        ({ name, is }) => is === "field" && (Object.hasOwn(FOLDS, name) ? FOLDS[name] : "General") === title,
      );
      fold.sync({ paths: own.map(({ path }) => path), fill: () => entries.sync(own) });
    }
  }
  session.on(["edit", "result"], sync);
  session.on(["status"], () => session.status.is === "failed" && sync());
  return html(
    "div",
    { class: "form" },
    html("h2", {}, "Schemes"),
    schemes.element,
    html("h2", {}, "All settings"),
    groups.element,
    ...folds.map(({ fold }) => fold.element),
  );
}
