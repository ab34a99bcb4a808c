// Adding, naming and removing schemes.
import { InputError, quote } from "../../base/errors.ts";
import { LIMITS } from "../../base/limits.ts";
import { childKey, isTree } from "../../model/tree.ts";
import { button, html } from "../dom.ts";
import type { Session } from "../session.ts";
import { type Entry, entriesOf } from "./outline.ts";

export function schemeEntries(
  session: Session,
): { path: string; name: string; kind: string; entries: Entry[] }[] {
  const key = childKey(session.at("schemes").key!, {}, "")!;
  // A label that no path can hold is refused when the scenario is checked.
  const schemes = Object.entries(session.schemes).filter(([name]) => name !== "" && name !== "__proto__");
  return schemes.slice(0, LIMITS.schemes).map(([name, scheme]) => ({
    path: `schemes.${name}`,
    name,
    kind: isTree(scheme) && typeof scheme.type === "string" && scheme.type !== name ? scheme.type : "",
    entries: entriesOf(key, scheme, `schemes.${name}.`),
  }));
}

function rename(session: Session, label: string, next: string): void {
  if (next !== label && Object.hasOwn(session.schemes, next)) {
    return session.fail(
      new InputError(`cannot be named ${quote(next)}, as another scheme is`, `schemes.${label}`),
    );
  }
  const renamed = Object.entries(session.schemes).map(([name, scheme]) => [
    name === label ? next : name,
    scheme,
  ]);
  session.change("schemes", Object.fromEntries(renamed), { shown: next });
}

export function schemeActions(session: Session, label: string): HTMLElement {
  const name = html("input", { type: "text", value: label, "aria-label": `Name of ${label}` });
  name.addEventListener("change", () => rename(session, label, name.value.trim() || label));
  const remove = button("Remove", () => session.change(`schemes.${label}`, null), {
    "aria-label": `Remove ${label}`,
  });
  return html("div", { class: "actions" }, name, remove);
}

/** The list of schemes, ended by a button that copies the one shown. */
export function schemeList(
  session: Session,
  sections: HTMLElement[],
): { element: HTMLElement; fault: HTMLElement } {
  function add(): void {
    const { schemes, shown } = session;
    let number = 2;
    while (Object.hasOwn(schemes, `${shown} ${number}`)) number++;
    session.change(
      "schemes",
      { ...schemes, [`${shown} ${number}`]: schemes[shown] },
      { shown: `${shown} ${number}` },
    );
  }
  const fault = html("p", { class: "fault" });
  return {
    element: html("div", {}, ...sections, fault, button("+ Add a scheme", add, { class: "plain" })),
    fault,
  };
}
