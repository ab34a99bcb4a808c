import fc from "fast-check";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { accessProbability, countAccess } from "../../../src/links/access.ts";
import { labelLinks } from "../../../src/links/truth.ts";
import { Engine } from "../../../src/wasm/engine.ts";
import { assertClose, assertProportion, assertRefused } from "../../support/assert.ts";
import { longTest } from "../../support/needs.ts";
import { ROW, SMALL, classifyAll, createClassifier, rocOf, rowOptions, simulate } from "../support.ts";

const PAPER = { network: { farM: 170 }, access: { activeDevices: 506 } };

async function scoreWith(lines, strayRate) {
  const { scores } = await classifyAll(rowOptions(lines, { method: { type: "belief", strayRate } }));
  assert.is(scores.length, 1);
  return scores[0];
}

// At both rates the link is all but certain after the first pass, so the later priors agree.
test("a collision that only one device can explain multiplies its odds by 1/η", async () => {
  const [sure, loose] = [await scoreWith(ROW.lines, 1e-4), await scoreWith(ROW.lines, 1e-3)];
  assertClose(sure - loose, Math.log(10), 0.01);
});

test("a collision that known senders explain is no evidence", async () => {
  const explained = [...ROW.lines, "0,3,middle,0,detected,d,-9", "0,0,west,1,detected,d,-9"];
  assert.is(await scoreWith(explained, 1e-4), await scoreWith(explained, 0.5));
});

longTest(
  "it misses under a seventh of what gradient does on a first frame, and a fortieth with memory",
  async () => {
    const run = simulate({ ...PAPER, warmupFrames: 16, frames: 2 });
    const paper = (await rocOf({ type: "gradient" }, run)).missRate(0.001);
    const first = (await rocOf({ type: "belief" }, run, { fresh: true })).missRate(0.001);
    const later = (await rocOf({ type: "belief" }, run)).missRate(0.001);
    assert.ok(first <= paper / 7 && later <= paper / 40, `${paper}, ${first}, ${later}`);
  },
);

for (const [name, change] of Object.entries({
  "gain noise": { receiver: { gainNoiseDb: 2 } },
  "false collisions": { receiver: { falseCollisions: 0.05 } },
  shadowing: { channel: { shadowingDb: 8 } },
  capture: { receiver: { captureDb: 10 } },
  "summed weak links": { receiver: { sumWeakLinks: true } },
})) {
  longTest(`with ${name} it is no worse than als, even on a first frame`, async () => {
    const run = simulate({ ...PAPER, ...change, frames: 1 });
    const ours = (await rocOf({ type: "belief" }, run, { fresh: true })).missRate(0.001);
    const theirs = (await rocOf({ type: "als" }, run)).missRate(0.001);
    assert.ok(ours <= theirs, `${ours} against ${theirs}`);
  });
}

test("the stray rate follows the share of false collisions", async () => {
  for (const share of [0, 0.03]) {
    const { network, frames } = simulate({ ...PAPER, receiver: { falseCollisions: share }, frames: 1 });
    const classifier = await createClassifier({ type: "belief" }, network);
    await classifier.classify(frames[0].frame);
    // Over 25,000 cells, four standard errors of the share are 0.004, which the square term widens to 0.007.
    assertClose(classifier.estimates().strayRate, 0.002 + share + 12 * share ** 2, share ? 0.007 : 0.001);
  }
});

// Counting the slots in which devices were heard would give at least 1/20 for the first.
test("the access probability is estimated without bias, from rare sending to heavy collisions", () => {
  for (const [probability, pilotSlots] of [
    [0.01, 20],
    [0.045, 100],
    [0.12, 200],
  ]) {
    const access = { activeDevices: 506, probability, pilotSlots };
    const counts = simulate({ access, frames: 4 }).frames.map(({ frame }) => countAccess(frame));
    const [sent, chances] = ["sent", "chances"].map((key) =>
      counts.reduce((sum, count) => sum + count[key], 0),
    );
    // A device that sent twice counts twice, which doubles the variance.
    assertProportion(sent / 2, chances / 2, probability);
  }
  assert.is(accessProbability({ sent: 0, chances: 0 }), 0.5);
});

