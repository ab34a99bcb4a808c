import { test } from "uvu";
import * as assert from "uvu/assert";
import { createRandom } from "../../src/kernels/index.ts";
import { formatResult } from "../../src/report/terminal.ts";
import { estimateOf, momentsOf } from "../../src/stats/moments.ts";
import { shareDifference, shareEstimate } from "../../src/stats/shares.ts";
import { run } from "../../src/study/run.ts";
import { assertClose } from "../support/assert.ts";

const DEVICES = 10_000;
const studentOf = (shares) => estimateOf([momentsOf(shares)], "");

function shareOf(shares) {
  const student = studentOf(shares);
  return { student, wilson: shareEstimate(student, shares.length, shares.length * DEVICES) };
}

const differenceOf = (a, b) =>
  shareDifference(studentOf(a.map((share, i) => share - b[i])), shareOf(a), shareOf(b));

/** 2,000 experiments put four standard errors of a 95% coverage at two points. */
function assertCovers(truth, experiment) {
  const estimates = Array.from({ length: 2000 }, experiment);
  const covered = estimates.filter(({ low, high }) => low <= truth && truth <= high).length / 2000;
  assert.ok(covered > 0.93, `${truth} is covered ${covered} of the time`);
}

test("rare events are covered, alone or in clusters, where Student's interval covers 10 to 90%", () => {
  const random = createRandom({ seed: 1 });
  for (const [replications, clusters, size] of [
    [20, 0.1, 1],
    [20, 1, 1],
    [20, 2, 1],
    [4, 3, 1],
    [200, 3, 1],
    [20, 30, 8],
  ]) {
    const mean = clusters / replications;
    const draw = () => Array.from({ length: replications }, () => (size * random.poisson(mean)) / DEVICES);
    assertCovers((size * mean) / DEVICES, () => shareOf(draw()).wilson);
    assertCovers((size * mean) / DEVICES, () => differenceOf(draw(), Array(replications).fill(0)));
  }
});

test("with no event, the bound is a little above the exact one for independent trials", () => {
  const exact = 1 - 0.025 ** (1 / (20 * DEVICES));
  const [none, all] = [0, 1].map((share) => shareOf(Array(20).fill(share)).wilson);
  assert.ok(none.low === 0 && none.high > exact && none.high < 1.5 * exact);
  assertClose(all.low, 1 - none.high, 1e-12);
  assert.is(all.high, 1);
});

test("with many events, shares and their paired differences keep Student's interval", () => {
  const random = createRandom({ seed: 2 });
  // The smaller spread is below that of independent trials, as where an episode ends at a set backlog.
  for (const spread of [0.001, 0.02]) {
    const a = Array.from(random.normals(20), (noise) => 0.3 + spread * noise);
    const b = Array.from(random.normals(20), (noise, i) => a[i] - 0.01 + 0.3 * spread * noise);
    const paired = studentOf(a.map((share, i) => share - b[i]));
    for (const [ours, student] of [
      [shareOf(a).wilson, studentOf(a)],
      [differenceOf(a, b), paired],
    ]) {
      assertClose((ours.high - ours.low) / (student.high - student.low), 1, 0.02);
    }
  }
});

test("every share of trials in a row has a width, and one replication claims no intervals", async () => {
  const scenarios = [
    { model: "rach", traffic: { devices: 5 }, schemes: { a: {}, b: { lateCollisions: true } } },
    { model: "beam", replications: 5, schemes: { a: { type: "static" }, b: { type: "random" } } },
    {
      model: "cran",
      frames: 1,
      network: { sites: 9, sideM: 40 },
      access: { arrivalRate: 10 },
      schemes: { a: { type: "baseline" }, b: { type: "centroid" } },
    },
  ];
  for (const [i, name] of ["errorLossShare", "truncatedShare", "outageShare"].entries()) {
    const { metrics, difference } = (await run(scenarios[i])).rows[1];
    assert.ok(metrics[name].mean === 0 && metrics[name].high > 0.001, name);
    assert.ok(difference.metrics[name].low < 0 && difference.metrics[name].high > 0, name);
    assert.not.match(formatResult(await run({ ...scenarios[i], replications: 1 })), "95%");
  }
});

test.run();
