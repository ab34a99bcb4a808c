// The file tools take the options of their commands, and give their summaries and files. In Chromium.
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { flagOf } from "../../src/model/flags.ts";
import { parseLink } from "../../src/web/link.ts";
import {
  browserTests,
  drop,
  linkTo,
  press,
  saved,
  settled,
  stepped,
  type,
  undo,
} from "../support/browser.ts";

const inBrowser = browserTests();
const small = {
  model: "cran",
  replications: 1,
  frames: 1,
  network: { sites: 4 },
  schemes: { a: { type: "baseline" } },
};
const folder = mkdtempSync(join(tmpdir(), "rachlab-"));
const file = (name) => join(folder, name);
const read = (name) => readFileSync(file(name), "utf8");
const links = (...args) =>
  execFileSync(process.execPath, [join(process.cwd(), "build/cli/rachlab.js"), "links", ...args], {
    cwd: folder,
    stdio: "pipe",
    encoding: "utf8",
  });

test.before(() => {
  const network = { sites: 30, sideM: 170 };
  const scenario = { model: "cran", frames: 1, warmupFrames: 1, network, access: { arrivalRate: 150 } };
  writeFileSync(file("cran.json"), JSON.stringify(scenario));
  links("export", "cran.json", "--out", ".");
  const rows = Array.from({ length: 40 }, (_, i) =>
    [0, 1, 2, 3].map((j) => ((i + j) % 7 ? -60.5 - i - 3.1 * j : "no signal")).join(),
  );
  writeFileSync(file("power.csv.gz"), gzipSync(`gw north,gw south,gw east,other\n${rows.join("\n")}\n`));
});
test.after(() => rmSync(folder, { recursive: true }));

async function openTool(visit, title) {
  const { page } = await visit(linkTo(small));
  await page.getByText(title).click();
  await page.locator(".options").waitFor();
  return page;
}
const choose = (page, zone, name) =>
  stepped(page, () =>
    page.getByLabel(zone, { exact: true }).and(page.locator("[type=file]")).setInputFiles(file(name)),
  );
const pick = (page, path, label) =>
  stepped(page, () => page.locator(`[name="tool.${path}"]`).selectOption({ label }));

/** Presses a tool's button, and gives the lines of the summary once it is that of the present inputs. */
async function summaryAfter(page, verb) {
  await press(page, verb);
  await page.locator(".tool > :not(.stale) .summary").waitFor();
  return page
    .locator("dt")
    .evaluateAll((all) => all.map((dt) => [dt.textContent, dt.nextSibling.textContent]));
}
/** The last line says where the command wrote. */
const linesOf = (printed) =>
  printed
    .trim()
    .split("\n")
    .slice(0, -1)
    .map((line) => line.split(/ {2,}/));

async function classifier(visit) {
  const page = await openTool(visit, "Classify your own reports");
  await choose(page, "Sites", "sites.csv");
  await choose(page, "Reports", "reports.csv");
  await type(page, "tool.thresholdDb", "-18");
  return page;
}
const classify = (reports, ...args) =>
  links("classify", reports, "--sites", "sites.csv", "--threshold-db", "-18", "--out", "links.csv", ...args);

inBrowser("every option of each command has a field or a place for its file", async (visit) => {
  for (const { command, title, others } of [
    { command: "classify", title: "Classify your own", others: ["--sites", "--truth", "--memory", "--set"] },
    { command: "complete", title: "Fill the gaps", others: [] },
  ]) {
    const page = await openTool(visit, title);
    const names = await page
      .locator(".options [name]")
      .evaluateAll((all) => all.map(({ name }) => name.slice(5)));
    const offered = new Set([
      ...names.filter((name) => !name.includes(".")).map(flagOf),
      ...others,
      "--out",
      "--json",
    ]);
    const flags = links(command, "--help").match(/(?<=^ {2})--[a-z-]+/gm);
    assert.equal([flags.filter((flag) => !offered.has(flag)), flags.length], [[], offered.size]);
  }
});

inBrowser(
  "Classify gives the command's summary, links and memory, and its map heeds the truth",
  async (visit) => {
    classify("warmup.csv", "--memory", "before.bin", "--set", "neighbours=8");
    writeFileSync(file("after.bin"), readFileSync(file("before.bin")));
    const options = ["--false-alarm", "0.01", "--far-m", "150", "--sectors", "4", "--set", "neighbours=8"];
    const printed = classify("reports.csv", ...options, "--truth", "truth.csv", "--memory", "after.bin");

    const page = await classifier(visit);
    await choose(page, "True links", "truth.csv");
    await choose(page, "Memory to resume", "before.bin");
    for (const [path, text] of Object.entries({
      falseAlarm: "0.01",
      farM: "150",
      sectors: "4",
      "belief.neighbours": "8",
    }))
      await type(page, `tool.${path}`, text);
    const lines = await summaryAfter(page, "Classify");
    assert.equal(lines, linesOf(printed));
    assert.is((await saved(page, "Download links.csv")).text, read("links.csv"));
    assert.ok(
      readFileSync((await saved(page, "Download memory.bin")).path).equals(readFileSync(file("after.bin"))),
    );

    const tally = async () =>
      (await page.locator(".tool .tally td:last-child").allTextContents()).map((text) =>
        Number(text.replace(",", "")),
      );
    const [measured, found, missed, wrong] = await tally();
    const facts = Object.fromEntries(lines);
    assert.match(facts["inferred links"], `of which ${found + wrong} strong`);
    assert.is(
      parseFloat(facts["miss rate as written"]),
      Number(((100 * missed) / (measured + found + missed)).toPrecision(3)),
    );

    await choose(page, "Memory to resume", "after.bin");
    await press(page, "Classify");
    await page.getByText("after.bin has already learned").waitFor();
    rmSync(file("after.bin"));
    await press(page, "Classify");
    await page.getByText("after.bin: cannot be read; choose it again").waitFor();
    await press(page, "Remove Memory to resume");
    await press(page, "Remove True links");
    assert.not.match((await summaryAfter(page, "Classify")).join(), "miss rate");
    assert.is((await tally()).length, 2);
  },
);

