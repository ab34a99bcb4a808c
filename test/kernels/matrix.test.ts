import fc from "fast-check";
import { test } from "uvu";
import * as assert from "uvu/assert";
import * as factorTwin from "../../bench/twins/factors.ts";
import * as twin from "../../bench/twins/matrix.ts";
import { createRandom, factoriseAls, factoriseGradient, gemm } from "../../src/kernels/index.ts";
import { assertAllClose, assertClose } from "../support/assert.ts";

const random = createRandom({ seed: 1 });
const AWKWARD = [0, 1, 3, 4, 5, 7, 8, 9, 15, 16, 17, 33];

/** Σ a(k)·b(k), rounded as single precision rounds it. */
function sumInOrder(depth, a, b) {
  let sum = 0;
  for (let k = 0; k < depth; k++) sum = Math.fround(sum + Math.fround(a(k) * b(k)));
  return sum;
}

test("gemm gives the bits of a sum in order, across tile and block edges, transposed or not", () => {
  const shapes = AWKWARD.flatMap((rows) =>
    AWKWARD.flatMap((columns) => [0, 1, 3, 4, 5].map((depth) => [rows, columns, depth])),
  );
  shapes.push([18, 255, 257], [5, 257, 255], [17, 264, 513], [1, 300, 300]);
  shapes.forEach(([rows, columns, depth], n) => {
    const [a, b] = [random.normals(rows * depth), random.normals(depth * columns)];
    const shape = { rows, columns, depth, transposeA: n % 2 === 1, transposeB: n % 4 > 1 };
    const expected = Array.from({ length: rows * columns }, (_, cell) => {
      const [i, j] = [Math.floor(cell / columns), cell % columns];
      return sumInOrder(
        depth,
        (k) => a[shape.transposeA ? k * rows + i : i * depth + k],
        (k) => b[shape.transposeB ? j * depth + k : k * columns + j],
      );
    });
    assertAllClose(gemm(a, b, shape), expected, 0, JSON.stringify(shape));
    assertAllClose(twin.gemm(a, b, shape), expected, 1e-6 * depth, "twin");
  });
});

function masked(rows, columns, share) {
  const known = Uint8Array.from(random.uniforms(rows * columns), (u) => (u < share ? 7 : 0));
  return {
    rows,
    columns,
    known,
    values: random.normals(rows * columns).map((y, i) => (known[i] ? 3 * y : NaN)),
  };
}

/** Minus the gradient of half the objective in Θ, straight from its definition. */
function rowSlopes({ rows, columns, values, known }, { rowFactors, columnFactors }, rank, ridge) {
  const slopes = Float64Array.from(rowFactors, (theta) => -ridge * theta);
  for (let i = 0; i < rows; i++) {
    for (let j = 0; j < columns; j++) {
      if (!known[i * columns + j]) continue;
      const residual =
        values[i * columns + j] - twin.dot(rowFactors, i * rank, columnFactors, j * rank, rank);
      for (let k = 0; k < rank; k++) slopes[i * rank + k] += residual * columnFactors[j * rank + k];
    }
  }
  return slopes;
}

const size = fc.constantFrom(...AWKWARD, 300);
const problems = fc.tuple(
  size,
  fc.constantFrom(...AWKWARD),
  fc.constantFrom(1, 3, 4, 5, 7, 17, 49),
  fc.constantFrom(0, 0.1, 0.45, 0.6, 0.95, 1),
);

