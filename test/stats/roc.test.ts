import fc from "fast-check";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { pooledRoc } from "../../src/stats/roc.ts";
import { assertClose } from "../support/assert.ts";

function batch(cases, { sureHits = 0, sureFalseAlarms = 0, lost = 0, rejected = 0 } = {}) {
  const positive = Uint8Array.from(cases, ([, label]) => label);
  const scored = positive.reduce((a, b) => a + b, 0);
  const positives = scored + sureHits + lost;
  const negatives = cases.length - scored + sureFalseAlarms + rejected;
  const labels = { positive, positives, negatives, sureHits, sureFalseAlarms };
  return { labels, scores: Float32Array.from(cases, ([score]) => score) };
}

test("equal scores give the straight line of a coin", () => {
  const cases = Array.from({ length: 10 }, (_, i) => [0, Number(i < 4)]);
  const roc = pooledRoc([batch(cases, { sureHits: 6, rejected: 94 })]);
  assert.equal([roc.auc, roc.leastDetection, roc.mostFalseAlarm], [0.5, 0.6, 0.06]);
  for (const rate of [0, 0.005, 0.03, 0.06]) assertClose(roc.missRate(rate), 0.4 * (1 - rate / 0.06), 1e-12);
  assert.ok(Number.isNaN(roc.missRate(0.061)));
  assert.is(roc.detection(0.5), 1);
});

test("distinct scores give steps, pooled over batches", () => {
  // prettier-ignore
  const roc = pooledRoc([batch([[5, 1], [2, 0], [1, 1]], { lost: 1 }), batch([[4, 0], [3, 1]], { rejected: 8 })]);
  assert.equal(
    [0, 0.09, 0.1, 0.19, 0.2].map((rate) => roc.detection(rate)),
    [0.25, 0.25, 0.5, 0.5, 0.75],
  );
  assert.is(roc.auc, 0.5);
});

test("what cannot be given is NaN", () => {
  assert.ok(
    [pooledRoc([]).auc, pooledRoc([]).missRate(0.1), pooledRoc([batch([[1, 1]])]).auc].every(Number.isNaN),
  );
  const overspent = pooledRoc([batch([[1, 0]], { sureHits: 1, sureFalseAlarms: 2, rejected: 7 })]);
  assert.ok(Number.isNaN(overspent.missRate(0.1)));
});

test("the AUC is the share of pairs won, and the area under the curve", () => {
  const cases = fc.array(fc.tuple(fc.integer({ min: -3, max: 3 }), fc.nat(1)), { maxLength: 40 });
  const holds = (rest) => {
    const all = [[-0, 0], [0, 1], ...rest];
    const [negative, positive] = [0, 1].map((label) => all.filter((c) => c[1] === label).map(([s]) => s));
    const won = positive.flatMap((p) => negative.map((n) => (1 + Math.sign(p - n)) / 2));
    const roc = pooledRoc([batch(all)]);
    assertClose(roc.auc, won.reduce((a, b) => a + b) / won.length, 1e-12);
    const heights = negative.map((_, k) => roc.detection((k + 0.5) / negative.length));
    assertClose(heights.reduce((a, b) => a + b) / negative.length, roc.auc, 1e-12);
  };
  fc.assert(fc.property(cases, holds), { seed: 1 });
});

test.run();
