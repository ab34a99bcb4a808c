// The user's own site list, sector reports and power table.
import { InputError } from "../../base/errors.ts";
import { tableOptions } from "../../completion/options.ts";
import { type MethodOptions, methods } from "../../links/classifiers/methods.ts";
import { classifyKeys } from "../../links/classify-options.ts";
import { fill, html } from "../dom.ts";
import { loadFiles } from "../form/input.ts";
import type { Session } from "../session.ts";
import { type KeyOptions, keyOptions } from "./key-options.ts";
import { createTool, dropZone, option } from "./tool.ts";

const SITE_FORMS = "CSV with x_m and y_m, or latitude and longitude; or GeoJSON";

function needed({ file }: { file?: File }, what: string): File {
  if (!file) throw new InputError(`Choose or drop ${what} first.`);
  return file;
}

function ownSites(session: Session): HTMLElement {
  const zone = dropZone("Site list to simulate", SITE_FORMS, async (files) => {
    await loadFiles(session, "network.sites", files);
    scrollTo({ top: 0 });
  });
  return html("section", { class: "card tool" }, html("h2", {}, "Simulate your own sites"), zone.element);
}

/** A menu of methods, and the keys of the chosen one. */
function methodChoice(): KeyOptions {
  const names = Object.entries(methods).flatMap(([name, { options }]) =>
    "module" in options.shape ? [] : name,
  );
  const menu = html(
    "select",
    { onchange: showKeys },
    ...names.map((name) => html("option", { selected: name === "belief" }, name)),
  );
  const place = html("div", { class: "options" });
  let keys: KeyOptions;
  function showKeys(): void {
    keys = keyOptions(methods[menu.value as MethodOptions["type"]].options, { within: "method." });
    fill(place, ...keys.elements);
  }
  showKeys();
  return {
    elements: [option("Method", menu), place],
    values: () => ({ ...keys.values(), type: menu.value }),
  };
}

function classifier(): HTMLElement {
  const sites = dropZone("Sites", SITE_FORMS);
  const reports = dropZone("Reports", "frame, slot, site, sector, outcome, device, gain_db");
  const truth = dropZone("True links (optional)", "frame, device, site, sector");
  const memory = dropZone("Memory (optional)", "As downloaded after earlier frames of this network");
  const settings = keyOptions(classifyKeys, { starts: { thresholdDb: "-18" } });
  const method = methodChoice();
  return createTool({
    title: "Classify your own reports",
    command: "rachlab links classify",
    zones: [sites, reports, truth, memory].map(({ element }) => element),
    options: [...settings.elements, ...method.elements],
    verb: "Classify",
    work(lane, onNews) {
      const files = {
        sites: needed(sites, "the sites"),
        reports: needed(reports, "the reports"),
        truth: truth.file,
        memory: memory.file,
      };
      const options = { ...settings.values(), method: method.values() };
      return lane.ask("classifyFiles", { ...files, options }, { onNews });
    },
  });
}

function completer(): HTMLElement {
  const table = dropZone(
    "Power table",
    "In dB: a column for each receiver, or a log with a row for each reception",
  );
  const settings = keyOptions(tableOptions);
  return createTool({
    title: "Fill the gaps in a power table",
    command: "rachlab links complete",
    zones: [table.element],
    options: settings.elements,
    verb: "Fill",
    work: (lane, onNews) =>
      lane.ask("completeFile", { table: needed(table, "a table"), options: settings.values() }, { onNews }),
  });
}

export function createOwnData(session: Session): HTMLElement[] {
  return [ownSites(session), classifier(), completer()];
}
