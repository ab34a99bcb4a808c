// The built playground in headless Chromium or in Firefox, for the tests and the benchmark.
import { readFileSync } from "node:fs";
import type { AddressInfo } from "node:net";
import { basename, resolve } from "node:path";
import { gzipSync } from "node:zlib";
import { type Locator, type Page, chromium } from "playwright-core";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { serveFolder } from "../../src/node/serve.ts";
import { FIREFOX, dropInFirefox, launchFirefox, savedByFirefox } from "./firefox.ts";
import { findProgram, testNeeding } from "./needs.ts";

export const CHROMIUM =
  process.env.RACHLAB_CHROMIUM ?? findProgram("chromium", "chromium-browser", "google-chrome");

const BROWSERS = {
  Chromium: {
    path: CHROMIUM,
    launch: () => chromium.launch({ executablePath: CHROMIUM, args: ["--disable-gpu", "--disable-quic"] }),
  },
  Firefox: { path: FIREFOX, launch: launchFirefox },
};
type BrowserName = keyof typeof BROWSERS;

/** Serves build/web, and starts the browser. */
export async function startPlayground(name: BrowserName = "Chromium") {
  const server = await serveFolder("build/web", 0);
  const address = `http://127.0.0.1:${(server.address() as AddressInfo).port}/`;
  const browser = await BROWSERS[name].launch();

  /** A fresh tab, which records what it fetches and what goes wrong in it or in its workers. */
  async function visit(
    fragment = "",
    { at = address, script = "", cores = 0, pauseMs = 0, ...options } = {},
  ) {
    const context = await browser.newContext({ viewport: { width: 1440, height: 900 }, ...options });
    const page = await context.newPage();
    page.setDefaultTimeout(60_000);
    const [problems, fetched]: string[][] = [[], []];
    page.on("console", (message) => /error|warning/.test(message.type()) && problems.push(message.text()));
    // zod tries whether it may compile code, and Firefox tells of the refusal.
    page.on(
      "pageerror",
      (error) => /blocked a JavaScript eval/.test(error.message) || problems.push(error.stack!),
    );
    context.on("request", (request) => fetched.push(request.url()));
    await page.addInitScript(script);
    if (cores)
      await page.addInitScript(
        `Object.defineProperty(navigator, "hardwareConcurrency", { value: ${cores} })`,
      );
    await page.waitForTimeout(pauseMs);
    await page.goto(at + fragment);
    return { page, problems, fetched };
  }

  async function stop() {
    await browser.close();
    server.close();
  }
  return { address, visit, stop };
}

export const linkTo = (scenario: object) => `#scenario=${encodeURIComponent(JSON.stringify(scenario))}`;

/** Waits for the run to end, and gives its state and message. */
export async function settled(page: Page) {
  const status = page.locator('.status:not([data-state="running"])');
  return { state: await status.getAttribute("data-state"), message: await status.locator("p").textContent() };
}

export const press = (page: Page, name: string) => page.getByRole("button", { name, exact: true }).click();

/** Opens the form's folds with these titles, each inside the one before. */
export async function unfold(page: Page, ...titles: string[]) {
  let fold = page.locator(".form");
  for (const title of titles) {
    fold = fold.locator("details", { has: page.locator(`> summary:text-is("${title}")`) }).last();
    if ((await fold.getAttribute("open")) === null) await fold.locator("> summary").click();
  }
}

export const field = (page: Page, path: string) => page.locator(`[name="${path}"]`);

/** Does something that the page takes as a step of its history, and waits until it has. */
export async function stepped(page: Page, act: () => Promise<unknown>) {
  await page.evaluate(() => void Object.assign(window, { stateBefore: history.state }));
  await act();
  await page.waitForFunction(() => history.state !== Reflect.get(window, "stateBefore"));
}

/** Types into a field, and leaves it. */
export const type = (page: Page, path: string, text: string) =>
  stepped(page, async () => {
    await field(page, path).selectText();
    await page.keyboard.press("Backspace");
    await page.keyboard.type(text);
    await page.keyboard.press("Tab");
  });

export const undo = (page: Page) => stepped(page, () => press(page, "Undo"));

/** Chooses a file of this name and text. */
export const give = (page: Page, picker: string, name: string, text: string) =>
  stepped(page, () =>
    page
      .getByLabel(picker, { exact: true })
      .setInputFiles({ name, mimeType: "text/plain", buffer: Buffer.from(text) }),
  );

const isFirefox = (page: Page) => page.context().browser()!.browserType() !== chromium;

/** Drops a file as a user does, so that the browser itself makes the events. */
export async function drop(target: Locator, path: string) {
  const page = target.page();
  await target.scrollIntoViewIfNeeded();
  if (isFirefox(page)) return dropInFirefox(target, path);
  const { x, y, width, height } = (await target.boundingBox())!;
  const devtools = await page.context().newCDPSession(page);
  const data = { items: [], files: [resolve(path)], dragOperationsMask: 1 };
  for (const phase of ["dragEnter", "dragOver", "drop"] as const)
    await devtools.send("Input.dispatchDragEvent", {
      type: phase,
      x: x + width / 2,
      y: y + height / 2,
      data,
    });
}

/** The open view's scenario, as the history keeps it. */
export const scenarioOf = (page: Page) =>
  page
    .evaluate("JSON.stringify(history.state.drafts[history.state.view].scenario)")
    .then((json) => JSON.parse(json as string));

/** Presses a button, and gives the path and the text of the file that it saves. */
export async function saved(page: Page, name: string) {
  const act = () => press(page, name);
  const path = isFirefox(page)
    ? await savedByFirefox(act)
    : await (await Promise.all([page.waitForEvent("download"), act()]))[0].path();
  return { path, text: readFileSync(path, "utf8") };
}

/** Whether a file of the page is part of tfjs, whose code names its kernels. */
export const isTfjs = (name: string) =>
  name.includes("tfjs") || readFileSync(`build/web/${name}`, "latin1").includes("BatchMatMul");

/** What these files of the page weigh, each once. */
export function gzippedBytes(urls: string[]) {
  const names = new Set<string>(
    urls.map((url) => basename(new URL(url).pathname.replace(/\/$/, "/index.html"))),
  );
  return [...names].reduce((sum, name) => sum + gzipSync(readFileSync(`build/web/${name}`)).length, 0);
}

type Playground = Awaited<ReturnType<typeof startPlayground>>;
type Visit = Playground["visit"];

/** Declares tests that share one browser. Each is given `visit`, and fails on any error in the console. */
export function browserTests(browser = (process.env.RACHLAB_BROWSER ?? "Chromium") as BrowserName) {
  const { path } = BROWSERS[browser];
  let playground: Playground | undefined;
  test.before(async () => void (playground = path ? await startPlayground(browser) : undefined));
  test.after(() => playground?.stop());
  return (name: string, body: (visit: Visit) => Promise<void>) =>
    testNeeding(browser === "Firefox" ? "Firefox, Xvfb and xdotool" : browser, path)(name, async () => {
      const tabs: Awaited<ReturnType<Visit>>[] = [];
      try {
        await body(async (...given) => tabs[tabs.push(await playground!.visit(...given)) - 1]);
        assert.equal(
          tabs.flatMap(({ problems }) => problems),
          [],
        );
      } finally {
        for (const { page } of tabs) await page.context().close();
      }
    });
}
