import { test } from "uvu";
import * as assert from "uvu/assert";
import nearestSite from "../../examples/nearest-site.mjs";
import { classifyLinks } from "../../src/links/index.ts";
import { methods } from "../../src/links/classifiers/methods.ts";
import { labelLinks } from "../../src/links/truth.ts";
import { assertClose, assertRefused } from "../support/assert.ts";
import { ROW, SMALL, classifyAll, filesOf, rowOptions, simulate } from "./support.ts";

const run = simulate({ frames: 2 });
const files = filesOf(run);

test("the settings come from the reports, and the far distance loses no strong link", async () => {
  const { summary, frames } = await classifyAll(files);
  assert.equal([summary.used.slots, summary.used.sectors], [100, 4]);
  assertClose(
    summary.used.accessProbability,
    run.network.accessProbability,
    4 * Math.sqrt((2 * 0.045) / 90_000),
  );
  assert.ok(summary.used.farM < 316);
  frames.forEach(({ frame }, n) => {
    const { positive, positives, sureHits } = labelLinks(frame, run.frames[n].strong);
    assert.is(
      positive.reduce((sum, label) => sum + label, sureHits),
      positives,
    );
  });
});

test("with few devices the far distance spans the network, and one that is too short gets a note", async () => {
  assert.is((await classifyAll(rowOptions(ROW.lines, { farM: undefined }))).summary.used.farM, 201);
  assert.match(
    (await classifyAll(rowOptions(ROW.lines, { farM: 50 }))).summary.notes[0],
    /sites 100 m apart/,
  );
});

test("every method's own decision finds most of what is left to find, at few false links", async () => {
  const one = filesOf({ ...run, frames: run.frames.slice(0, 1) });
  const decide = async (method) => (await classifyAll({ ...one, method })).summary.accuracy.decisions;
  const measuredOnly = await decide("baseline");
  assert.is(measuredOnly.falseAlarm, 0);
  const own = { type: "custom", module: nearestSite, threshold: -45 };
  for (const method of [...Object.keys(methods).filter((name) => !/baseline|custom/.test(name)), own]) {
    const { missRate, falseAlarm } = await decide(method);
    const sensible = missRate < measuredOnly.missRate / 2 && falseAlarm < 0.003;
    assert.ok(sensible, `${JSON.stringify(method)} misses ${missRate} at ${falseAlarm}`);
  }
});

test("belief keeps under the false-alarm rate asked for, and uses most of a wide one", async () => {
  for (const [falseAlarm, least] of [
    [0, 0],
    [3e-4, 3e-5],
    [1e-3, 5e-4],
    [5e-3, 4e-3],
  ]) {
    const got = (await classifyAll({ ...files, falseAlarm })).summary.accuracy.decisions.falseAlarm;
    assert.ok(got >= least && got <= falseAlarm, `${got} for ${falseAlarm}`);
  }
});

test("frames are given out before the file has been read to its end", async () => {
  const long = filesOf(simulate({ frames: 5 }));
  let read = 0;
  function* pieces() {
    for (; read < long.reports.text.length; read += 1000) yield long.reports.text.slice(read, read + 1000);
  }
  for await (const _first of classifyLinks({ ...long, reports: { name: "long", text: pieces() } })) break;
  assert.ok(read < long.reports.text.length / 2);
});

test("a signal from a timer stops the work, even within a frame", async () => {
  const controller = new AbortController();
  setTimeout(() => controller.abort(), 300);
  const method = { type: "gradient", iterations: 100_000, tolerance: 0 };
  const error = await classifyAll({ ...files, method, signal: controller.signal }).catch((thrown) => thrown);
  assert.is(error.name, "AbortError");
});

test("a custom classifier keeps a memory, and cannot change the frame", async () => {
  const module = ({ unknown }, { memory }) => {
    const scores = Array.from(unknown.sector, () => (memory.frames ??= 0));
    memory.frames++;
    unknown.sector.fill(-1);
    return scores;
  };
  const { frames } = await classifyAll({
    ...filesOf(simulate({ ...SMALL, frames: 2 })),
    method: { type: "custom", module },
  });
  assert.equal(
    frames.map(({ scores }) => scores[0]),
    [0, 1],
  );
  assert.ok(frames[0].frame.unknown.sector[0] >= 0);
});

for (const [more, message] of [
  [{ method: "beleif" }, /method.type: is "beleif". Did you mean "belief"/],
  [{ method: { type: "belief", neighbors: 3 } }, /method.neighbors: unknown key. Did you mean "neighbours"/],
  [{ method: "custom" }, /method.module: is missing/],
  [{ method: { type: "custom", module: "./mine.mjs" } }, /pass its function instead/],
  [{ method: { type: "custom", module: () => [] } }, /gave 0 scores, but must give one for each of 1/],
  [{ method: { type: "custom", module: () => [NaN] } }, /gave NaN for link 0/],
  [{ method: { type: "custom", module: () => {} } }, /gave undefined/],
  [{ method: "centroid", falseAlarm: 0.01 }, /falseAlarm: the scores of centroid are not probabilities/],
  [{ falseAlarm: 2 }, /falseAlarm: is 2, but must be a number from 0 to 1/],
  [{ thresholdDb: undefined }, /thresholdDb: is missing/],
  [{ farm: 100 }, /farm: unknown key. Did you mean "farM"/],
  [{ sites: [...ROW.sites, ROW.sites[0]] }, /sites: has two named "west"/],
]) {
  test(`the options ${JSON.stringify(more)} are refused`, () =>
    assertRefused(() => classifyAll(rowOptions(ROW.lines, more)), message));
}

test.run();
