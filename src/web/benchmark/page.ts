// WebAssembly against plain JavaScript, timed in this browser.
import { button, fill, html } from "../dom.ts";
import { download } from "../files.ts";
import { Lane } from "../lane.ts";
import { FigureCard } from "../results/figure.ts";
import { tableOf } from "../results/table.ts";
import type { BenchmarkTasks, SpeedReport } from "./report.ts";

const HEADER = ["Kernel", "Size", "JS (µs)", "WASM (µs)", "Speed-up"];
const TIMING = "Timing, about a second a kernel. Leave the machine otherwise idle…";
const micro = (seconds: number): string =>
  (1e6 * seconds).toLocaleString("en", { maximumSignificantDigits: 3 });

export function createBenchmark(): HTMLElement {
  const lane = new Lane<BenchmarkTasks>("benchmark.js");
  const allSizes = html("input", { type: "checkbox", role: "switch" });
  const action = button("", () => (element.dataset.state === "running" ? cancel() : run()), {
    class: "primary",
  });
  const save = button("CSV", saveCsv, { disabled: true, "aria-label": "Download the timings as CSV" });
  const [headline, message] = [
    html("p", { class: "headline" }),
    html("p", { class: "note", role: "status" }),
  ];
  const [table, card] = [html("div"), new FigureCard(0.8)];
  const outcome = html("section", { class: "card halves", hidden: true }, card.element, table);
  let rows: SpeedReport["rows"] = [];

  async function saveCsv(): Promise<void> {
    const { formatCsv } = await import("../../tables/write.ts");
    download("benchmark.csv", formatCsv([Object.keys(rows[0]), ...rows.map((row) => Object.values(row))]));
  }

  function show(report: SpeedReport): void {
    ({ rows } = report);
    const body = rows.map(({ kernel, shape, jsSeconds, wasmSeconds, ratio, ratioError }) => [
      kernel,
      shape,
      micro(jsSeconds),
      micro(wasmSeconds),
      `${ratio.toFixed(1)} ± ${ratioError.toFixed(1)}`,
    ]);
    fill(table, tableOf({ header: HEADER, body, notes: [] }, "Timings", 2));
    if (report.mean > 0)
      fill(
        headline,
        html("strong", {}, `${report.mean.toFixed(1)}×`),
        `as fast: the geometric mean at the papers' sizes${report.share < 1 ? ", of the kernels timed so far" : ""}`,
      );
    message.textContent = `${TIMING} ${Math.round(100 * report.share)}%`;
    outcome.hidden = save.disabled = false;
    card.show(report.figure);
  }

  function become(state: "running" | "done" | "stopped" | "failed", text: string): void {
    element.dataset.state = state;
    message.textContent = text;
    action.textContent = state === "running" ? "Cancel" : "Run again";
  }

  function cancel(): void {
    lane.cancel();
    become("stopped", "Cancelled.");
  }

  async function run(): Promise<void> {
    become("running", TIMING);
    try {
      const report = await lane.ask("measure", { allSizes: allSizes.checked }, { onNews: show });
      if (report) become("done", "Each side ran on one core, and gave the same answer.");
    } catch (error) {
      become("failed", (error as Error).message);
    }
  }

  const lead =
    "Each kernel of the engine is timed against a twin in plain JavaScript: the same algorithm on typed arrays, " +
    "with the same input checks. Copies into and out of the module count against WebAssembly.";
  const element = html(
    "div",
    { class: "work benchmark" },
    html(
      "div",
      { class: "intro" },
      html("h1", {}, "How much does WebAssembly gain here?"),
      html("p", {}, lead),
    ),
    html(
      "section",
      { class: "card" },
      html(
        "header",
        {},
        html("div", { class: "verdict" }, headline, message),
        html("label", { class: "toggle" }, allSizes, "Small and large inputs too"),
        html("div", { class: "actions" }, action, save),
      ),
    ),
    outcome,
  );
  void run();
  return element;
}
