// The user's own site list, sector reports and power table.
import { InputError, quote } from "../../base/errors.ts";
import { methods } from "../../links/classifiers/methods.ts";
import { html } from "../dom.ts";
import { loadFiles, loadParser } from "../form/input.ts";
import type { Session } from "../session.ts";
import { createTool, dropZone, option } from "./tool.ts";

const SITE_COLUMNS = "site, then x_m and y_m, or latitude and longitude";

function needed({ file }: { file?: File }, what: string): File {
  if (!file) throw new InputError(`Choose or drop ${what} first.`);
  return file;
}

function numberOf(text: string): number {
  if (Number.isFinite(Number(text))) return Number(text);
  throw new InputError(`--real is ${quote(text)}, but must be numbers with spaces between them`);
}

function ownSites(session: Session): HTMLElement {
  const zone = dropZone("Site list to simulate", `CSV: ${SITE_COLUMNS}`, async (files) => {
    await loadFiles(session, "network.sites", files);
    scrollTo({ top: 0 });
  });
  return html("section", { class: "card tool" }, html("h2", {}, "Simulate your own sites"), zone.element);
}

function classifier(): HTMLElement {
  const sites = dropZone("Sites", SITE_COLUMNS);
  const reports = dropZone("Reports", "frame, slot, site, sector, outcome, device, gain_db");
  const truth = dropZone("True links (optional)", "frame, device, site, sector");
  const threshold = html("input", { type: "text", value: "-18" });
  const names = Object.entries(methods).flatMap(([name, { options }]) =>
    "module" in options.shape ? [] : name,
  );
  const method = html(
    "select",
    {},
    ...names.map((name) => html("option", { selected: name === "belief" }, name)),
  );
  return createTool({
    title: "Classify your own reports",
    command: "rachlab links classify",
    zones: [sites, reports, truth].map(({ element }) => element),
    options: [option("Strong from (dB)", threshold), option("Method", method)],
    verb: "Classify",
    fileName: "links.csv",
    async work(lane, onNews) {
      const files = {
        sites: needed(sites, "the sites"),
        reports: needed(reports, "the reports"),
        truth: truth.file,
      };
      const thresholdDb = (await loadParser()).parseValue(threshold.value, "thresholdDb") as number;
      return lane.ask("classifyFiles", { ...files, thresholdDb, method: method.value }, { onNews });
    },
  });
}

function completer(): HTMLElement {
  const table = dropZone(
    "Power table",
    "A row for each device or sample, and a column for each receiver, in dB",
  );
  const [missing, real, columns] = ["none", "none", "all that look like power"].map((placeholder) =>
    html("input", { type: "text", placeholder }),
  );
  const listed = ({ value }: HTMLInputElement): string[] | undefined => value.match(/\S+/g) ?? undefined;
  return createTool({
    title: "Fill the gaps in a power table",
    command: "rachlab links complete",
    zones: [table.element],
    options: [
      option("Marks of a gap (--missing)", missing),
      option("Values that are no mark (--real)", real),
      option("Columns, such as gw* (--columns)", columns),
    ],
    verb: "Fill",
    fileName: "completed.csv",
    work(lane, onNews) {
      const options = {
        missing: listed(missing),
        columns: listed(columns),
        real: listed(real)?.map(numberOf),
      };
      return lane.ask("completeFile", { table: needed(table, "a table"), ...options }, { onNews });
    },
  });
}

export function createOwnData(session: Session): HTMLElement[] {
  return [ownSites(session), classifier(), completer()];
}
