// The page: its views, and the address that says which is open.
import { beamView } from "./beam/view.ts";
import { createBenchmark } from "./benchmark/page.ts";
import { cranView } from "./cran/view.ts";
import { button, fill, html, set } from "./dom.ts";
import { PAGE_LIMITS } from "./limits.ts";
import { type Link, formatLink, parseLink } from "./link.ts";
import { rachView } from "./rach/view.ts";
import { Session } from "./session.ts";
import { type View, createWorkbench } from "./workbench.ts";

const views: Record<string, View> = { beam: beamView, cran: cranView, rach: rachView };

const byId = (id: string): HTMLElement => document.getElementById(id)!;
/** A view is built when first opened, and keeps its state and its running work while another is open. */
const pages = new Map<string, { element: HTMLElement; session?: Session }>();
let current = "";

function notify(message: string): void {
  const notice = byId("notice");
  fill(
    notice,
    html("p", {}, message),
    button("Dismiss", () => fill(notice)),
  );
}

function currentLink(): string | undefined {
  const { session } = pages.get(current)!;
  const changed = session?.scenario === views[current]?.opening ? undefined : session?.scenario;
  return formatLink({ view: current, scenario: changed, shown: session?.picked });
}

function writeAddress(): void {
  history.replaceState(null, "", currentLink() ?? formatLink({ view: current }));
}

function createPage({ view, scenario, shown }: Link): { element: HTMLElement; session?: Session } {
  if (view === "benchmark") return { element: createBenchmark() };
  const session = new Session(views[view].opening);
  const element = createWorkbench(views[view], session, (next) =>
    open({ view: String(next.model), scenario: next }),
  );
  session.on(["settle"], writeAddress);
  session.replace(scenario ?? session.scenario, { shown });
  return { element, session };
}

function open(link: Link): void {
  const { view, scenario, shown } = link;
  current = view;
  const { session } = pages.get(view) ?? {};
  if (!pages.has(view)) pages.set(view, createPage(link));
  else if (scenario && JSON.stringify(scenario) !== JSON.stringify(session!.scenario))
    session!.replace(scenario, { shown });
  else if (shown !== undefined) session?.show(shown);
  const { element } = pages.get(view)!;
  if (!element.isConnected) fill(byId("view"), element);
  for (const tab of document.querySelectorAll<HTMLAnchorElement>("nav a")) {
    set(tab, { "aria-current": tab.hash === formatLink({ view }) && "page" });
  }
  writeAddress();
}

function followAddress(): void {
  let link: Link = { view: current || "beam" };
  try {
    link = parseLink(location.hash);
  } catch (error) {
    notify(`This link cannot be opened: ${(error as Error).message}`);
  }
  open(link);
}

async function share(): Promise<void> {
  if (!currentLink()) {
    return notify(
      `A link holds ${PAGE_LIMITS.linkLength} characters, and this scenario has more. Download it instead.`,
    );
  }
  writeAddress();
  try {
    await navigator.clipboard.writeText(location.href);
    byId("share").textContent = "Copied";
    setTimeout(() => (byId("share").textContent = "Copy link"), 1500);
  } catch {
    notify("The browser refused the clipboard. Copy the address instead: it holds this view.");
  }
}

function switchTheme(): void {
  const { style } = document.documentElement;
  const dark = style.colorScheme
    ? style.colorScheme === "dark"
    : matchMedia("(prefers-color-scheme: dark)").matches;
  style.colorScheme = dark ? "light" : "dark";
}

byId("share").addEventListener("click", () => void share());
byId("theme").addEventListener("click", switchTheme);
// A file dropped beside its place would otherwise replace the page.
for (const type of ["dragover", "drop"]) addEventListener(type, (event) => event.preventDefault());
addEventListener("hashchange", followAddress);
followAddress();
