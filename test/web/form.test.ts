// The form shows what runs, keeps what was typed, and gives each field its own fault. In Chromium.
import { readFileSync } from "node:fs";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { run } from "../../src/study/run.ts";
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
  unfold,
} from "../support/browser.ts";

const inBrowser = browserTests();
const beam = { model: "beam", replications: 20, schemes: { static: { type: "static" } } };
const nbiot = { model: "rach", replications: 2, network: { standard: "nbiot" }, traffic: { devices: 50 } };
const marked = async (page) =>
  (await page.locator("[aria-invalid]").evaluateAll((all) => all.map(({ name }) => name))).toSorted();
const beside = (page, path, part) => page.locator(`[name="${path}"] ~ ${part}`).textContent();
const file = (name, text) => ({ name, mimeType: "text/plain", buffer: Buffer.from(text) });

inBrowser(
  "each bad field keeps its text and its own fault, through other edits, Run and a reload",
  async (visit) => {
    const { page } = await visit(linkTo(beam));
    const typed = {
      "traffic.sectorRates": "[5, 5",
      "cell.preambles": "0",
      "cell.radiusKm": "%5",
      sweep: "cell.beams: [2, 0]",
    };
    for (const title of ["Traffic", "Cell", "Sweep"]) await unfold(page, title);
    for (const [path, text] of Object.entries(typed)) await type(page, path, text);
    await type(page, "cell.shadowingDb", "1e0");
    await press(page, "Run");
    await page.reload();
    assert.equal(await settled(page), {
      state: "failed",
      message: "Traffic › Sector rates: a list that opens with [ must end with a ] (3 more are marked)",
    });
    assert.equal(await marked(page), Object.keys(typed).toSorted());
    for (const [path, text] of Object.entries(typed)) assert.is(await field(page, path).inputValue(), text);
    assert.is(await field(page, "cell.shadowingDb").inputValue(), "1e0");
    assert.is(
      await beside(page, "cell.preambles", ".fault"),
      "This is 0, but must be a whole number from 1 to 1024",
    );

    for (const path in typed) await type(page, path, "");
    assert.is((await settled(page)).state, "done");
    assert.is(await field(page, "cell.preambles").inputValue(), "48");
  },
);

inBrowser("a sweep needs no space after its colon, and all of its faults are its own", async (visit) => {
  const { page } = await visit(linkTo(beam));
  await unfold(page, "Cell");
  await unfold(page, "Sweep");
  for (const text of [
    "seed",
    "seed: 3",
    "trafic.x: [1]",
    "cell.nope: [1]",
    "a..b: [1]",
    "cell.beams: [2, 0]",
    "seed: [1\nseed",
  ]) {
    await type(page, "sweep", text);
    assert.is((await settled(page)).state, "failed");
    assert.equal([await marked(page), await field(page, "sweep").inputValue()], [["sweep"], text]);
  }
  await type(page, "sweep", "cell.beams:[1,2,3]");
  assert.is((await settled(page)).state, "done");
  assert.equal(await page.locator(".results tbody th:first-child").allTextContents(), ["1", "2", "3"]);
  assert.is(await field(page, "cell.beams").getAttribute("placeholder"), "swept");
});

inBrowser(
  "a faulty file can be put right in the form, and one that is no scenario costs nothing",
  async (visit) => {
    const { page } = await visit(linkTo(beam));
    await page.getByLabel("Open a scenario file").setInputFiles(file("paper.pdf", "%PDF-1.7\n1 0 obj\n"));
    assert.match(await page.locator("#notice p").textContent(), /paper\.pdf, line 2: cannot be read/);
    assert.equal([await scenarioOf(page), (await settled(page)).state], [beam, "done"]);

    await give(
      page,
      "Open a scenario file",
      "a.yaml",
      "model: beam\nreplications: 9\ntrafic: 1\ncell: 5\nschemes: {}\n",
    );
    assert.equal(await marked(page), ["cell", "trafic"]);
    for (const path of ["cell", "trafic"]) await type(page, path, "");
    await press(page, "+ Add a scheme");
    assert.is((await settled(page)).state, "done");
  },
);

inBrowser("a worker or an engine that cannot be fetched is told of in plain words", async (visit) => {
  for (const part of ["**/tasks.js", "**/engine-*.wasm"]) {
    const { page, problems } = await visit(linkTo(beam));
    await page.context().route(part, (route) => route.abort());
    await page.reload();
    await page
      .getByText(/^A part of the page could not be loaded/)
      .first()
      .waitFor();
    await page.close();
    problems.length = 0;
  }
});

