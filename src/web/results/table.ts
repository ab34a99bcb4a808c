import type { Summary } from "../../report/summary.ts";
import { html } from "../dom.ts";

/**
 * A table with its notes. The first `naming` columns name a row, and stay in sight while the rest scrolls.
 * On a narrow screen each row becomes a block, in which each number has its column's title.
 */
export function tableOf({ header, body, notes }: Summary, name: string, naming: number): HTMLElement {
  const line = (cells: string[]): HTMLElement =>
    html(
      "tr",
      {},
      ...cells.map((cell, i) =>
        html(
          i < naming ? "th" : "td",
          { scope: i < naming && "row", "data-title": i !== naming - 1 && header[i] },
          cell,
        ),
      ),
    );
  const titles = header.map((title, i) =>
    html("th", { scope: "col", class: i >= naming && "number" }, title),
  );
  const table = html(
    "table",
    {},
    html("thead", {}, html("tr", {}, ...titles)),
    html("tbody", {}, ...body.map(line)),
  );
  return html(
    "div",
    {},
    html("div", { class: "scroller", tabindex: 0, role: "region", "aria-label": name }, table),
    ...notes.map((note) => html("p", { class: "note" }, note)),
  );
}
