import fc from "fast-check";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { createRandom } from "../../src/kernels/index.ts";
import { estimateOf, mergeMoments, momentsOf } from "../../src/stats/moments.ts";
import { t975 } from "../../src/stats/student.ts";
import { assertAllClose, assertClose, assertProportion } from "../support/assert.ts";

test("t points match the tables", () => {
  const table = {
    1: 12.706205,
    2: 4.302653,
    3: 3.182446,
    4: 2.776445,
    19: 2.093024,
    50: 2.008559,
    51: 2.007584,
    1000: 1.962339,
  };
  for (const [degrees, point] of Object.entries(table)) assertClose(t975(Number(degrees)), point, 6e-7);
});

test("merged moments are those of the joined sample, without its undefined values", () => {
  const sample = fc.array(fc.oneof(fc.integer({ min: -1000, max: 1000 }), fc.constant(NaN)));
  const property = fc.property(sample, sample, (a, b) => {
    const whole = momentsOf([...a, ...b].filter((value) => !Number.isNaN(value)));
    assertAllClose(mergeMoments(momentsOf(a), momentsOf(b)), whole, 1e-6);
  });
  fc.assert(property, { seed: 1 });
});

test("the interval covers the true mean 95% of the time, even from four replications", () => {
  const random = createRandom({ seed: 1 });
  const trials = 10_000; // The normal's 1.96 in place of t would cover 85%.
  const estimates = Array.from({ length: trials }, () => estimateOf([momentsOf(random.normals(4))], ""));
  assertProportion(estimates.filter(({ low, high }) => low < 0 && high > 0).length, trials, 0.95);
});

test("runs that agree keep their sampling error, and runs that differ widen it", () => {
  const run = momentsOf([1, 2, 3, 4]);
  const alone = estimateOf([run], "");
  assertClose(estimateOf([run, run, run], "").high, alone.high, 1e-12);
  assert.ok(estimateOf([momentsOf([0, 1, 2, 3]), momentsOf([2, 3, 4, 5])], "").high > alone.high + 1);
});

test("one value has no interval, and none has a reason", () => {
  assert.equal(estimateOf([momentsOf([3])], "why"), { mean: 3, low: null, high: null });
  assert.equal(estimateOf([momentsOf([NaN])], "why"), { mean: null, low: null, high: null, reason: "why" });
});

test.run();
