import type { Summary } from "../../report/summary.ts";
import { html } from "../dom.ts";

/** A table that scrolls sideways on a narrow screen, with its notes. */
export function tableOf({ header, body, notes }: Summary, name: string): HTMLElement {
  const line = (tag: "th" | "td", cells: string[]): HTMLElement =>
    html("tr", {}, ...cells.map((cell) => html(tag, {}, cell)));
  const table = html(
    "table",
    {},
    html("thead", {}, line("th", header)),
    html("tbody", {}, ...body.map((cells) => line("td", cells))),
  );
  return html(
    "div",
    {},
    html("div", { class: "scroller", tabindex: 0, role: "region", "aria-label": name }, table),
    ...notes.map((note) => html("p", { class: "note" }, note)),
  );
}