inBrowser(
  "a real cell shows its own keys, their values in force and the standard's values",
  async (visit) => {
    const { page } = await visit(linkTo(nbiot));
    assert.equal(await page.locator(".bars .name").allTextContents(), ["plain"]);
    assert.is(await page.getByLabel("Backoff in “plain”").getAttribute("aria-valuetext"), "1,024 ms");
    await unfold(page, "Procedure");
    await unfold(page, "Network");
    assert.is(await field(page, "network.nprach-Periodicity").inputValue(), "[640, 640, 640]");
    assert.match(await beside(page, "network.nprach-Periodicity", ".hint"), "The standard has 40, 80,");
    assert.match(await beside(page, "rach.backoffMs", ".hint"), "Here auto is 1,024 ms.");
    assert.is(await page.locator('[name="network.prach-ConfigIndex"], [name="rach.preambles"]').count(), 0);

    const sib = readFileSync("test/fixtures/sib/lte.wireshark.txt", "utf8");
    await give(page, "File for Your SIB2", "sib2.txt", sib);
    assert.is((await settled(page)).state, "done");
    assert.is(await field(page, "network.nprach-Periodicity").count(), 0);
    assert.is(await field(page, "network.ac-BarringFactor").inputValue(), "0.7");
    const { rows } = await run({ ...nbiot, network: { sib } });
    assert.equal(JSON.parse((await saved(page, "JSON")).text).rows, rows);

    await page.locator(".segments").getByText("feedback").click();
    assert.equal((await scenarioOf(page)).schemes, { plain: { control: { type: "feedback" } } });
    assert.is(await page.getByLabel("Backoff in “plain”").count(), 0);

    await press(page, "Remove Your SIB2");
    await page.getByText("TR 37.868", { exact: true }).click();
    assert.is((await settled(page)).state, "done");
    assert.equal(await page.locator('[name^="network."]').evaluateAll((all) => all.map(({ name }) => name)), [
      "network.standard",
      "network.sib",
    ]);
  },
);

inBrowser("groups are added in the form, and cases come from files chosen together", async (visit) => {
  const { page } = await visit(linkTo(nbiot));
  await unfold(page, "Groups");
  await press(page, "+ Add a group");
  assert.is(await page.getByLabel("Devices in “devices”").getAttribute("aria-valuetext"), "50");
  await unfold(page, "Cases");
  const files = [
    file("nb.txt", readFileSync("test/fixtures/sib/nbiot.asn.txt")),
    file("cells.csv", "name,groups.devices.traffic.devices,network.sib\nnorth,10,nb.txt\nsouth,20,\n"),
  ];
  await stepped(page, () => page.getByLabel("File for cases").setInputFiles(files));
  assert.is((await settled(page)).state, "done");
  assert.is(await page.getByLabel("Devices in “devices”").getAttribute("aria-valuetext"), "set by the cases");
  await type(page, "case", "south");
  assert.is((await settled(page)).state, "done");
  assert.match(await page.locator(".headline").textContent(), "at Case south");

  const yaml = file("cell.yaml", "model: rach\nnetwork: { sib: nb.txt }\ntraffic: { devices: 5 }\n");
  await stepped(page, () => page.getByLabel("Open a scenario file").setInputFiles(yaml));
  assert.match((await settled(page)).message, 'SIB is "nb.txt", but the page cannot open a file by its name');
  await stepped(page, () => page.getByLabel("Open a scenario file").setInputFiles([files[0], yaml]));
  assert.is((await settled(page)).state, "done");
});

inBrowser(
  "no preset has a control for a scheme that it lacks, or a key under its raw name",
  async (visit) => {
    const { page } = await visit("", { script: "Worker.prototype.postMessage = () => {}" });
    for (const name of ["Beams", "C-RAN", "Timed access"]) {
      await page.getByRole("link", { name }).click();
      const menu = page.getByLabel("Preset");
      for (const label of (await menu.locator("option:enabled").allTextContents()).slice(1)) {
        await stepped(page, () => menu.selectOption({ label }));
        const { groups = {} } = await scenarioOf(page);
        const known = [...(await page.locator(".bars .name").allTextContents()), ...Object.keys(groups)];
        const knobs = (await page.locator(".knob").allInnerTexts()).join("\n");
        for (const [, named] of knobs.matchAll(/ in “(.*?)”/g))
          assert.ok(known.includes(named), `${label}: ${named}`);
        assert.not.match(knobs, /\b(?!dB)[a-z]+[A-Z]|\b(\w+) \1\b/, label);
      }
    }
  },
);

test.run();