inBrowser(
  "a double click runs once, Cancel says so, and only a current result can be saved",
  async (visit) => {
    const page = await classifier(visit);
    await pick(page, "method", "gradient");
    await type(page, "tool.gradient.iterations", "100000");
    await page.getByRole("button", { name: "Classify", exact: true }).dblclick();
    assert.is(await page.evaluate(() => document.activeElement.textContent), "Cancel");
    await page.keyboard.press("Enter");
    await page.locator(".tool").getByText("Cancelled.").waitFor();

    await pick(page, "method", "centroid");
    await summaryAfter(page, "Classify");
    await pick(page, "method", "baseline");
    assert.ok(await page.getByRole("button", { name: "Download links.csv" }).isDisabled());
    assert.is(await page.locator(".tool > .stale .summary").count(), 1);
    await undo(page);
    classify("reports.csv", "--method", "centroid");
    assert.is((await saved(page, "Download links.csv")).text, read("links.csv"));
  },
);

inBrowser("each option shows its own fault, and a reload keeps them and the files", async (visit) => {
  const page = await classifier(visit);
  const faults = () => page.locator(".options .fault:not(:empty)").allTextContents();
  await type(page, "tool.falseAlarm", "1%");
  await type(page, "tool.belief.memory", "2");
  const expected = [
    'This is "1%", but must be a number from 0 to 1',
    "This is 2, but must be a whole number from 16 to 4096 (devices)",
  ];
  assert.equal(await faults(), expected);
  await page.reload();
  await page.getByText("✓ reports.csv").waitFor();
  assert.equal(await faults(), expected);

  await choose(page, "Sites", "power.csv.gz");
  await type(page, "tool.falseAlarm", "0.01");
  await pick(page, "method", "centroid");
  await press(page, "Classify");
  await page.getByText(/^power\.csv\.gz.*: needs a column named/).waitFor();
  await choose(page, "Sites", "sites.csv");
  await press(page, "Classify");
  await page.getByText("“False alarm”: the scores of centroid are not probabilities").waitFor();
});

inBrowser("Fill takes a marker and columns with spaces, and gives what the command gives", async (visit) => {
  const options = [
    "--missing",
    "no signal",
    "--columns",
    "gw north",
    "gw south",
    "gw east",
    "--chances",
    "chances.csv",
  ];
  const printed = links("complete", "power.csv.gz", "--out", "filled.csv", ...options);
  writeFileSync(file("cut.csv.gz"), readFileSync(file("power.csv.gz")).subarray(0, 100));

  const page = await openTool(visit, "Fill the gaps");
  await choose(page, "Power table", "cut.csv.gz");
  await press(page, "Fill");
  await page.getByText("cut.csv.gz: cannot be read as a whole gzip file").waitFor();
  await stepped(page, () => drop(page.locator(".drop", { hasText: "Power table" }), file("power.csv.gz")));
  await type(page, "tool.columns", "gw north\ngw south\ngw east\n");
  await press(page, "Fill");
  await page.getByText("name a marker with “Missing”").waitFor();
  await type(page, "tool.real", "-60\n-60,5");
  await page.getByText('Entry 2 is "-60,5", but must be a number').waitFor();
  await type(page, "tool.real", "");
  await type(page, "tool.missing", "no signal");
  await pick(page, "chances", "yes");
  assert.equal(await summaryAfter(page, "Fill"), linesOf(printed));
  assert.is((await saved(page, "Download completed.csv")).text, read("filled.csv"));
  assert.is((await saved(page, "Download chances.csv")).text, read("chances.csv"));
});

inBrowser("your own sites are simulated, and a file that has none is refused by name", async (visit) => {
  const { page } = await visit(linkTo(small));
  await choose(page, "Site list to simulate", "power.csv.gz");
  await page.locator(".status", { hasText: "power.csv.gz" }).waitFor();
  await choose(page, "Site list to simulate", "sites.csv");
  await page.locator(".knob .value", { hasText: "sites.csv" }).waitFor();
  assert.is((await settled(page)).state, "done");
  assert.is(parseLink(new URL(page.url()).hash).scenario.network.sites.length, 30);
});

test.run();
