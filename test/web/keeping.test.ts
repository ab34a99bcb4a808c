// Nothing that the user entered changes or vanishes unasked, and every change can be undone. In Chromium.
import { readFileSync } from "node:fs";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { parseLink } from "../../src/web/link.ts";
import {
  browserTests,
  field,
  give,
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

const inBrowser = browserTests();
const beam = { model: "beam", replications: 20, schemes: { static: { type: "static" } } };
const rach = {
  model: "rach",
  replications: 1,
  traffic: { devices: 70, shape: "uniform" },
  schemes: { plain: {} },
};
const turnTo = (page, name) => page.getByRole("link", { name }).click();

inBrowser("a reload keeps the view that is not open, and Undo goes back to its change", async (visit) => {
  const { page } = await visit(linkTo(beam));
  await unfold(page, "Cell");
  await type(page, "cell.preambles", "12");
  await turnTo(page, "Timed access");
  await page.reload();
  await turnTo(page, "Beams");
  assert.equal(await scenarioOf(page), { ...beam, cell: { preambles: 12 } });
  await turnTo(page, "Timed access");
  await undo(page);
  assert.equal(await scenarioOf(page), beam);
  assert.is(await field(page, "cell.preambles").count(), 0);
  assert.ok(await page.getByRole("button", { name: "Undo" }).isDisabled());
});

inBrowser(
  "Back undoes a preset, a file of another model and a whole drag, and Forward redoes",
  async (visit) => {
    const { page } = await visit(linkTo(beam));
    const back = () => stepped(page, () => page.evaluate(() => history.back()));
    await page.getByLabel("Preset").selectOption("beam-compare");
    await give(page, "Open a scenario file", "cell.json", JSON.stringify(rach));
    assert.equal(await scenarioOf(page), rach);
    await back();
    assert.is(await page.getByLabel("Preset").inputValue(), "beam-compare");
    await back();
    assert.equal(await scenarioOf(page), beam);

    const { x, y, width } = await page.getByLabel("Preambles").boundingBox();
    await page.mouse.move(x + 5, y + 10);
    await page.mouse.down();
    await page.mouse.move(x + width, y + 10, { steps: 8 });
    await page.mouse.up();
    await back();
    assert.equal(await scenarioOf(page), beam);
    await stepped(page, () => page.evaluate(() => history.forward()));
    assert.equal(await scenarioOf(page), { ...beam, cell: { preambles: 128 } });
  },
);

inBrowser("text in Sector rates costs the other traffic settings nothing", async (visit) => {
  const scenario = { ...beam, traffic: { arrivalRate: 50, hotspotRatio: 2, sectors: 4, hotspot: 3 } };
  const { page } = await visit(linkTo(scenario));
  await unfold(page, "Traffic");
  await type(page, "traffic.sectorRates", "abc");
  assert.is(await field(page, "traffic.hotspot").getAttribute("placeholder"), "set by Sector rates");
  await type(page, "traffic.sectorRates", "");
  assert.equal(await scenarioOf(page), scenario);
});

inBrowser("Train leaves the traffic alone, and a cancelled training leaves nothing", async (visit) => {
  const scenario = { ...beam, traffic: { sectorRates: [300, 10] } };
  const { page } = await visit(linkTo(scenario));
  assert.ok(await page.getByLabel("Hot spot anywhere").isDisabled());
  await press(page, "Train on tfjs");
  assert.equal((await scenarioOf(page)).traffic, scenario.traffic);
  await press(page, "Cancel");
  assert.equal(await scenarioOf(page), scenario);
  assert.is((await settled(page)).state, "done");
});

inBrowser("Hot spot anywhere is a setting like any other, and gives the old sector back", async (visit) => {
  const { page } = await visit(linkTo({ ...beam, traffic: { hotspot: 3 } }));
  await page.getByLabel("Hot spot anywhere").check();
  assert.is((await scenarioOf(page)).traffic.hotspot, "random");
  await page.getByLabel("Hot spot anywhere").uncheck();
  assert.is((await scenarioOf(page)).traffic.hotspot, 3);
});

inBrowser(
  "no slider can discard a file, whose name stands in its place until it is removed",
  async (visit) => {
    const cran = {
      model: "cran",
      replications: 1,
      frames: 1,
      network: { sites: 10 },
      schemes: { a: { type: "baseline" } },
    };
    for (const { scenario, fold, path, knob, text } of [
      {
        scenario: rach,
        fold: "Traffic",
        path: "traffic.file",
        knob: "Devices",
        text: "time_s\n0.5\n1.25\n7\n",
      },
      {
        scenario: cran,
        fold: "Network",
        path: "network.sites",
        knob: "Sites",
        text: "site,x_m,y_m\na,0,0\nb,50,0\nc,0,60\n",
      },
    ]) {
      const { page } = await visit(linkTo(scenario));
      await unfold(page, fold);
      await give(page, `File for ${path}`, "mine.csv", text);
      const slider = page.getByRole("slider", { name: knob, exact: true });
      assert.ok(await slider.isDisabled());
      assert.match(await slider.getAttribute("aria-valuetext"), "mine.csv");
      assert.is(await field(page, path).inputValue(), "mine.csv");
      assert.is(await page.locator('[aria-label="How they wake"] :checked').count(), 0);
      await press(page, `Remove ${path}`);
      assert.equal(await scenarioOf(page), scenario);
    }
  },
);

inBrowser(
  "a renamed scheme keeps its sweep and its place, and a nudged edge overwrites no scheme",
  async (visit) => {
    const tuned = { type: "fixed", edgesDeg: [0, 77] };
    const sweep = (label) => ({ [`schemes.${label}.receiver.anyBeam`]: [true, false] });
    const { page } = await visit(
      linkTo({ ...beam, schemes: { ...beam.schemes, tuned }, sweep: sweep("tuned") }),
    );
    await unfold(page, "tuned");
    const name = page.getByLabel("Name of tuned");
    await name.fill("2");
    await name.press("Enter");
    await page.getByText("would change the order").first().waitFor();
    await name.fill("mine");
    await name.press("Enter");
    assert.equal((await scenarioOf(page)).sweep, sweep("mine"));

    await page.locator(".bars label", { hasText: "static" }).click();
    await page.getByRole("slider", { name: "Beam edge 6" }).press("ArrowLeft");
    const { schemes } = await scenarioOf(page);
    assert.equal([Object.keys(schemes), schemes.mine], [["static", "mine", "mine-2"], tuned]);
  },
);

inBrowser("Undo brings back the result that the user waited for", async (visit) => {
  const { page } = await visit(linkTo(beam));
  await settled(page);
  await press(page, "Run");
  const waitedFor = await settled(page);
  await page.getByLabel("Preambles").press("ArrowLeft");
  await settled(page);
  await page.evaluate(() => (Worker.prototype.postMessage = () => {}));
  await undo(page);
  assert.equal(await settled(page), waitedFor);
});

inBrowser("the links of 0.1.0 open, and its results are shown as they were saved", async (visit) => {
  const { page } = await visit(linkTo(beam));
  for (const link of readFileSync("test/fixtures/0.1.0/playground-links.txt", "utf8").trim().split("\n")) {
    await stepped(page, () => page.evaluate((hash) => (location.hash = hash), link));
    assert.is((await settled(page)).state, "done");
    assert.equal(await scenarioOf(page), JSON.parse(decodeURIComponent(link.slice("#scenario=".length))));
    assert.equal(parseLink(new URL(page.url()).hash), parseLink(link));
  }
  for (const name of ["arrivals-result", "cran-result", "beam-folder/result", "rach-folder/result"]) {
    const text = readFileSync(`test/fixtures/0.1.0/${name}.json`, "utf8");
    await give(page, "Open a scenario file", "result.json", text);
    assert.match((await settled(page)).message, "the saved result, from rachlab 0.1.0");
    assert.match(await page.locator(".headline strong").textContent(), /^\d/);
    assert.equal(JSON.parse((await saved(page, "JSON")).text), JSON.parse(text));
  }
  await press(page, "Run");
  assert.match((await settled(page)).message, "Simulated");
});

test.run();