test("an ALS sweep leaves the row factors at their exact minimum, and agrees with its twin", () => {
  const property = fc.property(problems, ([rows, columns, rank, share]) => {
    const matrix = masked(rows, columns, share);
    const options = { rank, regularisation: 2, sweeps: 2 };
    const [ours, theirs] = [factoriseAls(matrix, options), factorTwin.factoriseAls(matrix, options)];
    // The terms of a slope sum to at most about 1e3 in size, each good to 1e-7.
    assertAllClose(rowSlopes(matrix, ours, rank, 2), new Float64Array(rows * rank), 2e-3, "slope");
    assertAllClose(ours.rowFactors, theirs.rowFactors, 2e-3);
    assertAllClose(ours.columnFactors, theirs.columnFactors, 2e-3);
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});

test("a gradient step follows the gradient of half the objective, and agrees with its twin", () => {
  const property = fc.property(problems, ([rows, columns, rank, share]) => {
    const matrix = masked(rows, columns, share);
    const options = (iterations) => ({ rank, regularisation: 2, step: 0.005, iterations });
    const [before, after] = [9, 10].map((iterations) => factoriseGradient(matrix, options(iterations)));
    const stepped = rowSlopes(matrix, before, rank, 2).map(
      (slope, k) => before.rowFactors[k] + 0.005 * slope,
    );
    assertAllClose(after.rowFactors, stepped, 1e-5);
    assertAllClose(
      after.columnFactors,
      factorTwin.factoriseGradient(matrix, options(10)).columnFactors,
      1e-4,
    );
  });
  fc.assert(property, { seed: 1, numRuns: 200 });
});

test("on a full matrix both methods lower each singular value by λ, and drop those below it", () => {
  const matrix = {
    rows: 3,
    columns: 3,
    values: Float32Array.of(9, 0, 0, 0, 5, 0, 0, 0, 1),
    known: new Uint8Array(9).fill(1),
  };
  for (const rank of [2, 7]) {
    const options = { rank, regularisation: 2 };
    for (const { rowFactors, columnFactors } of [
      factoriseAls(matrix, { ...options, sweeps: 100 }),
      factoriseGradient(matrix, { ...options, step: 0.02 }),
    ]) {
      const product = gemm(rowFactors, columnFactors, { rows: 3, columns: 3, depth: rank, transposeB: true });
      assertAllClose(product, [7, 0, 0, 0, 3, 0, 0, 0, 0], 1e-4);
    }
  }
});

test("descent stops at the first step whose error is below the tolerance", () => {
  for (const share of [0.4, 0.9]) {
    const matrix = masked(20, 15, share);
    const options = { rank: 10, regularisation: 0.1, step: 0.01 };
    const errorShare = ({ rowFactors, columnFactors }) => {
      const product = gemm(rowFactors, columnFactors, { rows: 20, columns: 15, depth: 10, transposeB: true });
      const sum = (term) =>
        product.reduce((total, p, i) => total + (matrix.known[i] ? term(p, matrix.values[i]) ** 2 : 0), 0);
      return sum((p, y) => y - p) / sum((_, y) => y);
    };
    let iterations = 0;
    while (errorShare(factoriseGradient(matrix, { ...options, iterations })) >= 0.3) iterations++;
    assert.equal(
      factoriseGradient(matrix, { ...options, tolerance: 0.3 }),
      factoriseGradient(matrix, { ...options, iterations }),
    );
  }
});

test("the documented examples fill in the missing 6, into the caller's arrays", () => {
  const values = Float32Array.of(1, 2, 3, 2, 4, NaN, 3, 6, 9);
  const matrix = { rows: 3, columns: 3, values, known: Uint8Array.from(values, (y) => Number(!isNaN(y))) };
  const out = { rowFactors: new Float32Array(3), columnFactors: new Float32Array(3) };
  // λ shrinks the estimate by a few per cent.
  factoriseAls(matrix, { rank: 1, regularisation: 0.1, sweeps: 100 }, out);
  assertClose(out.rowFactors[1] * out.columnFactors[2], 6, 0.25);
  const { rowFactors, columnFactors } = factoriseGradient(matrix, {
    rank: 1,
    regularisation: 0.1,
    step: 0.02,
  });
  assertClose(rowFactors[1] * columnFactors[2], 6, 0.25);
});

function refuses(work, pattern) {
  assert.throws(work, (error) => error instanceof RangeError && pattern.test(error.message));
}

test("bad arguments and failed arithmetic are RangeErrors that name the argument", () => {
  const shape = { rows: 1, columns: 1, depth: 2 };
  refuses(() => gemm(Float32Array.of(1), Float32Array.of(1, 2), shape), /^a has 1 entries/);
  refuses(() => gemm(Float32Array.of(1, 2), Float32Array.of(1, Infinity), shape), /^b\[1\] is Infinity/);
  refuses(
    () => gemm(new Float32Array(0), new Float32Array(0), { rows: 1e6, columns: 1e6, depth: 0 }),
    /^rows x columns/,
  );
  const matrix = masked(9, 9, 0.7);
  const options = { rank: 12, regularisation: 1 };
  refuses(
    () => factoriseAls({ ...matrix, known: new Uint8Array(81).fill(1) }, options),
    /^values\[\d+\] is NaN/,
  );
  refuses(() => factoriseAls(matrix, { ...options, rank: 0 }), /^rank is 0/);
  refuses(
    () => factoriseAls({ ...matrix, values: new Float32Array(81) }, { ...options, regularisation: 0 }),
    /^regularisation is 0, but must be larger/,
  );
  refuses(
    () => factoriseAls({ ...matrix, values: matrix.values.map((y) => y * 1e30) }, options),
    /^regularisation/,
  );
  // The first step oscillates without ever overflowing.
  for (const step of [0.1, 1, 1e20])
    refuses(() => factoriseGradient(matrix, { ...options, step }), /^step .* diverged/);
});

test.run();
