// A card that takes files and a few options, and gives a file back.
import { type Child, button, fill, html } from "../dom.ts";
import { download, filePicker } from "../files.ts";
import { Lane } from "../lane.ts";
import { createMap } from "./map.ts";
import type { Product } from "./own-work.ts";

/** A zone keeps its file and shows the name, unless `take` uses the file at once. */
export function dropZone(
  name: string,
  columns: string,
  take?: (files: File[]) => unknown,
): { element: HTMLElement; file?: File } {
  const hint = html("p", { class: "help" }, columns);
  const zone: ReturnType<typeof dropZone> = {
    element: filePicker(
      html("div", {}, html("h3", {}, name), hint),
      (files) => {
        if (take) return take(files);
        [zone.file] = files;
        hint.textContent = `✓ ${files[0].name}`;
      },
      { name, kind: "drop" },
    ),
  };
  return zone;
}

export function option(name: string, control: HTMLElement): HTMLElement {
  return html("label", { class: "option" }, name, control);
}

interface Tool {
  title: string;
  /** The command that does the same. */
  command: string;
  zones: HTMLElement[];
  options: Child[];
  verb: string;
  /** Throws where an input is missing. */
  work: (lane: Lane, onNews: (news: string) => void) => Promise<Product | undefined>;
}

function outcomeOf({ files, facts, notes, scene }: Product): Child[] {
  const map = scene && createMap();
  map?.show(scene!);
  const summary = html(
    "div",
    { class: "summary" },
    html(
      "dl",
      {},
      ...Object.entries(facts).flatMap(([name, value]) => [html("dt", {}, name), html("dd", {}, value)]),
    ),
    ...notes.map((note) => html("p", { class: "note" }, note)),
    html(
      "div",
      { class: "options" },
      ...Object.entries(files).map(([name, contents]) =>
        button(`Download ${name}`, () => download(name, contents)),
      ),
    ),
  );
  return [
    map
      ? html("div", { class: "stage" }, map.picture, html("div", { class: "readout" }, summary, map.tally))
      : summary,
  ];
}

export function createTool({ title, command, zones, options, verb, work }: Tool): HTMLElement {
  const lane = new Lane();
  const [message, fault, outcome] = [
    html("span", { class: "note" }),
    html("p", { class: "fault", role: "alert" }),
    html("div"),
  ];
  let running = false;
  // One button does both, so that it keeps the keyboard's focus.
  const action = button(verb, () => (running ? lane.cancel() : run()), { class: "primary" });
  const outdate = (): void => outcome.classList.add("stale");

  async function run(): Promise<void> {
    [running, action.textContent, fault.textContent] = [true, "Cancel", ""];
    fill(outcome).classList.remove("stale");
    try {
      const product = await work(lane, (news) => (message.textContent = news));
      if (product) fill(outcome, ...outcomeOf(product));
    } catch (error) {
      fault.textContent = (error as Error).message;
    }
    [running, action.textContent, message.textContent] = [false, verb, ""];
  }

  return html(
    "section",
    { class: "card tool" },
    html("h2", {}, title, html("span", { class: "unit" }, `as ${command} does; files stay in this browser`)),
    html("div", { class: "zones", oninput: outdate, ondrop: outdate }, ...zones),
    html(
      "div",
      { class: "options", oninput: outdate },
      ...options,
      html("div", { class: "actions" }, action, message),
    ),
    fault,
    outcome,
  );
}
