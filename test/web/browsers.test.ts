// A core set, in Firefox as well as Chromium. `RACHLAB_BROWSER=Firefox` runs the other files there too.
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { run } from "../../src/study/run.ts";
import {
  browserTests,
  drop,
  field,
  linkTo,
  press,
  saved,
  scenarioOf,
  settled,
  stepped,
  type,
  undo,
  unfold,
} from "../support/browser.ts";

const rach = { model: "rach", replications: 1, traffic: { devices: 70 }, schemes: { plain: {} } };
const arrivals = `time_s\n${Array.from({ length: 30_000 }, (_, i) => (i / 97).toFixed(4)).join("\n")}\n`;
const folder = mkdtempSync(join(tmpdir(), "rachlab-"));
const packed = join(folder, "wake.csv.gz");
writeFileSync(packed, gzipSync(arrivals));
const power = join(folder, "power.csv");
const levels = Array.from({ length: 40 }, (_, i) =>
  [0, 1, 2].map((j) => ((i + j) % 7 ? -60.5 - i - 3.1 * j : "")),
);
writeFileSync(power, `a,b,c\n${levels.join("\n")}\n`);
test.after(() => rmSync(folder, { recursive: true }));

const rowsOf = async (page) => JSON.stringify(JSON.parse((await saved(page, "JSON")).text).rows);
const dropArrivals = (page) =>
  stepped(page, () =>
    drop(page.locator(".button", { has: page.getByLabel("File for traffic.file") }), packed),
  );

const browsers = { Chromium: browserTests("Chromium"), Firefox: browserTests("Firefox") };

for (const [name, inBrowser] of Object.entries(browsers)) {
  inBrowser(
    `${name}: 30,000 dropped arrivals and faulty text outlast a reload, and can be undone`,
    async (visit) => {
      const { page } = await visit(linkTo(rach));
      await unfold(page, "Traffic");
      await dropArrivals(page);
      // A fault beside a file has it read again. The edit and the reading are one step.
      await page.evaluate(() => {
        const replace = history.replaceState.bind(history);
        history.replaceState = (...given) => (replace(...given), (document.body.dataset.reread = "yes"));
      });
      await type(page, "traffic.sectorShares", "[1, ");
      await page.locator("body[data-reread]").waitFor();
      await page.reload();
      assert.is(await field(page, "traffic.sectorShares").inputValue(), "[1, ");
      assert.is(await field(page, "traffic.file").inputValue(), "wake.csv.gz");
      await undo(page);
      assert.is((await settled(page)).state, "done");
      assert.is(
        await rowsOf(page),
        JSON.stringify((await run({ ...rach, traffic: { file: arrivals } })).rows),
      );
      await undo(page);
      assert.equal(await scenarioOf(page), rach);
    },
  );

  inBrowser(`${name}: a file tool's file outlasts a reload, and comes back with an undo`, async (visit) => {
    const { page } = await visit(
      linkTo({ model: "cran", replications: 1, frames: 1, network: { sites: 4 } }),
    );
    await page.getByText("Fill the gaps").click();
    await stepped(page, () => drop(page.locator(".drop", { hasText: "Power table" }), power));
    const filled = async () => {
      // The view's figures move the tool as they come.
      await page.locator(".gallery .canvas svg").first().waitFor();
      await press(page, "Fill");
      return (await saved(page, "Download completed.csv")).text;
    };
    const before = await filled();
    await page.reload();
    assert.is(await filled(), before);
    await stepped(page, () => press(page, "Remove Power table"));
    await page.reload();
    await undo(page);
    assert.is(await filled(), before);
    if (name === "Firefox") return;
    // Chromium gives up the file of a page that was left, which must cost nothing else.
    await page.goto("about:blank");
    await page.goBack();
    await page.locator(".drop", { hasText: "power.csv" }).waitFor();
  });
}

browsers.Firefox(
  "Firefox: the beam and C-RAN views draw, and give the rows that Node gives",
  async (visit) => {
    const beam = { model: "beam", replications: 50 };
    const cran = {
      model: "cran",
      replications: 1,
      frames: 1,
      network: { sites: 10, sideM: 100 },
      access: { arrivalRate: 50 },
    };
    const { page } = await visit(linkTo(beam));
    for (const [scenario, drawn] of [
      [beam, "[data-devices=served]"],
      [cran, ".tally"],
    ]) {
      if (scenario === cran)
        await stepped(page, () => page.evaluate((hash) => (location.hash = hash), linkTo(cran)));
      assert.is((await settled(page)).state, "done");
      await page.locator(drawn).waitFor();
      await page.locator(".gallery .canvas svg").first().waitFor();
      assert.is(await rowsOf(page), JSON.stringify((await run(scenario)).rows));
    }
  },
);

browsers.Chromium(
  "a file is read where a stream has no `for await`, as in Safari before 27",
  async (visit) => {
    const { page } = await visit(linkTo(rach));
    await page.context().route("**/tasks.js", async (route) => {
      const response = await route.fetch();
      const removal =
        "delete ReadableStream.prototype[Symbol.asyncIterator]; delete ReadableStream.prototype.values;";
      await route.fulfill({ response, body: removal + (await response.text()) });
    });
    await page.reload();
    await unfold(page, "Traffic");
    await dropArrivals(page);
    assert.is((await scenarioOf(page)).traffic.file.timesS.length, 30_000);
    assert.is(
      await page
        .workers()
        .at(-1)
        .evaluate(() => Symbol.asyncIterator in ReadableStream.prototype),
      false,
    );
  },
);

test.run();