test("scores are log-odds: links given under 10% or over 90% bear that out", async () => {
  const { network, frames } = simulate({ ...PAPER, frames: 2 });
  const classifier = await createClassifier({ type: "belief" }, network);
  for (const { frame, strong } of frames) {
    const [scores, { positive }] = [await classifier.classify(frame), labelLinks(frame, strong)];
    const share = (pick) => {
      const picked = positive.filter((_, k) => pick(scores[k]));
      return picked.reduce((a, b) => a + b) / picked.length;
    };
    assert.ok(share((score) => score < -Math.log(9)) < 0.1);
    assert.ok(share((score) => score > Math.log(9)) > 0.9);
  }
});

test("its memory stops growing, and forgetting changes no score", async () => {
  const { network, frames } = simulate({ ...SMALL, frames: 40 });
  const engine = new Engine();
  const scheme = { type: "belief", memory: 16 };
  const [left, trimmed] = [
    await createClassifier(scheme, network, engine),
    await createClassifier(scheme, network),
  ];
  const sizes = [];
  for (let round = 0; round < 10; round++) {
    for (const { frame } of frames) {
      const scores = await left.classify(frame);
      if (round > 0) continue;
      assert.equal(scores, await trimmed.classify(frame));
      trimmed.save();
    }
    sizes.push(engine.wasm.memory.buffer.byteLength);
  }
  // A round is 5,000 devices of over 10 links, so without forgetting each would add 200 kB.
  assert.ok(sizes[9] <= sizes[1] + 2 ** 17, `${sizes.join()}`);
});

test("any small scenario gives one finite score for each unknown link", async () => {
  const scenario = fc.record({
    seed: fc.nat(),
    network: fc.record({
      sites: fc.integer({ min: 1, max: 40 }),
      sideM: fc.constantFrom(2, 60, 2000),
      sectors: fc.integer({ min: 1, max: 8 }),
    }),
    access: fc.record({
      activeDevices: fc.integer({ min: 0, max: 150 }),
      pilotSlots: fc.constantFrom(1, 7, 64, 65, 129, 500),
      probability: fc.constantFrom(0.001, 0.05, 0.5, 1),
    }),
    receiver: fc.record({ falseCollisions: fc.constantFrom(0, 0.9) }),
  });
  const settings = fc.record({
    memory: fc.constantFrom(16, 17, 256),
    neighbours: fc.constantFrom(1, 12, 256),
  });
  const holds = async (given, keys) => {
    const { network, frames } = simulate({ ...given, frames: 3 });
    const classifier = await createClassifier({ type: "belief", ...keys }, network);
    for (const { frame } of frames) {
      const scores = await classifier.classify({
        ...frame,
        network: { ...network, accessProbability: undefined },
      });
      assert.is(scores.length, frame.unknown.sector.length);
      assert.ok(scores.every(Number.isFinite));
    }
  };
  await fc.assert(fc.asyncProperty(scenario, settings, holds), { seed: 1, numRuns: 50 });
});

test("a network or a frame beyond its limits is refused", async () => {
  const { network } = simulate({ ...SMALL, frames: 1 });
  const wide = { ...network, siteX: new Float64Array(30_000), siteY: new Float64Array(30_000) };
  await assertRefused(() => createClassifier({ type: "belief" }, wide), /120000 sectors.*Lower its memory/);

  const lines = [ROW.lines[0]];
  for (let t = 0; t < 4000; t++) {
    lines.push(`0,${t},west,0,detected,d${t},-3`);
    for (const site of ["middle", "east"]) lines.push(`0,${t},${site},0,collision,,`);
  }
  for (let t = 4000; t < 4096; t++) for (let s = 0; s < 24; s++) lines.push(`0,${t},west,${s},collision,,`);
  for (let t = 0; t < 4096; t++)
    for (let s = 1; s < 24; s++) lines.push(`0,${t},middle,${s},collision,,`, `0,${t},east,${s},collision,,`);
  await assertRefused(() => classifyAll(rowOptions(lines, { farM: 300 })), /too crowded for belief/);
});

test.run();
