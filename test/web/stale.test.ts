// What the page shows is of the inputs as they stand, or is dimmed. In Chromium.
import { test } from "uvu";
import * as assert from "uvu/assert";
import { browserTests, linkTo, settled, type, unfold } from "../support/browser.ts";

const inBrowser = browserTests();
const beam = { model: "beam", replications: 20, schemes: { static: { type: "static" } } };
const cran = { model: "cran", replications: 1, frames: 1, network: { sites: 4, sideM: 2000 } };

inBrowser("an estimate that comes after a faulty edit is dimmed", async (visit) => {
  const { page } = await visit(linkTo({ ...beam, replications: 1e8 }));
  await page.locator(".headline:not(.stale)").waitFor();
  await page.locator("summary", { hasText: "Cell" }).click();
  await page.locator('[name="cell.preambles"]').evaluate((field) => {
    for (field.value of ["32", "0"]) field.dispatchEvent(new Event("change"));
  });
  await page.locator(".veil", { hasText: "marked settings" }).waitFor();
  assert.is(await page.locator(".headline.stale").count(), 1);
});

inBrowser("the delay and the curves of an earlier training are dimmed", async (visit) => {
  const ddqn = { type: "ddqn", learner: "fused", episodes: 10 };
  const { page } = await visit(linkTo({ ...beam, schemes: { ddqn } }));
  await page.locator(".training .gallery:not(.stale) svg").first().waitFor();
  await settled(page);
  const before = await page.locator(".headline strong").textContent();
  const next = { ...beam, traffic: { arrivalRate: 50 }, schemes: { ddqn: { ...ddqn, episodes: 50_000 } } };
  await page.evaluate((hash) => (location.hash = hash), linkTo(next));
  await page.locator(".headline strong", { hasNotText: before }).waitFor();
  assert.is((await settled(page)).state, "held");
  assert.is(await page.locator(".headline.stale, .training .gallery.stale").count(), 2);
});

inBrowser("when the map cannot be drawn, its old counts are dimmed", async (visit) => {
  const { page } = await visit(linkTo(cran));
  await page.locator(".tally").waitFor();
  await unfold(page, "Access");
  await type(page, "access.arrivalRate", "20000");
  await page.locator(".veil", { hasText: "is not drawn" }).waitFor();
  await page.waitForFunction(
    () => getComputedStyle(document.querySelector(".tally").closest(".of-scene")).opacity < 0.5,
  );
});

inBrowser("a link keeps the scheme that is picked, also in an opening scenario", async (visit) => {
  const { page } = await visit("#show=random&view=beam");
  assert.is(await page.locator(".headline b").textContent(), "random");
  await page.locator(".bars label", { hasText: "static" }).click();
  assert.is(new URL(page.url()).hash, "#show=static&view=beam");
  await page.evaluate(() => (location.hash = "#show=adaptive&view=beam"));
  await page.locator(".headline b", { hasText: "adaptive" }).waitFor();
});

inBrowser("a headline without a value says what to change", async (visit) => {
  const { page } = await visit(linkTo(cran));
  await settled(page);
  assert.match(await page.locator(".scoreboard").textContent(), /No value.*default channel at this spacing/);
});

test.run();
