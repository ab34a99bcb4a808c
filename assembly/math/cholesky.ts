import { LANES, at, get, load4, mulAdd4, set, splat4, store4 } from "./lanes";

/** A pivot below this share of its diagonal entry is mostly rounding error. */
const LEAST_PIVOT: f32 = 1e-6;

/**
 * Factorises a positive definite A = UᵀU in place: [A | B] becomes [U | U⁻ᵀB], with `size` rows and `width` columns.
 * Only the upper triangle of A matters. Returns false if A is not positive definite in single precision.
 */
export function cholesky(matrix: usize, stride: i32, size: i32, width: i32): bool {
  const rowBytes = at<f32>(0, stride);
  for (let i = 0; i < size; i++) {
    const row = at<f32>(matrix, i * stride);
    const diagonal = get<f32>(row, i);
    // Row i loses U[k][i] times each row k above it, four vectors at a time while there are that many.
    let j = i & -LANES;
    for (; j + 3 * LANES < width; j += 4 * LANES) {
      let a = f32x4.splat(0),
        b = a,
        c = a,
        d = a;
      for (let above = matrix; above != row; above += rowBytes) {
        const u = splat4(above, i);
        const from = at<f32>(above, j);
        a = mulAdd4(u, v128.load(from), a);
        b = mulAdd4(u, v128.load(from, 16), b);
        c = mulAdd4(u, v128.load(from, 32), c);
        d = mulAdd4(u, v128.load(from, 48), d);
      }
      subtract4(row, j, a);
      subtract4(row, j + LANES, b);
      subtract4(row, j + 2 * LANES, c);
      subtract4(row, j + 3 * LANES, d);
    }
    for (; j < width; j += LANES) {
      let a = f32x4.splat(0);
      for (let above = matrix; above != row; above += rowBytes)
        a = mulAdd4(splat4(above, i), load4(above, j), a);
      subtract4(row, j, a);
    }
    const pivot = get<f32>(row, i);
    if (!(pivot > LEAST_PIVOT * abs(diagonal))) return false;
    const scale = f32x4.splat(1 / sqrt(pivot));
    for (j = i & -LANES; j < width; j += LANES) store4(row, j, f32x4.mul(load4(row, j), scale));
  }
  return true;
}

function subtract4(array: usize, index: i32, lanes: v128): void {
  store4(array, index, f32x4.sub(load4(array, index), lanes));
}

/** Solves Ax = b, given as [A | b], which it overwrites. Returns false where `cholesky` does. */
export function solvePositive(x: usize, matrix: usize, stride: i32, size: i32): bool {
  if (!cholesky(matrix, stride, size, size + 1)) return false;
  for (let i = size - 1; i >= 0; i--) {
    const row = at<f32>(matrix, i * stride);
    let rest = get<f32>(row, size);
    for (let j = size - 1; j > i; j--) rest -= get<f32>(row, j) * get<f32>(x, j);
    set<f32>(x, i, rest / get<f32>(row, i));
  }
  return true;
}
