import { test } from "uvu";
import * as assert from "uvu/assert";
import { countAccess } from "../../src/links/access.ts";
import { captureMarginDb, emptyCaptureCount } from "../../src/links/capture.ts";
import { labelLinks } from "../../src/links/truth.ts";
import { assertProportion } from "../support/assert.ts";
import { longTest } from "../support/needs.ts";
import { ROW, SMALL, classifyAll, filesOf, rocOf, rowOptions, simulate } from "./support.ts";

function ruledOut({ frame, strong }) {
  const { positive, positives, sureHits } = labelLinks(frame, strong);
  return positives - positive.reduce((sum, label) => sum + label, sureHits);
}

test("the margin is estimated from just below, and then no strong link is ruled out", () => {
  for (const captureDb of [0, 3.3, 6, 10, 17]) {
    const played = simulate({ ...SMALL, frames: 4, receiver: { captureDb } }).frames.at(-1);
    const estimate = played.frame.captureDb;
    assert.ok(estimate <= captureDb && estimate >= captureDb - 1, `${estimate} for ${captureDb}`);
    assert.is(ruledOut(played), 0);
  }
});

test("no other fault of a receiver passes for capture", () => {
  const receiver = { gainNoiseDb: 4, falseCollisions: 0.1, sumWeakLinks: true };
  const [{ frame }] = simulate({ ...SMALL, frames: 1, receiver, channel: { shadowingDb: 8 } }).frames;
  assert.equal([frame.captureDb, frame.open.some(Boolean)], [undefined, false]);
});

test("a few faulty reports neither make capture nor set its margin, and a few true ones give a safe margin", () => {
  const marginOf = (collisions, countsByDb) => {
    const count = { ...emptyCaptureCount(), collisions };
    for (const [db, captures] of Object.entries(countsByDb)) count.leads[4 * db] = captures;
    return captureMarginDb(count);
  };
  assert.is(marginOf(10_000, { 0: 3 }), undefined);
  assert.is(marginOf(10_000, { 0: 3, 10: 500, 15: 500 }), 9.75);
  assert.is(marginOf(10, { 20: 1, 25: 1 }), 8);
});

// Device a is measured at the middle site in slot 3, and in slot 0 that site decodes b, which is 8 dB stronger.
test("a margin that is given wins, with a note where the reports contradict it", async () => {
  const lines = ROW.lines.with(2, "0,0,middle,0,detected,b,-8").concat("0,3,middle,0,detected,a,-16");
  const summaryOf = async (captureDb) =>
    (await classifyAll(rowOptions(lines, { captureDb, method: "baseline" }))).summary;
  const [estimated, six, twelve, none] = await Promise.all([undefined, 6, 12, "none"].map(summaryOf));
  assert.equal(
    [estimated, six, twelve, none].map(({ used }) => used.captureDb),
    [0, 6, 12, "none"],
  );
  assert.equal([estimated.notes, six.notes], [[], []]);
  assert.match(twelve.notes[0], "only 8 dB weaker, so a capture margin of 12 dB loses");
  assert.match(none.notes[0], "a capture margin of none loses");
});

test("the less room a decoded gain leaves above the threshold, the less belief trusts a link under it", async () => {
  const scoreUnder = async (gainDb) => {
    const lines = ROW.lines
      .with(2, `0,0,middle,0,detected,b,${gainDb}`)
      .with(3, `0,1,middle,0,detected,b,${-gainDb - 20}`);
    const { frames } = await classifyAll(rowOptions(lines, { captureDb: 10 }));
    const [{ deviceIds, frame, scores }] = frames;
    const j = deviceIds.indexOf("a");
    return scores.subarray(frame.unknown.start[j], frame.unknown.start[j + 1])[0];
  };
  assert.is(await scoreUnder(-8.5), undefined);
  assert.ok((await scoreUnder(-7.9)) < (await scoreUnder(-3)) - 1);
});

test("capture does not bias the access probability", () => {
  const { frames, network } = simulate({ frames: 4, receiver: { captureDb: 6 } });
  const counts = frames.map(({ frame }) => countAccess(frame));
  const [sent, chances] = ["sent", "chances"].map((key) =>
    counts.reduce((sum, count) => sum + count[key], 0),
  );
  // A device that sent twice counts twice, which doubles the variance.
  assertProportion(sent / 2, chances / 2, network.accessProbability);
});

longTest("under capture belief misses a few per cent at once, and a few per mille with memory", async () => {
  for (const [captureDb, mostFirst, mostLater] of [
    [10, 0.02, 0.003],
    [6, 0.03, 0.006],
  ]) {
    const run = simulate({ receiver: { captureDb }, warmupFrames: 16, frames: 3 });
    const first = (await rocOf({ type: "belief" }, run, { fresh: true })).missRate(0.001);
    const later = (await rocOf({ type: "belief" }, run)).missRate(0.001);
    assert.ok(first <= mostFirst && later <= mostLater, `${first}, ${later}`);
  }
});

test("under capture belief still keeps to the false-alarm rate asked for", async () => {
  const files = filesOf(simulate({ frames: 2, receiver: { captureDb: 6 } }));
  const { falseAlarm } = (await classifyAll({ ...files, falseAlarm: 0.001 })).summary.accuracy.decisions;
  assert.ok(falseAlarm > 0.0004 && falseAlarm <= 0.001, `${falseAlarm}`);
});

test.run();
