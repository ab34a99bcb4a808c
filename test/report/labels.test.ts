// Figures as a browser lays them out: as files, and in the report on a desk and on a phone.
import { parseHTML } from "linkedom";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { presets } from "../../src/presets/index.ts";
import { reportFiles } from "../../src/report/files.ts";
import { run } from "../../src/study/run.ts";
import { withKeys } from "../../src/study/scenario/edit.ts";
import { browserTests, linkTo, settled } from "../support/browser.ts";
import { labelFaults } from "../support/labels.ts";
import { STUDIES } from "./studies.ts";

const inBrowser = browserTests("Chromium");
const blank = parseHTML("<html></html>").document;

async function faultsOf(page, result) {
  const files = await reportFiles(result, blank);
  const svgs = Object.keys(files).filter((name) => name.endsWith(".svg"));
  assert.ok(svgs.length > 0);
  await page.setViewportSize({ width: 1280, height: 800 });
  await page.setContent(files["report.html"].replaceAll("<details>", "<details open>"));
  const faults = await labelFaults(page);
  await page.setViewportSize({ width: 360, height: 740 });
  faults.push(...(await labelFaults(page)));
  if (await page.evaluate("document.documentElement.scrollWidth > innerWidth"))
    faults.push("wider than a phone");
  await page.setViewportSize({ width: 1280, height: 800 });
  await page.setContent(svgs.map((name) => files[name] as string).join(""));
  return [...faults, ...(await labelFaults(page))];
}

/** The same points, schemes and figures, from little work. */
function quick(scenario) {
  const changes = { replications: 2 };
  if (scenario.model === "cran")
    Object.assign(changes, { frames: 1, "network.sites": 9, "network.sideM": 95 });
  if (scenario.model === "cran") changes["access.activeDevices"] = 40;
  for (const [label, { type }] of Object.entries(scenario.schemes ?? {}))
    if (type === "ddqn")
      Object.assign(changes, { [`schemes.${label}.episodes`]: 20, [`schemes.${label}.learner`]: "fused" });
  return withKeys(scenario, changes);
}

const quickPresets = Object.fromEntries(Object.entries(presets).map(([name, each]) => [name, quick(each)]));
for (const [kind, studies] of Object.entries({ preset: quickPresets, "hard sweep": STUDIES })) {
  inBrowser(`no label overlaps or is clipped for any ${kind}`, async (visit) => {
    const { page } = await visit("", { at: "about:blank" });
    for (const [name, scenario] of Object.entries(studies))
      assert.equal({ [name]: await faultsOf(page, await run(scenario)) }, { [name]: [] });
  });
}

for (const name of ["constant", "layouts", "barring rules", "one far value, and 0"]) {
  inBrowser(`nor in the playground: ${name}`, async (visit) => {
    const { page } = await visit(linkTo(STUDIES[name]), { viewport: { width: 360, height: 740 } });
    await settled(page);
    await page.waitForFunction(
      () => document.querySelector(".gallery svg") && !document.querySelector(".gallery .canvas:empty"),
    );
    assert.equal(await labelFaults(page, ".gallery"), []);
  });
}

inBrowser("the check finds labels that overlap or are clipped", async (visit) => {
  const { page } = await visit("", { at: "about:blank" });
  const files = await reportFiles(await run(STUDIES.layouts), blank);
  await page.setContent(
    files["figures/sweep-mean-delay-slots.svg"].replace('font-size="12"', 'font-size="30"'),
  );
  assert.match((await labelFaults(page)).join(), /overlaps.*clipped|clipped.*overlaps/);
});

test.run();
