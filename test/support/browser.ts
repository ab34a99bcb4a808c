// The built playground in headless Chromium, for the tests and the benchmark.
import { readFileSync } from "node:fs";
import type { AddressInfo } from "node:net";
import { basename } from "node:path";
import { gzipSync } from "node:zlib";
import { type Page, chromium } from "playwright-core";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { serveFolder } from "../../src/node/serve.ts";
import { findProgram, testNeeding } from "./needs.ts";

export const CHROMIUM =
  process.env.RACHLAB_CHROMIUM ?? findProgram("chromium", "chromium-browser", "google-chrome");

/** Serves build/web, and starts the browser. */
export async function startPlayground() {
  const server = await serveFolder("build/web", 0);
  const address = `http://127.0.0.1:${(server.address() as AddressInfo).port}/`;
  const browser = await chromium.launch({
    executablePath: CHROMIUM,
    args: ["--disable-gpu", "--disable-quic"],
  });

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
    page.on("pageerror", (error) => problems.push(error.stack!));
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

/** Presses a button, and gives the path and the text of the file that it saves. */
export async function saved(page: Page, name: string) {
  const [download] = await Promise.all([page.waitForEvent("download"), press(page, name)]);
  const path = await download.path();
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
export function browserTests() {
  let playground: Playground | undefined;
  test.before(async () => void (playground = CHROMIUM ? await startPlayground() : undefined));
  test.after(() => playground?.stop());
  return (name: string, body: (visit: Visit) => Promise<void>) =>
    testNeeding("Chromium", CHROMIUM)(name, async () => {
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
