import { test } from "uvu";
import * as assert from "uvu/assert";
import * as twin from "../../bench/twins/random.ts";
import { createRandom } from "../../src/kernels/index.ts";
import { assertAllClose, assertClose, assertProportion } from "../support/assert.ts";

const N = 400_000;
const count = (values, holds) => values.reduce((sum, value, i) => sum + Number(holds(value, i)), 0);

test("streams match their twin at awkward sizes, call after call", () => {
  const address = { seed: 2 ** 40 + 3, replication: 7, stream: "x" };
  const [ours, theirs] = [createRandom(address), twin.createRandom(address)];
  for (const size of [0, 1, 3, 4, 5, 7, 8, 9, 255, 256, 257]) {
    assert.equal(ours.uniforms(size), theirs.uniforms(size));
    assertAllClose(ours.normals(size), theirs.normals(size), 1e-5);
  }
});

test("neighbouring addresses, and neighbouring lanes, are uncorrelated", () => {
  const base = createRandom({ seed: 1 }).uniforms(N);
  const others = [{ seed: 2 }, { seed: 1, replication: 1 }, { seed: 1, stream: "a" }].map((a) =>
    createRandom(a).uniforms(N),
  );
  for (const other of [...others, base.subarray(1), base.subarray(4)]) {
    assertProportion(
      count(other, (value, i) => value < 0.5 === base[i] < 0.5),
      other.length,
      0.5,
    );
  }
});

test("normal values follow the normal law into the tail", () => {
  const values = createRandom({ seed: 3 }).normals(N);
  for (const [x, above] of [
    [0, 0.5],
    [1, 0.158655],
    [2, 0.02275],
    [3.5, 0.0002326],
  ]) {
    assertProportion(
      count(values, (value) => value > x),
      N,
      above,
    );
    assertProportion(
      count(values, (value) => value < -x),
      N,
      above,
    );
  }
});

test("whole numbers are even over their range", () => {
  const random = createRandom({ seed: 4 });
  for (const values of [random.integers(N, 7), Array.from({ length: N }, () => random.integer(7))]) {
    for (let k = 0; k < 7; k++)
      assertProportion(
        count(values, (value) => value === k),
        N,
        1 / 7,
      );
  }
});

test("Poisson counts follow their law on both sides of the change of method", () => {
  const random = createRandom({ seed: 5 });
  const trials = 40_000;
  for (const mean of [0.3, 9.9, 10, 286]) {
    const values = Array.from({ length: trials }, () => random.poisson(mean));
    for (let k = 0, mass = Math.exp(-mean), below = mass; below < 0.995; below += mass *= mean / ++k) {
      if (below > 0.005)
        assertProportion(
          count(values, (value) => value <= k),
          trials,
          below,
          `P(≤ ${k}) at ${mean}`,
        );
    }
  }
  assert.is(random.poisson(0), 0);
  assertClose(random.poisson(1e9), 1e9, 4 * Math.sqrt(1e9));
});

test("bad arguments are named", () => {
  const random = createRandom({ seed: 1 });
  assert.throws(() => createRandom({ seed: 1.5 }), /seed/);
  assert.throws(() => random.poisson(NaN), /mean/);
  assert.throws(
    () => random.uniforms(3, new Float32Array(4)),
    (error) => error instanceof RangeError && /out/.test(error.message),
  );
});

test.run();
