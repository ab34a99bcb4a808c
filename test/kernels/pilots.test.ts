import { test } from "uvu";
import * as assert from "uvu/assert";
import * as twin from "../../bench/twins/cran.ts";
import { createRandom, detectPilots, sectorGains } from "../../src/kernels/index.ts";
import { exactSectorGains } from "../cran/dense.ts";
import { assertAllClose } from "../support/assert.ts";

const random = createRandom({ seed: 1 });
const atDegrees = (angle) => Math.cos((angle * Math.PI) / 180);

test("sector gains have their known values", () => {
  for (const [antennas, cosine, expected] of [
    [4, 0.25, [2 + Math.SQRT2, 2 - Math.SQRT2]],
    [8, atDegrees(90), [8, 0, 0, 0]],
    [8, atDegrees(60), [0, 8, 0, 0]],
    [8, atDegrees(0), [0, 0, 8, 0]],
    [8, atDegrees(120), [0, 0, 0, 8]],
    [8, atDegrees(-45), [0.117109, 7.588017, 0.225111, 0.069763]],
    [8, atDegrees(135), [0.074103, 0.094746, 7.432674, 0.398477]],
    [64, atDegrees(30), [0.249773, 62.677191, 0.902271, 0.170765]],
    [64, atDegrees(75), [63.069021, 0.427979, 0.158586, 0.344413]],
  ]) {
    const gains = sectorGains(Float32Array.of(cosine), { antennas, sectors: expected.length });
    assertAllClose(gains, expected, 5e-6 * antennas);
  }
});

test("sector gains equal eq. 16 to the stated accuracy, for uneven sectors and other spacings too", () => {
  // prettier-ignore
  for (const [antennas, sectors, spacing] of [[1, 1], [2, 2], [5, 3], [7, 7], [16, 5, 2], [64, 1], [64, 3], [64, 4], [64, 64], [128, 9, 0.25]]) {
    const cosines = Float32Array.of(-1, 1, ...random.uniforms(101).map((u) => 2 * u - 1));
    const array = { antennas, sectors, spacing };
    const exact = [...cosines].flatMap((cosine) => exactSectorGains(cosine, array));
    assertAllClose(sectorGains(cosines, array), exact, 5e-6 * antennas, `${antennas} antennas, ${sectors} sectors`);
  }
});

test("sector gains match their twin at awkward sizes", () => {
  for (const count of [0, 1, 3, 4, 5, 63, 64, 65]) {
    for (const sectors of [1, 3, 4, 5, 8]) {
      const cosines = random.uniforms(count).map((u) => 2 * u - 1);
      const [array, out] = [{ antennas: 24, sectors }, new Float32Array(count * sectors).fill(NaN)];
      assert.is(sectorGains(cosines, array, out), out);
      assertAllClose(out, twin.sectorGains(cosines, array), 5e-6 * 24);
    }
  }
});

const threeSites = {
  sectors: 3,
  slots: 3,
  sends: Uint32Array.of(0b001, 0, 0, 0, 0b011, 0, 0, 0, 0b110, 0, 0, 0),
  start: Int32Array.of(0, 2, 4, 5),
  sector: Int32Array.of(0, 1, 1, 2, 2),
};

test("three sites in a row see two collisions and detect every device", () => {
  const { detected, busy, collisions } = detectPilots(threeSites);
  assert.equal([...detected], [1, 1, 1]);
  assert.equal([busy[0], busy[4], busy[8]], [0b001, 0b011, 0b111]);
  assert.equal([collisions[0], collisions[4], collisions[8]], [0, 0b001, 0b010]);
});

test("pilot detection matches its twin at awkward sizes", () => {
  for (const devices of [0, 1, 3, 4, 5, 200]) {
    for (const slots of [1, 31, 32, 33, 127, 128, 129, 500]) {
      const pilots = twin.randomPilots(() => random.uniform(), devices, 1 + random.integer(9), slots, 2);
      const out = twin.detectPilots(pilots);
      for (const part of Object.values(out)) part.fill(7);
      detectPilots(pilots, out);
      assert.equal(out, twin.detectPilots(pilots));
    }
  }
});

test("a bad argument is named, and does not harm the next call", () => {
  const array = { antennas: 8, sectors: 4 };
  const changed = (part) => () => detectPilots({ ...threeSites, ...part });
  for (const [work, pattern] of [
    [() => sectorGains(Float32Array.of(0, 0, 0, 0, 0, NaN), array), /^cosines\[5\] is NaN/],
    [() => sectorGains(Float32Array.of(0, -1.5), array), /^cosines\[1\] is -1.5/],
    [() => sectorGains(Float32Array.of(0), { antennas: 2, sectors: 3 }), /^sectors is 3/],
    [() => sectorGains(Float32Array.of(0), array, new Float32Array(3)), /^out has 3/],
    [changed({ sectors: 2 }), /^sector\[3\] is 2/],
    [changed({ slots: 2 }), /^sends has a slot past the last, 1, for device 2/],
    [changed({ slots: 129 }), /^sends has 12 entries/],
    [changed({ start: Int32Array.of(0, 9, 4, 5) }), /^start\[2\] is 4/],
    [changed({ start: Int32Array.of(0, 2, 4, 6) }), /^start runs from 0 to 6/],
  ]) {
    assert.throws(
      work,
      (error) => error instanceof RangeError && pattern.test(error.message),
      String(pattern),
    );
  }
  assertAllClose(sectorGains(Float32Array.of(0), array), [8, 0, 0, 0], 1e-6);
});

test.run();
