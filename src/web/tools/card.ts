// A tool takes files and options as its command does, and gives the command's summary and files.
import { createMap } from "../cran/map.ts";
import type { Product } from "../cran/own-work.ts";
import { type Child, type Part, button, createList, fill, html } from "../dom.ts";
import { sentenceOf } from "../draft/words.ts";
import { download, filePicker } from "../files.ts";
import { Lane } from "../lane.ts";
import { isSame } from "../session.ts";
import type { ToolInput, ToolInputs } from "./inputs.ts";
import { type Option, createOption, faultIn, inTitles, valueIn } from "./options.ts";

export interface Zone {
  title: string;
  help: string;
  optional?: true;
}

export interface Tool {
  name: string;
  verb: string;
  zones: Record<string, Zone>;
  /** Those that apply, given what has been entered. */
  options(texts: ToolInput["texts"]): Option[];
  /** `values` are by the options' paths, without those that are left out. */
  work(
    lane: Lane,
    given: { files: Record<string, File>; values: Record<string, unknown> },
    onNews: (news: string) => void,
  ): Promise<Product | undefined>;
}

function createZone(inputs: ToolInputs, tool: string, name: string, zone: Zone): Part<void> {
  const { title, help, optional } = zone;
  const hint = html("p", { class: "help" });
  const heading = html("h3", {}, title, optional && html("span", { class: "unit" }, " optional"));
  const picker = filePicker(html("div", {}, heading, hint), ([file]) => inputs.setFile(tool, name, file), {
    name: title,
    kind: "drop",
  });
  const remove = button("Remove", () => inputs.setFile(tool, name), {
    class: "plain",
    "aria-label": `Remove ${title}`,
  });
  function sync(): void {
    const chosen = inputs.of(tool).files[name];
    const isLost = chosen && !inputs.fileOf(chosen);
    hint.className = isLost ? "fault" : "help";
    hint.textContent = isLost
      ? `Choose ${chosen.name} again: the browser has not kept it.`
      : chosen
        ? `✓ ${chosen.name}`
        : help;
    remove.hidden = !chosen;
  }
  return { element: html("div", { class: "zone" }, picker, remove), sync };
}

function outcomeOf({ files, lines, notes, scene }: Product, options: Option[]): HTMLElement {
  const downloads = Object.entries(files).map(([name, contents]) =>
    button(`Download ${name}`, () => download(name, contents)),
  );
  const summary = html(
    "div",
    { class: "summary" },
    html("dl", {}, ...lines.flatMap(([label, value]) => [html("dt", {}, label), html("dd", {}, value)])),
    ...notes.map((note) => html("p", { class: "note" }, inTitles(note, options))),
    html("div", { class: "actions" }, ...downloads),
  );
  if (!scene) return summary;
  const map = createMap();
  map.show(scene);
  return html("div", { class: "stage" }, map.picture, html("div", { class: "readout" }, summary, map.tally));
}

export function createTool(tool: Tool, inputs: ToolInputs): Child[] {
  const lane = new Lane();
  const message = html("span", { class: "note", role: "status" });
  const [fault, outcome] = [html("p", { class: "fault", role: "alert" }), html("div")];
  let running = false;
  /** Until the first run, an option that must be given is not marked for being empty. */
  let tried = false;
  /** The input of the outcome on show. */
  let outcomeFrom: ToolInput | undefined;

  const zones = Object.entries(tool.zones).map(([name, zone]) => createZone(inputs, tool.name, name, zone));
  const fields = createList<Option>(
    ({ path }) => path,
    (option) => {
      const { element, sync: show } = createOption(option, (text) =>
        inputs.setText(tool.name, option.path, text),
      );
      function syncField(): void {
        const text = inputs.of(tool.name).texts[option.path] ?? "";
        show({ text, fault: text || tried ? faultIn(option, text) : "" });
      }
      return { element, sync: syncField };
    },
  );
  fields.element.className = "options";
  // One button both runs and cancels, so that it keeps the keyboard's focus. A double click counts once.
  const onclick = ({ detail }: MouseEvent): unknown => detail < 2 && (running ? lane.cancel() : run());
  const action = html("button", { type: "button", class: "primary", onclick }, tool.verb);

  function sync(): void {
    const input = inputs.of(tool.name);
    for (const zone of zones) zone.sync();
    fields.sync(tool.options(input.texts));
    const isStale = outcomeFrom !== undefined && !isSame(outcomeFrom, input);
    outcome.classList.toggle("stale", isStale);
    for (const each of outcome.querySelectorAll<HTMLButtonElement>("button")) each.disabled = isStale;
    if (!running) message.textContent = isStale ? `The inputs have changed: press ${tool.verb} again.` : "";
  }

  function filesOf({ files }: ToolInput): Record<string, File> {
    const entries = Object.entries(tool.zones).flatMap(([name, { title, optional }]) => {
      const file = files[name] && inputs.fileOf(files[name]);
      if (file) return [[name, file]];
      if (optional && !files[name]) return [];
      throw new Error(`Choose or drop a file for “${title}” first.`);
    });
    return Object.fromEntries(entries);
  }

  function valuesOf({ texts }: ToolInput, options: Option[]): Record<string, unknown> {
    const wrong = options.filter((option) => faultIn(option, texts[option.path]));
    if (wrong.length > 0)
      throw new Error(`Put right ${wrong.map(({ title }) => `“${title}”`).join(", ")} first.`);
    const entries = options.map((option) => [option.path, valueIn(option, texts[option.path])]);
    return Object.fromEntries(entries.filter(([, value]) => value !== undefined));
  }

  async function run(): Promise<void> {
    const input = inputs.of(tool.name);
    const options = tool.options(input.texts);
    [running, tried, action.textContent, fault.textContent] = [true, true, "Cancel", ""];
    message.textContent = "Reading…";
    let isCancelled = false;
    try {
      const given = { files: filesOf(input), values: valuesOf(input, options) };
      const product = await tool.work(lane, given, (news) => (message.textContent = news));
      isCancelled = !product;
      if (product) {
        fill(outcome, outcomeOf(product, options));
        outcomeFrom = input;
      }
    } catch (error) {
      const { message: text, key = "" } = error as Error & { key?: string };
      const option = options.findLast(({ name }) => key.split(".").includes(name));
      fault.textContent = inTitles(
        option ? sentenceOf(text.slice(key.length + 2), `“${option.title}”`) : text,
        options,
      );
    }
    [running, action.textContent] = [false, tool.verb];
    sync();
    if (isCancelled) message.textContent = "Cancelled.";
  }

  inputs.onChange(sync);
  sync();
  return [
    html("div", { class: "zones" }, ...zones.map(({ element }) => element)),
    fields.element,
    html("div", { class: "actions" }, action, message),
    fault,
    outcome,
  ];
}
