// What is particular to each view, in Chromium.
import { basename } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { formatEstimate } from "../../src/report/format.ts";
import { run } from "../../src/study/run.ts";
import { parseLink } from "../../src/web/link.ts";
import { browserTests, isTfjs, linkTo, press, saved, settled, stepped } from "../support/browser.ts";

const inBrowser = browserTests();
const beam = { model: "beam", replications: 50, schemes: { static: { type: "static" } } };
const cran = {
  model: "cran",
  replications: 1,
  frames: 1,
  network: { sites: 30, sideM: 170 },
  access: { arrivalRate: 150 },
};
const linked = (page) => parseLink(new URL(page.url()).hash).scenario;

const fetchedTfjs = (fetched) => fetched.some((url) => /\.(js|wasm)$/.test(url) && isTfjs(basename(url)));

inBrowser(
  "an edge is dragged and the hot spot keyed, and the delay is that of the new scenario",
  async (visit) => {
    const { page } = await visit(linkTo(beam));
    await settled(page);
    await page.getByRole("slider", { name: "Beam edge 2" }).hover();
    const cell = await page.getByRole("group", { name: "The cell" }).boundingBox();
    await page.mouse.down();
    await page.mouse.move(cell.x + cell.width / 2 + 200, cell.y + cell.height / 2, { steps: 5 });
    await page.mouse.up();
    await page.getByRole("slider", { name: "Hot spot", exact: true }).press("ArrowLeft");
    await settled(page);

    const mine = { type: "fixed", edgesDeg: [-30, 0, 90, 150, 210, 270] };
    const scenario = { ...beam, schemes: { ...beam.schemes, mine }, traffic: { hotspot: 5 } };
    assert.equal(linked(page), scenario);
    const delay = formatEstimate((await run(scenario)).rows[1].metrics.meanDelaySlots);
    assert.is(await page.locator(".headline strong").textContent(), delay.split(" ")[0]);
    assert.match((await saved(page, "Download the cell as SVG")).text, /^<svg xmlns=/);
  },
);

inBrowser("the cell shows the devices that each slot serves, until none is left", async (visit) => {
  const { page } = await visit(linkTo({ ...beam, traffic: { arrivalRate: 60 }, cell: { radiusKm: 2 } }));
  const drawn = async (state) =>
    (await page.locator(`[data-devices=${state}]`).getAttribute("d")).split("M").length - 1;
  const counts = async () => (await page.getByText(/^Slot \d/).textContent()).match(/\d+/g).map(Number);
  const [, slots, senders, served] = await counts();
  assert.equal([await drawn("waiting"), await drawn("served")], [senders - served, served]);
  await press(page, "Next slot");
  assert.equal((await counts()).slice(0, 3), [2, slots, senders - served]);
  await press(page, "Play");
  await page.getByText(`Slot ${slots} of`).waitFor();
  assert.is(await drawn("waiting"), 0);
});

inBrowser("a DDQN trains with live curves, and tfjs is fetched only to train on it", async (visit) => {
  const { page, fetched } = await visit(linkTo(beam));
  await settled(page);
  await page.getByLabel("Hot spot anywhere").check();
  await press(page, "Train (fused)");
  await page.locator('.workbench:has(.status[data-state="running"]) .training svg').first().waitFor();
  assert.is((await settled(page)).state, "done");
  await page.locator(".veil").waitFor({ state: "hidden" });
  const [fixed, learned] = (await page.locator(".bars .value").allTextContents()).map(Number);
  assert.ok(learned < fixed, `${learned} against ${fixed}`);
  assert.not(fetchedTfjs(fetched));

  await page.locator("summary", { hasText: "ddqn" }).click();
  await page.locator('[name="schemes.ddqn.episodes"]').fill("10");
  await stepped(page, () => page.keyboard.press("Enter"));
  await press(page, "Train on tfjs");
  assert.is((await settled(page)).state, "done");
  assert.is(linked(page).schemes.ddqn.learner, "tfjs");
  assert.ok(fetchedTfjs(fetched));
});

inBrowser("the map's links add up to the result's, and a device can be picked", async (visit) => {
  const { page } = await visit(linkTo(cran));
  await page.locator(".tally").waitFor();
  const column = async (n) =>
    (await page.locator(`.tally td:nth-child(${n})`).allTextContents()).map((text) =>
      Number(text.replace(",", "")),
    );
  const [measured, inferred, missed] = await column(3);
  assert.ok(inferred > missed);
  assert.is(measured / (measured + inferred + missed), (await run(cran)).rows[0].metrics.measuredShare.mean);

  const before = await page.getByText("Links of device").textContent();
  await page.getByRole("img", { name: "Map of the network" }).click({ position: { x: 400, y: 450 } });
  assert.is.not(await page.getByText("Links of device").textContent(), before);
  const drawn = ["measured", "inferred", "missed", "false"].map((kind) =>
    page.locator(`[data-link=${kind}]`).count(),
  );
  assert.equal(await Promise.all(drawn), await column(2));
  await page
    .locator(".gallery figure", { hasText: /ROC|false.alarm/i })
    .locator(".canvas svg")
    .first()
    .waitFor();
});

inBrowser("an arrivals file in UTF-16 is read once its question is answered", async (visit) => {
  const { page } = await visit(linkTo({ model: "rach", replications: 2, schemes: { plain: {} } }));
  await settled(page);
  await page.locator("summary", { hasText: "Traffic" }).click();
  const buffer = Buffer.from("\uFEFFtime\r\n01/02/2025 23:59:59\r\n02/02/2025 00:00:01\r\n", "utf16le");
  await page
    .getByLabel("File for traffic.file")
    .setInputFiles({ name: "wake.csv", mimeType: "text/csv", buffer });
  await page.getByText("set “Traffic › Date order” to").first().waitFor();
  await page.locator('[name="traffic.dateOrder"]').selectOption("dayFirst");
  await page.getByText('2 devices over 2 s: "time"').first().waitFor();
});

inBrowser("the benchmark times a kernel without tfjs, and can be cancelled", async (visit) => {
  const { page, fetched } = await visit("#view=benchmark");
  assert.match(await page.locator("tbody td:last-child").first().textContent(), /^\d+\.\d ± \d/);
  await press(page, "Cancel");
  await page.getByText("Cancelled.").waitFor();
  assert.match(await page.locator(".headline").textContent(), "of the kernels timed so far");
  assert.not(fetchedTfjs(fetched));
});

test.run();
