import fc from "fast-check";
import { test } from "uvu";
import * as assert from "uvu/assert";
import * as twin from "../../bench/twins/radio.ts";
import { arrayFactor, beamElements, createRandom, decodeSlot } from "../../src/kernels/index.ts";
import { equalEdges } from "../../src/radio/layout.ts";
import { assertAllClose } from "../support/assert.ts";

const AWKWARD = [0, 1, 3, 4, 5, 63, 64, 65, 129, 1000];
const anglesOf = (random, count) => random.uniforms(count).map((u) => 720 * u - 360);

/** From rows of [power in dBm, angle in degrees, preamble]. */
const sendersOf = (...rows) => ({
  powerDbm: Float32Array.from(rows, (row) => row[0]),
  anglesDeg: Float32Array.from(rows, (row) => row[1]),
  preamble: Int32Array.from(rows, (row) => row[2] ?? 0),
});
const decoded = (station, ...rows) => [...decodeSlot(sendersOf(...rows), station)];

test("beams have the elements and gains of eqs. 18 and 19, mirror lobe included", () => {
  for (const [widthDeg, elements, ...gains] of [
    [15, 14, 0.245559, 0.47828, 0.010204, 1],
    [30, 7, 0.735353, 0.489882, 0.020408, 1],
    [60, 4, 0.910282, 0.426777, 0, 1],
    [120, 3, 0.951313, 0.223349, 0.111111, 1],
    [360, 1, 1, 1, 1, 1],
  ]) {
    assert.is(beamElements({ widthDeg }), elements);
    const anglesDeg = Float32Array.of(10, widthDeg / 2, 90, 180, 0).map((offset) => 40 + offset);
    assertAllClose(arrayFactor(anglesDeg, { centreDeg: 40, widthDeg }), [...gains, 1], 1e-6 * (1 + elements));
  }
  assert.is(beamElements({ widthDeg: 300 }), 2);
  assert.is(beamElements({ widthDeg: 0 }), 64);
  assert.is(beamElements({ widthDeg: 1, maxElements: 100 }), 100);
});

test("arrayFactor is within 1e-6 N of double precision at awkward sizes", () => {
  const random = createRandom({ seed: 1 });
  for (const count of AWKWARD) {
    for (const [widthDeg, spacing] of [
      [0.5, 0.5],
      [3, 0.25],
      [30, 0.05],
      [100, 0.25],
      [200, 0.5],
    ]) {
      const beam = { centreDeg: -77, widthDeg, spacing, maxElements: 256 };
      const anglesDeg = anglesOf(random, count);
      assertAllClose(
        arrayFactor(anglesDeg, beam),
        twin.arrayFactor(anglesDeg, beam),
        1e-6 * beamElements(beam),
      );
    }
  }
});

test("a sender needs S > sinr (I + noise), and only its own preamble interferes", () => {
  const omni = { edgesDeg: [0] };
  assert.equal(decoded(omni, [-109.99, 10, 0], [-110.01, 200, 1]), [1, 0]);
  // -100 dBm and the noise add up to -99.586.
  assert.equal(decoded(omni, [-99.58, 0], [-100, 0]), [1, 0]);
  assert.equal(decoded(omni, [-99.59, 0], [-100, 0]), [0, 0]);
  assert.equal(decoded({ ...omni, sinrDb: -3 }, [-100, 0], [-100, 0]), [1, 1]);
  assert.equal(decoded({ ...omni, sinrDb: 10 }, [-99.9, 0, 0], [-100.1, 0, 1]), [1, 0]);
});

test("beams part senders in different directions, but not those in each other's mirror lobe", () => {
  const station = { edgesDeg: [-30, 30, 150, 210] };
  assert.equal(decoded(station, [-80, 0, 7], [-90, 5, 7], [-85, 90, 7]), [1, 0, 1]);
  assert.equal(decoded(station, [-80, 0], [-85, 180]), [1, 0]);
});

test("anyBeam hears a sender that its own beam cannot", () => {
  const station = { edgesDeg: equalEdges(6) };
  const rows = [
    [-80, 0],
    [-82, 28],
  ];
  assert.equal(decoded(station, ...rows), [1, 0]);
  assert.equal(decoded({ ...station, anyBeam: true }, ...rows), [1, 1]);
});

test("cancellation peels off senders in turn, and leaves no trace of one 150 dB stronger", () => {
  const station = { edgesDeg: [0], cancellation: true };
  assert.equal(decoded(station, [-105, 0], [50, 0], [-111, 0], [-95, 0]), [1, 1, 0, 1]);
  assert.equal(decoded(station, [50, 0], [-100, 0], [-100, 0]), [1, 0, 0]);
});

test("decodeSlot agrees with its twin for any layout, receiver and awkward size", () => {
  const uneven = fc.uniqueArray(fc.integer({ min: -100, max: 259 }), { minLength: 1, maxLength: 20 });
  const stations = fc.record({
    edgesDeg: fc.oneof(
      uneven.map((edges) => edges.toSorted((a, b) => a - b)),
      fc.integer({ min: 1, max: 128 }).map(equalEdges),
    ),
    preambles: fc.constantFrom(1, 5, 48),
    sinrDb: fc.constantFrom(-6, 0, 3),
    anyBeam: fc.boolean(),
    cancellation: fc.boolean(),
  });
  const agree = fc.property(stations, fc.constantFrom(...AWKWARD), fc.nat(), (station, count, seed) => {
    const random = createRandom({ seed });
    const powerDbm = random.normals(count).map((z) => 15 * z - 100);
    const senders = {
      powerDbm,
      anglesDeg: anglesOf(random, count),
      preamble: random.integers(count, station.preambles),
    };
    assert.equal(
      decodeSlot(senders, station, new Uint8Array(count).fill(9)),
      twin.decodeSlot(senders, station),
    );
  });
  fc.assert(agree, { seed: 1, numRuns: 400 });
});

test("a bad argument gets a RangeError that names it", () => {
  const refuses = (work, pattern) =>
    assert.throws(work, (error) => error instanceof RangeError && pattern.test(error.message));
  const station = { edgesDeg: [0, 90] };
  refuses(() => arrayFactor(Float32Array.of(0, NaN), { widthDeg: 30 }), /anglesDeg\[1\] is NaN/);
  refuses(() => arrayFactor(Float32Array.of(0), { widthDeg: 400 }), /widthDeg is 400/);
  refuses(() => arrayFactor(Float32Array.of(0), { widthDeg: 30 }, new Float32Array(2)), /out has 2/);
  refuses(() => decoded(station, [0, 0], [Infinity, 0]), /powerDbm\[1\] is Infinity/);
  refuses(() => decoded(station, [0, 0], [171, 0]), /powerDbm\[1\] is 171.*at most 170/);
  refuses(() => decoded(station, [0, 0, 48]), /preamble\[0\] is 48/);
  refuses(() => decoded({ edgesDeg: [90, 0] }, [0, 0]), /edgesDeg: edges must rise/);
  refuses(() => decodeSlot({ ...sendersOf([0, 0]), preamble: new Int32Array(2) }, station), /preamble has 2/);
});

test.run();
