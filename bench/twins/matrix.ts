// The matrix product in plain JavaScript: tiles of 4 x 4 sums held in local variables, over a transposed copy of B.
import { checkArray, checkWhole, outputArray } from "../../src/kernels/arguments.ts";
import type { ProductShape } from "../../src/kernels/index.ts";

type Floats = Float32Array | Float64Array;

/** C[rows][columns] = A[rows][depth] · B[columns][depth]ᵀ. With `upper`, tiles below the diagonal are skipped. */
// prettier-ignore
export function multiplyRows(c: Floats, a: Floats, b: Floats, rows: number, columns: number, depth: number, upper = false): void {
  for (let i = 0; i < rows; i += 4) {
    let j = upper ? i : 0;
    const a0 = i * depth, a1 = a0 + depth, a2 = a1 + depth, a3 = a2 + depth;
    for (; i + 3 < rows && j + 3 < columns; j += 4) {
      const b0 = j * depth, b1 = b0 + depth, b2 = b1 + depth, b3 = b2 + depth;
      let s00 = 0, s01 = 0, s02 = 0, s03 = 0, s10 = 0, s11 = 0, s12 = 0, s13 = 0;
      let s20 = 0, s21 = 0, s22 = 0, s23 = 0, s30 = 0, s31 = 0, s32 = 0, s33 = 0;
      for (let k = 0; k < depth; k++) {
        const y0 = b[b0 + k], y1 = b[b1 + k], y2 = b[b2 + k], y3 = b[b3 + k];
        let x = a[a0 + k]; s00 += x * y0; s01 += x * y1; s02 += x * y2; s03 += x * y3;
        x = a[a1 + k]; s10 += x * y0; s11 += x * y1; s12 += x * y2; s13 += x * y3;
        x = a[a2 + k]; s20 += x * y0; s21 += x * y1; s22 += x * y2; s23 += x * y3;
        x = a[a3 + k]; s30 += x * y0; s31 += x * y1; s32 += x * y2; s33 += x * y3;
      }
      let at = i * columns + j;
      c[at] = s00; c[at + 1] = s01; c[at + 2] = s02; c[at + 3] = s03; at += columns;
      c[at] = s10; c[at + 1] = s11; c[at + 2] = s12; c[at + 3] = s13; at += columns;
      c[at] = s20; c[at + 1] = s21; c[at + 2] = s22; c[at + 3] = s23; at += columns;
      c[at] = s30; c[at + 1] = s31; c[at + 2] = s32; c[at + 3] = s33;
    }
    for (; j < columns; j++) {
      for (let row = i; row < Math.min(i + 4, rows); row++) c[row * columns + j] = dot(a, row * depth, b, j * depth, depth);
    }
  }
}

export function dot(a: Floats, aAt: number, b: Floats, bAt: number, length: number): number {
  let even = 0;
  let odd = 0;
  let k = 0;
  for (; k + 1 < length; k += 2) {
    even += a[aAt + k] * b[bAt + k];
    odd += a[aAt + k + 1] * b[bAt + k + 1];
  }
  return even + odd + (k < length ? a[aAt + k] * b[bAt + k] : 0);
}

const scratch = [new Float32Array(0), new Float32Array(0)];

/** The transpose, in one of two buffers that are reused. */
export function transposed(source: Float32Array, rows: number, columns: number, buffer: 0 | 1): Float32Array {
  if (scratch[buffer].length < rows * columns) scratch[buffer] = new Float32Array(rows * columns);
  const out = scratch[buffer];
  for (let i = 0; i < rows; i++)
    for (let j = 0; j < columns; j++) out[j * rows + i] = source[i * columns + j];
  return out;
}

function checkEach(name: string, values: Float32Array): void {
  for (let i = 0; i < values.length; i++) {
    if (!Number.isFinite(values[i]))
      throw new RangeError(`${name}[${i}] is ${values[i]}, but must be finite`);
  }
}

export function gemm(
  a: Float32Array,
  b: Float32Array,
  shape: ProductShape,
  out?: Float32Array,
): Float32Array {
  const { rows, columns, depth, transposeA, transposeB } = shape;
  checkWhole("rows", rows);
  checkWhole("columns", columns);
  checkWhole("depth", depth);
  checkArray("a", a, Float32Array, rows * depth);
  checkArray("b", b, Float32Array, depth * columns);
  checkEach("a", a);
  checkEach("b", b);
  const c = outputArray(out, Float32Array, rows * columns);
  const left = transposeA ? transposed(a, depth, rows, 0) : a;
  multiplyRows(c, left, transposeB ? b : transposed(b, depth, columns, 1), rows, columns, depth);
  return c;
}
