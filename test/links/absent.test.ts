import { test } from "uvu";
import * as assert from "uvu/assert";
import { SMALL, classifyAll, filesOf, simulate } from "./support.ts";

const run = simulate({ ...SMALL, frames: 6 });
const files = filesOf(run);
const SITE = 12;

/** The reports without the rows of one site, from a frame on. */
function without(firstFrame, more = {}) {
  const isLost = ([frame, , site]) => site === `s${SITE}` && Number(frame) >= firstFrame;
  const kept = files.reports.text.split("\n").filter((line) => !isLost(line.split(",")));
  return classifyAll({ ...files, reports: { name: "reports.csv", text: kept.join("\n") }, ...more });
}

const toSite = (sectors) => sectors.filter((v) => v >> 2 === SITE).length;

test("a site with no report is named, and its links stay unknown", async () => {
  const { summary } = await without(0, { method: { type: "baseline", alpha: 1 }, farM: 300 });
  assert.equal(summary.absentSites, [{ id: "s12", frames: 6 }]);
  assert.match(summary.notes[0], 'No report came from site "s12". ');
  assert.is(summary.accuracy.decisions.missRate, 0);
});

test("a busy site that stops reporting is absent from then on, and belief finds most of its links from memory", async () => {
  const { summary, frames } = await without(5);
  assert.match(summary.notes[0], 'site "s12" in 1 of 6 frames');
  const { frame, strong } = frames[5];
  const [called, truly] = [
    toSite(frame.unknown.sector.filter((_, k) => strong[k])),
    toSite(run.frames[5].strong.sector),
  ];
  assert.ok(called > 0.7 * truly && called < 1.3 * truly, `${called} of ${truly}`);
});

test("a site that has reported may be silent in a quiet frame, and an export leaves no site absent", async () => {
  const text = `${files.reports.text}6,0,s0,0,detected,a,-3\n`;
  const quiet = await classifyAll({ ...files, truth: undefined, reports: { name: "reports.csv", text } });
  const sparse = await classifyAll(filesOf(simulate({ access: { activeDevices: 2 }, frames: 2 })));
  assert.equal([quiet.summary.absentSites, sparse.summary.absentSites], [[], []]);
});

test.run();
