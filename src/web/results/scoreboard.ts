// A view's main metric: large for the scheme that is shown, and as bars that pick the scheme.
import { LIMITS } from "../../base/limits.ts";
import { displayOf, formatEstimate, formatPoint } from "../../report/format.ts";
import { PALETTE } from "../../report/draw.ts";
import type { Estimate } from "../../stats/moments.ts";
import { fill, html, uniqueId } from "../dom.ts";
import type { Session } from "../session.ts";

export interface Scoreboard {
  element: HTMLElement;
  /** A quick estimate for one scheme, which stands until the full result comes. */
  preview(label: string, estimate: Estimate | undefined): void;
  /** Dims the quick estimate, as one that is not of the scenario as it stands. */
  outdate: () => void;
}

export function createScoreboard(session: Session, metric: string, better: "lower" | "higher"): Scoreboard {
  const { title, scale } = displayOf(metric, session.model.metrics[metric]);
  const name = uniqueId();
  const heading = html("h2", { title: session.model.metrics[metric].definition });
  const headline = html("p", { class: "headline" });
  const list = html("div", { class: "bars", role: "radiogroup", "aria-label": "Scheme to show" });
  let lines: {
    label: string;
    input: HTMLInputElement;
    bar: HTMLElement;
    value: HTMLElement;
    line: HTMLElement;
  }[] = [];
  const reason = html("div");
  let quick: { label: string; estimate: Estimate; fresh: boolean } | undefined;

  function lineOf(label: string, i: number): (typeof lines)[number] {
    const input = html("input", {
      type: "radio",
      name,
      class: "unseen",
      "aria-label": label,
      onchange: () => session.show(label),
    });
    const [bar, value] = [html("i"), html("span", { class: "value" })];
    bar.style.background = PALETTE[i % PALETTE.length];
    const line = html(
      "label",
      {},
      input,
      html("span", { class: "name" }, label),
      html("span", { class: "track" }, bar),
      value,
    );
    return { label, input, bar, value, line };
  }

  function sync(): void {
    const labels = Object.keys(session.schemes).slice(0, LIMITS.schemes);
    if (labels.length !== lines.length || lines.some(({ label }, i) => label !== labels[i])) {
      lines = labels.map(lineOf);
      fill(list, ...lines.map(({ line }) => line));
    }
    const { isCurrent, shown } = session;
    if (isCurrent) quick = undefined;
    const isFresh = (label: string): boolean => isCurrent || (label === quick?.label && quick.fresh);
    const estimateOf = (label: string): Estimate | undefined =>
      label === quick?.label ? quick.estimate : session.rowOf(label)?.metrics[metric];
    const partsOf = (label: string): string[] =>
      estimateOf(label) ? formatEstimate(estimateOf(label), scale).split(/ (.*)/) : ["–"];
    const most = Math.max(...labels.map((label) => estimateOf(label)?.mean ?? 0)) || 1;
    for (const { label, input, bar, value, line } of lines) {
      input.checked = label === shown;
      bar.style.width = `${(100 * (estimateOf(label)?.mean ?? 0)) / most}%`;
      [value.textContent] = partsOf(label);
      line.classList.toggle("stale", !isFresh(label));
    }
    const [mean, interval] = partsOf(shown);
    const point = formatPoint(session.rowOf(shown)?.point ?? {});
    fill(heading, title, html("span", { class: "unit" }, `${better} is better`));
    fill(
      headline,
      html("strong", {}, mean),
      html("span", {}, interval, " for ", html("b", {}, shown), point && ` at ${point}`),
    );
    headline.classList.toggle("stale", !isFresh(shown));
    // The row's notes often say what to change, and the table that has them is out of sight.
    const why = estimateOf(shown)?.reason;
    const notes = why ? [`No value: ${why}.`, ...(session.rowOf(shown)?.notes ?? [])] : [];
    fill(reason, ...notes.map((note) => html("p", { class: "note" }, note)));
  }

  function outdate(): void {
    if (quick) quick.fresh = false;
    sync();
  }

  session.on(["edit"], outdate);
  session.on(["result"], sync);
  sync();
  return {
    element: html("div", { class: "scoreboard" }, heading, headline, list, reason),
    preview(label, estimate) {
      quick = estimate && { label, estimate, fresh: true };
      sync();
    },
    outdate,
  };
}
