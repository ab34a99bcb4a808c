import { Span } from "../core";
import { LANES, mulAdd4, padded } from "./lanes";

/** A pivot below this share of its diagonal entry is mostly rounding error. */
const LEAST_PIVOT: f32 = 1e-6;

/**
 * Factorises a positive definite A = UᵀU in place: [A | B] becomes [U | U⁻ᵀB], with `size` rows and `width` columns.
 * Only the upper triangle of A matters. Returns false if A is not positive definite in single precision.
 */
export function cholesky(matrix: Span<f32>, stride: i32, size: i32, width: i32): bool {
  assert(size <= width && padded(width) <= stride);
  for (let i = 0; i < size; i++) {
    const row = matrix.from(i * stride);
    const diagonal = row[i];
    // Row i loses U[k][i] times each row k above it, four vectors at a time while there are that many.
    let j = i & -LANES;
    for (; j + 3 * LANES < width; j += 4 * LANES) {
      let a = f32x4.splat(0),
        b = a,
        c = a,
        d = a;
      for (let above = matrix; above != row; above = above.from(stride)) {
        const u = above.splat4(i);
        const from = above.from(j);
        a = mulAdd4(u, from.load4(0), a);
        b = mulAdd4(u, from.load4(4), b);
        c = mulAdd4(u, from.load4(8), c);
        d = mulAdd4(u, from.load4(12), d);
      }
      subtract4(row, j, a);
      subtract4(row, j + LANES, b);
      subtract4(row, j + 2 * LANES, c);
      subtract4(row, j + 3 * LANES, d);
    }
    for (; j < width; j += LANES) {
      let a = f32x4.splat(0);
      for (let above = matrix; above != row; above = above.from(stride))
        a = mulAdd4(above.splat4(i), above.load4(j), a);
      subtract4(row, j, a);
    }
    const pivot = row[i];
    if (!(pivot > LEAST_PIVOT * abs(diagonal))) return false;
    const scale = f32x4.splat(1 / sqrt(pivot));
    for (j = i & -LANES; j < width; j += LANES) row.store4(j, f32x4.mul(row.load4(j), scale));
  }
  return true;
}

function subtract4(array: Span<f32>, index: i32, lanes: v128): void {
  array.store4(index, f32x4.sub(array.load4(index), lanes));
}

/** Solves Ax = b, given as [A | b], which it overwrites. Returns false where `cholesky` does. */
export function solvePositive(x: Span<f32>, matrix: Span<f32>, stride: i32, size: i32): bool {
  if (!cholesky(matrix, stride, size, size + 1)) return false;
  for (let i = size - 1; i >= 0; i--) {
    const row = matrix.from(i * stride);
    let rest = row[size];
    for (let j = size - 1; j > i; j--) rest -= row[j] * x[j];
    x[i] = rest / row[i];
  }
  return true;
}
