// The page as a whole, in Chromium: loading, links, the form and runs.
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { basename, extname } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { resultCsv } from "../../src/report/csv.ts";
import { planStudy, run } from "../../src/study/run.ts";
import { PAGE_LIMITS } from "../../src/web/limits.ts";
import { browserTests, gzippedBytes, linkTo, press, saved, settled, type } from "../support/browser.ts";

const inBrowser = browserTests();
const small = { model: "beam", replications: 20, schemes: { static: { type: "static" } } };
const resultOf = async (page) => JSON.parse((await saved(page, "JSON")).text);

inBrowser(
  "each view opens on a result at phone width, from a sub-path of a plain host, within 356 kB",
  async (visit) => {
    const types = {
      ".js": "text/javascript",
      ".css": "text/css",
      ".svg": "image/svg+xml",
      ".wasm": "application/octet-stream",
      "": "text/html",
    };
    const asked = [];
    const host = createServer(({ url }, response) => {
      asked.push(`http://127.0.0.1${url}`);
      response.writeHead(200, { "Content-Type": types[extname(url)] });
      response.end(readFileSync(`build/web/${url.endsWith("/") ? "index.html" : basename(url)}`));
    });
    await once(host.listen(0, "127.0.0.1"), "listening");
    try {
      const at = `http://127.0.0.1:${host.address().port}/some/where/`;
      const { page, fetched } = await visit("", { at, viewport: { width: 360, height: 740 } });
      for (const [name, title] of [
        ["Beams", "Point the beams"],
        ["C-RAN", "Find the links"],
        ["Timed access", "every meter"],
      ]) {
        await page.getByRole("link", { name }).click();
        await page.getByRole("heading", { name: title }).waitFor();
        assert.is((await settled(page)).state, "done");
        assert.match(await page.locator(".headline strong").textContent(), /^\d/);
        await page.locator(".canvas svg").first().waitFor();
        assert.is(await page.evaluate("document.documentElement.scrollWidth"), 360);
      }
      assert.equal(
        fetched.filter((url) => !url.startsWith(at)),
        [],
      );
      assert.equal(
        asked.filter((url) => !url.includes("/some/where/")),
        [],
      );
      assert.ok(gzippedBytes(asked) < 356_000, `${gzippedBytes(asked)} bytes`);
    } finally {
      host.close();
    }
  },
);

inBrowser(
  "each model gives the rows that Node gives, and so does the CLI from the downloaded scenario",
  async (visit) => {
    const fused = { type: "ddqn", learner: "fused", episodes: 30, trainings: 2 };
    const scenarios = [
      {
        model: "beam",
        replications: 4000,
        traffic: { hotspot: "random" },
        schemes: { adaptive: { type: "adaptive" }, fused },
      },
      {
        model: "cran",
        replications: 2,
        frames: 1,
        network: { sites: 30, sideM: 170 },
        access: { arrivalRate: 150 },
        schemes: { als: { type: "als", rank: 16 }, belief: { type: "belief" } },
      },
      { model: "rach", replications: 2, sweep: { "traffic.devices": [3000, 20_000] } },
    ];
    for (const scenario of scenarios) {
      const { page } = await visit(linkTo(scenario));
      assert.is((await settled(page)).state, "done");
      const result = await run(scenario);
      assert.is(JSON.stringify(await resultOf(page)), JSON.stringify(result));
      assert.is((await saved(page, "CSV")).text, resultCsv(result));
      const { path } = await saved(page, "Scenario");
      const printed = execFileSync(process.execPath, ["build/cli/rachlab.js", "run", path, "--json"], {
        maxBuffer: 2 ** 26,
      });
      assert.is(JSON.stringify(JSON.parse(printed).rows), JSON.stringify(result.rows));
    }
  },
);

inBrowser("a fault shows beside its field, and an edit goes into the result and the link", async (visit) => {
  const { page } = await visit(linkTo({ ...small, cell: { preambles: 0 } }));
  assert.is((await settled(page)).state, "failed");
  const faultBeside = (path) => page.locator(`[name="${path}"][aria-invalid] ~ .fault`).textContent();
  assert.match(await faultBeside("cell.preambles"), "is 0, but must be a whole number from 1 to 1024");
  await type(page, "cell.preambles", "[64");
  assert.match(await faultBeside("cell.preambles"), /end with a \]/);

  await type(page, "cell.preambles", "64");
  await page.locator("summary", { hasText: "static" }).click();
  await page.locator('[name="schemes.static.type"]').selectOption("fixed");
  assert.match(await faultBeside("schemes.static.edgesDeg"), "is missing");
  await type(page, "schemes.static.edgesDeg", "[0, 90]");
  await page.locator("summary", { hasText: "Sweep" }).click();
  await type(page, "sweep", "seed: [1, 2]");
  assert.is((await settled(page)).state, "done");
  assert.is(await page.locator("[aria-invalid]").count(), 0);

  const edited = {
    ...small,
    cell: { preambles: 64 },
    schemes: { static: { type: "fixed", edgesDeg: [0, 90] } },
    sweep: { seed: [1, 2] },
  };
  await page.reload();
  await settled(page);
  assert.equal((await resultOf(page)).rows, (await run(edited)).rows);
});

