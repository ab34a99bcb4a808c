// The page: its views, and which of them is open.
import { beamView } from "./beam/view.ts";
import { createBenchmark } from "./benchmark/page.ts";
import { cranView } from "./cran/view.ts";
import { fill, set } from "./dom.ts";
import { type Draft, draftOf } from "./draft/draft.ts";
import { type PageState, linkOf, recalled, record } from "./history.ts";
import { LOST } from "./lane.ts";
import { PAGE_LIMITS } from "./limits.ts";
import { type Link, formatLink, parseLink } from "./link.ts";
import { notify } from "./notice.ts";
import { rachView } from "./rach/view.ts";
import { Session, isSame } from "./session.ts";
import { openingOf } from "./starters.ts";
import { restoreTheme, switchTheme } from "./theme.ts";
import { ToolInputs } from "./tools/inputs.ts";
import { fetchEngine } from "./work/binary.ts";
import { type View, createWorkbench } from "./workbench.ts";

const views: Record<string, View> = { beam: beamView, cran: cranView, rach: rachView };

const byId = (id: string): HTMLElement => document.getElementById(id)!;
const tabs = document.querySelectorAll<HTMLAnchorElement>("nav a");
/** A view is built when first opened, and keeps its running work while another is open. */
const pages = new Map<string, { element: HTMLElement; session?: Session }>();
let state: PageState = { view: "beam", drafts: {} };
const toolInputs = new ToolInputs((tools) => record((state = { ...state, tools }), "change"));

const draftIn = ({ drafts }: PageState, view: string): Draft => drafts[view] ?? openingOf(views[view]);
const withDraft = (view: string, draft: Draft): PageState => ({
  ...state,
  view,
  drafts: { ...state.drafts, [view]: draft },
});

/** A preset or a file, which may be another model's. */
function open(draft: Draft): void {
  show(withDraft(String(draft.scenario.model), draft));
  record(state, "change");
}

function createPage(view: string): { element: HTMLElement; session?: Session } {
  if (view === "benchmark") return { element: createBenchmark() };
  const session = new Session(draftIn(state, view), (draft, kind) => {
    state = { ...withDraft(view, draft), view: state.view };
    record(state, kind);
  });
  const element = createWorkbench(views[view], session, toolInputs, open);
  session.start();
  return { element, session };
}

function show(next: PageState): void {
  state = next;
  const { view } = state;
  toolInputs.restore(state.tools);
  for (const [name, { session }] of pages) session?.restore(draftIn(state, name));
  if (!pages.has(view)) pages.set(view, createPage(view));
  const { element } = pages.get(view)!;
  if (!element.isConnected) fill(byId("view"), element);
  for (const tab of tabs) set(tab, { "aria-current": tab.hash === formatLink({ view }) && "page" });
}

function linkInAddress(): Link {
  try {
    return parseLink(location.hash);
  } catch (error) {
    notify(`This link cannot be opened: ${(error as Error).message}`);
    return { view: state.view };
  }
}

function followAddress(): void {
  const kept = recalled();
  if (kept) return show(kept);
  const { view, scenario, shown } = linkInAddress();
  const old = views[view] && draftIn(state, view);
  const isNew = scenario && !isSame(scenario, old.scenario);
  const kind = pages.size === 0 ? "more" : isNew ? "change" : "turn";
  const draft = isNew ? draftOf(scenario) : old;
  show(draft ? withDraft(view, { ...draft, picked: shown ?? draft.picked }) : { ...state, view });
  record(state, kind, true);
}

async function turnTo(event: MouseEvent, tab: HTMLAnchorElement): Promise<void> {
  if (event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  await started;
  const { view } = parseLink(tab.hash);
  if (view === state.view) return;
  show({ ...state, view });
  record(state, "turn");
}

async function share(): Promise<void> {
  if (!linkOf(state)) {
    return notify(
      `A link holds ${PAGE_LIMITS.linkLength} characters, and this scenario has more. Download it instead.`,
    );
  }
  try {
    await navigator.clipboard.writeText(location.href);
    byId("share").textContent = "Copied";
    setTimeout(() => (byId("share").textContent = "Copy link"), 1500);
  } catch {
    notify("The browser refused the clipboard. Copy the address instead: it holds this view.");
  }
}

byId("share").addEventListener("click", () => void share());
byId("theme").addEventListener("click", switchTheme);
for (const tab of tabs) tab.addEventListener("click", (event) => void turnTo(event, tab));
// A file dropped beside its place would otherwise replace the page.
for (const type of ["dragover", "drop"]) addEventListener(type, (event) => event.preventDefault());
for (const type of ["pointerup", "pointercancel", "focusout"])
  addEventListener(type, () => pages.get(state.view)?.session?.endDrag());
restoreTheme();
const started = fetchEngine().then(
  () => {
    addEventListener("popstate", followAddress);
    followAddress();
  },
  () => notify(LOST),
);
