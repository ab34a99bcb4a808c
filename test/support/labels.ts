// Finds the labels of figures that a reader could not read.
import type { Page } from "playwright-core";

/** It runs in the browser, as text, since tsx adds helpers to a function's code. */
const FIND_FAULTS = String.raw`(within) => [...document.querySelectorAll(within + " svg[role=img]")].flatMap((svg) => {
  const frame = svg.getBoundingClientRect();
  if (frame.width === 0) return [];
  const zoom = frame.width / svg.viewBox.baseVal.width;
  const labels = [...svg.querySelectorAll("text")].map((text) => [text.textContent, text.getBoundingClientRect()]);
  const shared = (a, b, from, to) => Math.min(a[to], b[to]) - Math.max(a[from], b[from]);
  // A text's box has empty room above and below its letters.
  const slack = 1.5 * zoom;
  const overlap = (a, b) => shared(a, b, "left", "right") > slack && shared(a, b, "top", "bottom") > slack;
  const plot = svg.querySelector("[aria-label=frame]").getBoundingClientRect();
  const faults = labels.flatMap(([text, box], i) => [
    ...labels.slice(0, i).filter(([, other]) => overlap(box, other)).map(([other]) => text + " overlaps " + other),
    overlap(box, plot) && text + " lies over the plot",
    (shared(box, frame, "left", "right") < box.width - slack || shared(box, frame, "top", "bottom") < box.height - slack) &&
      text + " is clipped",
    /[a-z]\.[a-z]{2}|[{"]|NaN|undefined/.test(text) && text + " is not in words",
  ]);
  for (const side of ["x", "y"]) {
    const ticks = [...svg.querySelectorAll('[aria-label="' + side + '-axis tick label"] text')].map((text) => text.textContent);
    if (ticks.length === 0 || new Set(ticks).size < ticks.length) faults.push(side + " reads " + ticks.join(" "));
  }
  if (12 * zoom < 11) faults.push("text is shrunk to " + 12 * zoom + " px");
  return faults.filter(Boolean).map((fault) => svg.getAttribute("aria-label") + ": " + fault);
})`;

/** Each label in the page's figures that overlaps another, is clipped, is too small or is a raw name. */
export const labelFaults = (page: Page, within = "body") =>
  page.evaluate<string[]>(`(${FIND_FAULTS})("${within}")`);
