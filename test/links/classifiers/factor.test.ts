import { test } from "uvu";
import * as assert from "uvu/assert";
import { factoriseAls, factoriseGradient, createRandom, gemm } from "../../../src/kernels/index.ts";
import { tileSites } from "../../../src/links/classifiers/factor/tiles.ts";
import { methodOptions, methods } from "../../../src/links/classifiers/methods.ts";
import { assertAllClose, assertRefused } from "../../support/assert.ts";
import { SMALL, createClassifier, rocOf, simulate } from "../support.ts";

const small = simulate({ ...SMALL, frames: 4 });
const frames = small.frames.map(({ frame }) => frame);
const QUICK = [
  { type: "als", rank: 7, window: 3 },
  { type: "gradient", rank: 7, window: 2, iterations: 20 },
  { type: "subspace", rank: 7, window: 2, tileSectors: 40 },
];

function eachLink({ start, sector }, visit) {
  for (let j = 0; j + 1 < start.length; j++)
    for (let k = start[j]; k < start[j + 1]; k++) visit(j * 100 + sector[k], k);
}

test("the scores are the public kernels' completion of G − Γ⁻", async () => {
  const [{ measured, unknown, reports }] = frames;
  const matrix = {
    rows: reports.devices,
    columns: 100,
    values: new Float32Array(reports.devices * 100),
    known: new Uint8Array(reports.devices * 100).fill(1),
  };
  eachLink(measured, (cell, k) => (matrix.values[cell] = measured.gainDb[k] + 24));
  eachLink(unknown, (cell) => (matrix.known[cell] = 0));
  const seed = createRandom({ seed: 1 }).integer(2 ** 31 - 1);
  for (const { kernel, type, ...own } of [
    { kernel: factoriseAls, type: "als", sweeps: 5 },
    { kernel: factoriseGradient, type: "gradient", step: 5e-4, iterations: 100 },
  ]) {
    const options = { ...own, rank: 30, regularisation: 20 };
    const { rowFactors, columnFactors } = kernel(matrix, { ...options, seed });
    const product = gemm(rowFactors, columnFactors, {
      rows: matrix.rows,
      columns: 100,
      depth: 30,
      transposeB: true,
    });
    const expected = [];
    eachLink(unknown, (cell) => expected.push(product[cell] - 24));
    assertAllClose(
      await (
        await createClassifier({ ...options, type, weakMarginDb: 6 }, small.network)
      ).classify(frames[0]),
      expected,
      1e-4,
    );
  }
});

// test/reference/cran_numbers.py misses 25% by the coin and 4-7% by ALS, by layout.
test("at P_F = 0.001 als misses about a twentieth, and subspace after 16 frames under half as many", async () => {
  const played = simulate({ network: { farM: 170 }, warmupFrames: 16, frames: 3 });
  const als = (await rocOf({ type: "als" }, played)).missRate(0.001);
  assert.ok(als > 0.03 && als < 0.07, `als misses ${als}`);
  assert.ok((await rocOf({ type: "als", window: 2 }, played)).missRate(0.001) < als);
  const subspace = (await rocOf({ type: "subspace" }, played)).missRate(0.001);
  assert.ok(subspace < als / 2, `subspace misses ${subspace}`);
});

// The same model gives both methods an AUC of 0.91-0.93, and the coin 0.5.
test("gradient with Table I's step learns to rank links", async () => {
  const { auc } = await rocOf({ type: "gradient", rank: 50 }, small);
  assert.ok(auc > 0.85, `the AUC is ${auc}`);
});

test("tiles hold every site once, and beat one matrix whose rank is too low for the area", async () => {
  const played = simulate({
    network: { sites: 300, sideM: 547, farM: 170 },
    access: { activeDevices: 1500 },
    frames: 1,
  });
  const tiles = tileSites(played.network, 130);
  assert.equal(
    tiles.flat().toSorted((a, b) => a - b),
    [...Array(300).keys()],
  );
  assert.ok(tiles.every((sites) => sites.length <= 32 && sites.length >= 16));
  const miss = async (tileSectors) =>
    (await rocOf({ type: "als", rank: 50, tileSectors }, played)).missRate(0.0003);
  assert.ok((await miss(130)) < 0.8 * (await miss(1200)));
});

test("observing, classifying and resuming from a memory all lead to the same scores", async () => {
  for (const scheme of QUICK) {
    const [scoring, watching, resumed] = await Promise.all(
      [0, 1, 2].map(() => createClassifier(scheme, small.network)),
    );
    const fresh = await (await createClassifier(scheme, small.network)).classify(frames[3]);
    for (const frame of frames.slice(0, 3))
      await Promise.all([scoring.classify(frame), watching.observe(frame)]);
    resumed.restore(structuredClone(watching.save()));
    const expected = await scoring.classify(frames[3]);
    assert.equal(await watching.classify(frames[3]), expected);
    assert.equal(await resumed.classify(frames[3]), expected);
    assert.not.equal(fresh, expected);
  }
});

test("a memory with any array missing, cut short or out of range is refused", async () => {
  const classifier = await createClassifier(QUICK[2], small.network);
  await classifier.observe(frames[0]);
  const memory = classifier.save();
  for (const [name, array] of Object.entries(memory)) {
    const spoiled = array.with(array.length - 1, array instanceof Int32Array ? 1e9 : NaN);
    for (const bad of name === "tiles" ? [undefined, spoiled] : [undefined, array.subarray(1), spoiled]) {
      await assertRefused(() => classifier.restore({ ...memory, [name]: bad }), /damaged/);
    }
  }
});

test("every method copes with no devices, no unknown links, one site and a rank above the matrix size", async () => {
  const edges = [
    { network: { sites: 3, sideM: 30 }, access: { arrivalRate: 0 } },
    { network: { sites: 3, sideM: 30 }, access: { activeDevices: 1 } },
    { network: { sites: 1, sectors: 1, sideM: 10 }, access: { activeDevices: 3 } },
    { network: { sites: 4, sideM: 60 }, access: { activeDevices: 30, pilotSlots: 30 } },
  ];
  for (const edge of edges) {
    const played = simulate({ ...edge, frames: 2 });
    for (const scheme of [
      { type: "als", window: 2 },
      { type: "gradient", iterations: 10 },
      { type: "subspace", tileSectors: 1 },
    ]) {
      const classifier = await createClassifier(scheme, played.network);
      for (const { frame } of played.frames) {
        const scores = await classifier.classify(frame);
        assert.is(scores.length, frame.unknown.sector.length);
        assert.ok(scores.every(Number.isFinite));
        assert.ok(
          methods[scheme.type].threshold(methodOptions.parse(scheme), played.network, frame) >
            (scheme.type === "subspace" ? -38 : -18),
        );
      }
    }
  }
});

test("divergence and sizes past the limits are refused with the key to change", async () => {
  const classifier = await createClassifier({ type: "gradient", step: 0.05 }, small.network);
  await assertRefused(() => classifier.classify(frames[0]), /step is 0.05, but must be smaller/);
  const cost = (scheme, devices) =>
    methods.als.frameMs(methodOptions.parse({ type: "als", ...scheme }), { sectors: 400, devices });
  await assertRefused(() => cost({ window: 1000 }, 50_000), /lower window/);
  await assertRefused(() => cost({ rank: 1000 }, 100_000), /lower window, rank/);
});

test.run();