inBrowser("the page follows a dark system, and a switch to light outlasts a reload", async (visit) => {
  const { page } = await visit(linkTo(small), { colorScheme: "dark" });
  const red = () => page.evaluate(() => Number(/\d+/.exec(getComputedStyle(document.body).backgroundColor)));
  assert.ok((await red()) < 50);
  await press(page, "Switch between light and dark");
  await page.reload();
  assert.ok((await red()) > 200);
});

inBrowser("a link runs no code, and its text stays text", async (visit) => {
  const module = "data:text/javascript,console.error('ran')";
  const { page } = await visit(linkTo({ ...small, schemes: { own: { type: "custom", module } } }));
  assert.match((await settled(page)).message, "the playground runs no modules");

  const label = "<img src=x onerror=console.error('ran')>";
  await page.evaluate(
    (hash) => (location.hash = hash),
    linkTo({ ...small, schemes: { [label]: { type: "static" } } }),
  );
  await page.locator(".gallery svg text", { hasText: "<img" }).waitFor();
  assert.is(await page.locator("main img").count(), 0);
  const { text } = await saved(page, "Download Access delay as SVG");
  assert.match(text, "&lt;img");

  await page.evaluate(() => (location.hash = "#scenario={"));
  await page.getByText("This link cannot be opened").waitFor();
});

inBrowser("any value in any place of a link ends in a result or a message", async (visit) => {
  const { page } = await visit(linkTo(small));
  const values = [null, 5, "x", [], { "": 1, "a.b": null }, { ["__proto__"]: { type: [] } }];
  const places = [
    (value) => ({ ...small, schemes: value }),
    (value) => ({ ...small, schemes: { mine: value } }),
    (value) => ({ ...small, traffic: value, sweep: value }),
    (value) => ({
      model: "rach",
      replications: 1,
      traffic: { devices: 10 },
      schemes: { mine: { barring: value, beams: value } },
    }),
  ];
  for (const scenario of places.flatMap((place) => values.map(place))) {
    await page.evaluate(
      (hash) =>
        new Promise((resolve) => {
          addEventListener("hashchange", () => resolve(0), { once: true });
          location.hash = hash;
        }),
      linkTo(scenario),
    );
    assert.not.match((await settled(page)).message, /Cannot read|is not a function|undefined/);
  }
});

inBrowser(
  "a costly link waits to be run, can be cancelled, and never overwrites a later result",
  async (visit) => {
    const { page } = await visit(linkTo({ ...small, replications: 1e8 }));
    assert.is((await settled(page)).state, "held");
    const runUntilProgress = async () => {
      await press(page, "Run");
      await page.waitForFunction(() => document.querySelector("progress").value > 0);
    };
    await runUntilProgress();
    await press(page, "Cancel");
    assert.is((await settled(page)).state, "stopped");

    await runUntilProgress();
    await page.locator("summary", { hasText: "General" }).click();
    for (const replications of ["20000", "20"]) await type(page, "replications", replications);
    assert.is((await settled(page)).state, "done");
    assert.equal((await resultOf(page)).rows, (await run(small)).rows);
  },
);

inBrowser("a delay that belongs to an earlier scenario is marked as out of date", async (visit) => {
  const { page } = await visit(linkTo({ ...small, replications: 1e8 }));
  await page.locator(".headline:not(.stale)").waitFor();
  await page.locator("summary", { hasText: "Traffic" }).click();
  await type(page, "traffic.arrivalRate", "50000");
  await page.getByText("is not drawn").waitFor();
  assert.is(await page.locator(".headline.stale").count(), 1);
});

inBrowser("a link's run is stopped if it lasts, whatever its estimate was", async (visit) => {
  const { page } = await visit(linkTo(small), { cores: 1 });
  await settled(page);
  await page.clock.install();
  const { ms } = await planStudy({ ...small, replications: 10_000 });
  const justAllowed = { ...small, replications: Math.floor((10_000 * 0.9 * PAGE_LIMITS.unaskedMs) / ms) };
  await page.evaluate((hash) => (location.hash = hash), linkTo(justAllowed));
  await page
    .locator('.status[data-state="running"] progress:not([value="0"])')
    .waitFor({ state: "attached" });
  await page.clock.fastForward(PAGE_LIMITS.watchdogMs);
  assert.equal(await settled(page), {
    state: "stopped",
    message: "Stopped after 15 s. Press Run to go to the end.",
  });
});

test.run();
