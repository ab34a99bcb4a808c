import { html } from "../dom.ts";

/** A line of coloured dots, each with its meaning. */
export function legend(colours: Record<string, string | undefined>): HTMLElement {
  const entries = Object.entries(colours).map(([name, colour]) =>
    html("span", {}, html("i", { style: `background: ${colour}` }), name),
  );
  return html("p", { class: "legend" }, ...entries);
}
