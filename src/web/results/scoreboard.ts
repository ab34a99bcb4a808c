// A view's main metric: large for the scheme that is shown, and as bars that pick the scheme.
import { LIMITS } from "../../base/limits.ts";
import type { Metric } from "../../model/model.ts";
import { PALETTE } from "../../report/palette.ts";
import { displayOf, formatEstimate } from "../../report/format.ts";
import { namesIn } from "../../report/names.ts";
import { type Better, leadersOf } from "../../report/summary.ts";
import type { Estimate } from "../../stats/moments.ts";
import { type Part, createList, fill, html, uniqueId } from "../dom.ts";
import { inWords } from "../draft/words.ts";
import type { Session } from "../session.ts";

export interface Scoreboard {
  element: HTMLElement;
  /** A quick estimate for one scheme, which stands until the full result comes. */
  preview(label: string, estimate: Estimate | undefined): void;
  /** Dims the quick estimate, as one that is not of the scenario as it stands. */
  outdate: () => void;
}

interface Line {
  label: string;
  colour: string;
  /** The share of the track that the bar fills. */
  length: number;
  value: string;
  mark: string;
  fresh: boolean;
}

function createLine(session: Session, group: string, { label }: Line): Part<Line> {
  const input = html("input", {
    type: "radio",
    name: group,
    class: "unseen",
    "aria-label": label,
    onchange: () => session.show(label),
  });
  const [bar, value, mark] = [html("i"), html("span", { class: "value" }), html("span", { class: "mark" })];
  const name = html("span", { class: "name", title: label }, label);
  const element = html("label", {}, input, name, html("span", { class: "track" }, bar), value, mark);
  function sync(line: Line): void {
    input.checked = label === session.shown;
    Object.assign(bar.style, { width: `${100 * line.length}%`, background: line.colour });
    [value.textContent, mark.textContent] = [line.value, line.mark];
    element.classList.toggle("stale", !line.fresh);
  }
  return { element, sync };
}

/** The metric is the first of `names` that the result has values for. */
export function createScoreboard(session: Session, names: string[], better: Better): Scoreboard {
  const group = uniqueId();
  const [heading, headline, reason] = [html("h2"), html("p", { class: "headline" }), html("div")];
  const list = createList<Line>(
    ({ label }) => label,
    (line) => createLine(session, group, line),
  );
  const bars = html(
    "div",
    { class: "bars", role: "radiogroup", "aria-label": "Scheme to show" },
    list.element,
  );
  let quick: { label: string; estimate: Estimate; fresh: boolean } | undefined;

  function leadingMetric(): [string, Metric] {
    const { result, metrics } = session.finished ?? {};
    const hasValues = (each: string): boolean =>
      !!result?.rows.some((row) => typeof row.metrics[each]?.mean === "number");
    const name = names.find(hasValues) ?? names[0];
    return [name, metrics?.[name] ?? session.model.metrics[name]];
  }

  function sync(): void {
    const { isCurrent, shown, finished } = session;
    const [name, metric] = leadingMetric();
    const { title, scale } = displayOf(name, metric);
    if (isCurrent) quick = undefined;
    const labels = Object.keys(session.schemes).slice(0, LIMITS.schemes);
    const estimates = new Map(
      labels.map((label) => [
        label,
        label === quick?.label ? quick.estimate : session.rowOf(label)?.metrics[name],
      ]),
    );
    const isFresh = (label: string): boolean => isCurrent || (label === quick?.label && quick.fresh);
    const partsOf = (label: string): string[] =>
      estimates.get(label) ? formatEstimate(estimates.get(label), scale).split(/ (.*)/) : ["–"];
    const means = labels.map((label) => estimates.get(label)?.mean ?? 0);
    // A share of successes is drawn out of the whole. Where less is better, the worst scheme fills its bar.
    const full = better === "higher" && scale === 100 ? 1 : Math.max(...means) || 1;
    const leaders = isCurrent ? leadersOf(estimates, better) : [];
    list.sync(
      labels.map((label, i) => ({
        label,
        colour: PALETTE[i % PALETTE.length],
        length: means[i] / full,
        value: partsOf(label)[0],
        mark: leaders.includes(label) ? (leaders.length > 1 ? "tied" : "best") : "",
        fresh: isFresh(label),
      })),
    );

    const [mean, interval] = partsOf(shown);
    const point = finished && namesIn(finished.result.scenario).point(session.rowOf(shown)?.point ?? {});
    fill(heading, title, html("span", { class: "unit" }, `${better} is better`));
    heading.title = inWords(session.scenario, metric.definition);
    fill(
      headline,
      html("strong", {}, mean),
      html("span", {}, interval, " for ", html("b", {}, shown), point && ` at ${point}`),
    );
    headline.classList.toggle("stale", !isFresh(shown));
    // The row's notes often say what to change, and the table that has them is out of sight.
    const why = estimates.get(shown)?.reason;
    const notes = why ? [`No value: ${why}.`, ...(session.rowOf(shown)?.notes ?? [])] : [];
    fill(reason, ...notes.map((note) => html("p", { class: "note" }, inWords(session.scenario, note))));
  }

  function outdate(): void {
    if (quick) quick.fresh = false;
    sync();
  }

  session.on(["edit"], outdate);
  session.on(["result"], sync);
  return {
    element: html("div", { class: "scoreboard" }, heading, headline, bars, reason),
    preview(label, estimate) {
      quick = estimate && { label, estimate, fresh: true };
      sync();
    },
    outdate,
  };
}
