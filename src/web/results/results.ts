// The table of a result and its downloads.
import { hasIntervals } from "../../report/format.ts";
import { namesIn } from "../../report/names.ts";
import { summarise } from "../../report/summary.ts";
import { button, fill, html } from "../dom.ts";
import { inWords } from "../draft/words.ts";
import { download } from "../files.ts";
import { Lane } from "../lane.ts";
import { notify } from "../notice.ts";
import type { Session } from "../session.ts";
import { tableOf } from "./table.ts";

const writer = new Lane();

export function createResults(session: Session): HTMLElement {
  const name = String(session.scenario.model);
  const body = html("div");
  const all = html("input", { type: "checkbox", role: "switch", onchange: showTable });

  async function saveScenario(): Promise<void> {
    const text = await writer
      .ask("scenarioFile", session.scenario)
      .catch((error: Error) =>
        notify(`The scenario cannot be saved. ${inWords(session.scenario, error.message)}`),
      );
    if (text) download(`${name}.yaml`, text);
  }
  async function saveCsv(): Promise<void> {
    const { resultCsv } = await import("../../report/csv.ts");
    download(`${name}-results.csv`, resultCsv(session.finished!.result));
  }
  const saveJson = (): void =>
    download(`${name}-result.json`, `${JSON.stringify(session.finished!.result, null, 2)}\n`);
  const ofResult = [button("CSV", saveCsv), button("JSON", saveJson)];

  const intervals = html("span", { class: "unit" });

  function showTable(): void {
    if (!session.finished) return;
    intervals.textContent = hasIntervals(session.finished.result.rows)
      ? "with 95% intervals"
      : "no intervals";
    const { result, metrics } = session.finished;
    const { scenario, rows } = result;
    const {
      header,
      body: lines,
      notes,
    } = summarise(rows, metrics, all.checked ? Object.keys(metrics) : undefined);
    const swept = Object.keys(rows[0].point).map(namesIn(scenario).label);
    const titled = {
      header: [...swept, "Scheme", ...header.slice(swept.length + 1)],
      body: lines,
      notes: notes.map((note) => inWords(scenario, note)),
    };
    fill(body, tableOf(titled, "Results", swept.length + 1));
  }
  function showAge(): void {
    body.classList.toggle("stale", !session.isCurrent);
    for (const saver of ofResult) saver.disabled = !session.isCurrent;
  }
  session.on(["result"], showTable);
  session.on(["edit", "result"], showAge);

  const scenario = button("Scenario", saveScenario, {
    title: `rachlab run ${name}.yaml gives the same numbers`,
  });
  return html(
    "section",
    { class: "card results" },
    html(
      "header",
      {},
      html("h2", {}, "Results", intervals),
      html("label", { class: "toggle" }, all, "All metrics"),
      html(
        "div",
        { class: "actions", role: "group", "aria-label": "Download" },
        html("span", { class: "unit" }, "Download"),
        scenario,
        ...ofResult,
      ),
    ),
    body,
  );
}
