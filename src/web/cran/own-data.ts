// The user's own site list, sector reports and power table.
import { fill, html } from "../dom.ts";
import { filePicker } from "../files.ts";
import { loadFiles } from "../form/input.ts";
import { LOST } from "../lane.ts";
import type { Session } from "../session.ts";
import type { ToolInputs } from "../tools/inputs.ts";
import type { ToolName } from "../tools/tools.ts";

function ownSites(session: Session): HTMLElement {
  const name = "Site list to simulate";
  const help = html(
    "p",
    { class: "help" },
    "CSV or GeoJSON: site, then x_m and y_m, or latitude and longitude",
  );
  async function take(files: File[]): Promise<void> {
    await loadFiles(session, "network.sites", files);
    scrollTo({ top: 0 });
  }
  const zone = filePicker(html("div", {}, html("h3", {}, name), help), take, { name, kind: "drop" });
  return html("section", { class: "card tool" }, html("h2", {}, "Simulate your own sites"), zone);
}

/** A tool is fetched when its fold is first opened. */
function foldedTool(name: ToolName, title: string, inputs: ToolInputs): HTMLElement {
  const body = html("div", { class: "tool" });
  const aside = html("span", { class: "unit" }, `as rachlab links ${name} does; files stay in this browser`);
  const fold = html(
    "details",
    { class: "card fold", open: inputs.has(name) },
    html("summary", {}, html("h2", {}, title, aside)),
    body,
  );
  const load = (): unknown =>
    import("../tools/tools.ts").then(
      ({ toolNamed }) => fill(body, ...toolNamed(name, inputs)),
      () => fill(body, html("p", { class: "fault" }, LOST)),
    );
  fold.addEventListener("toggle", load, { once: true });
  return fold;
}

export function createOwnData(session: Session, inputs: ToolInputs): HTMLElement[] {
  return [
    ownSites(session),
    foldedTool("classify", "Classify your own reports", inputs),
    foldedTool("complete", "Fill the gaps in a power table", inputs),
  ];
}
