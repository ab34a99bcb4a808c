// What the page draws agrees with its numbers. In Chromium.
import { test } from "uvu";
import * as assert from "uvu/assert";
import { browserTests, linkTo, press, saved, settled } from "../support/browser.ts";

const inBrowser = browserTests();
const beam = { model: "beam", replications: 20, schemes: { static: { type: "static" } } };
const overloaded = { model: "rach", replications: 3, traffic: { devices: 3000, shape: "burst" } };

inBrowser(
  "a share's bar is drawn out of 100%, and the best scheme is marked unless it is tied",
  async (visit) => {
    const { page } = await visit(
      linkTo({ ...overloaded, schemes: { plain: {}, slow: { rach: { backoffMs: 40 } } } }),
    );
    await settled(page);
    const widths = await page
      .locator(".bars i")
      .evaluateAll((bars) => bars.map(({ style }) => parseFloat(style.width)));
    const shares = (await page.locator(".bars .value").allTextContents()).map(Number);
    assert.ok(
      shares[1] < 60 && widths.every((width, i) => Math.abs(width - shares[i]) < 0.6),
      `${widths.join()} for ${shares.join()}`,
    );
    assert.equal(await page.locator(".bars .mark").allTextContents(), ["", "best"]);

    const twins = { ...beam.schemes, a: { type: "adaptive" }, b: { type: "adaptive" } };
    const { page: other } = await visit(linkTo({ ...beam, schemes: twins }));
    await settled(other);
    assert.equal(await other.locator(".bars .mark").allTextContents(), ["", "tied", "tied"]);
  },
);

inBrowser("the hot spot drifts with the arrivals, and an episode says why it ends", async (visit) => {
  const traffic = { arrivalRate: 100, hotspot: 1, arrivalSlots: 3, driftDegPerSlot: 25 };
  const { page } = await visit(linkTo({ ...beam, traffic, stopBacklog: 60 }));
  assert.match(
    await page.locator(".ending:not(:empty)").textContent(),
    /still waiting, because “Stop backlog” lets it end at 60/,
  );
  const angles = [];
  while (angles.length < 4) {
    angles.push(
      await page.getByRole("slider", { name: "Hot spot", exact: true }).getAttribute("aria-valuenow"),
    );
    await press(page, "Next slot");
  }
  assert.equal(angles, ["60", "85", "110", "110"]);
  assert.match((await saved(page, "Download the cell as SVG")).text, ">hot spot</text>");
});

inBrowser("the saved map has its legend", async (visit) => {
  const { page } = await visit(
    linkTo({ model: "cran", replications: 1, frames: 1, network: { sites: 10, sideM: 100 } }),
  );
  await page.locator(".tally").waitFor();
  const { text } = await saved(page, "Download the map as SVG");
  for (const meaning of ["site", "blocker", "Strong, but missed"]) assert.match(text, `>${meaning}</text>`);
});

inBrowser(
  "on a phone every number of a table is in sight, with its title and its row's name",
  async (visit) => {
    const { page } = await visit(linkTo({ ...overloaded, sweep: { seed: [1, 2] } }), {
      viewport: { width: 360, height: 740 },
    });
    await settled(page);
    const cells = await page.locator(".results td:not(:empty)").evaluateAll((all) =>
      all.map((cell) => ({
        inSight: cell.getBoundingClientRect().right <= 360 && cell.scrollWidth <= cell.clientWidth,
        titled: getComputedStyle(cell, "::before").content.length > 5,
        named: cell.parentElement.querySelector("th:last-of-type").checkVisibility(),
      })),
    );
    assert.ok(cells.length > 40);
    assert.equal(
      cells.filter((cell) => Object.values(cell).includes(false)),
      [],
    );
  },
);

test.run();
