import { reserve } from "../core/addresses";
import { gemm } from "./gemm";
import { padded } from "./lanes";
import { copyRows } from "./rows";
import { transpose } from "./transpose";

/**
 * C[rows x columns] = A[rows x depth] · B[depth x columns] for f32 matrices with no padding, each stored by rows,
 * or by columns where its flag is set. Its scratch space stays in the arena.
 */
export function matrixProduct(
  c: usize,
  a: usize,
  b: usize,
  rows: i32,
  columns: i32,
  depth: i32,
  transposeA: bool,
  transposeB: bool,
): void {
  const stride = padded(columns);
  let bStride = columns;
  if (transposeB && columns > 1) {
    const turned = reserve(4.0 * depth * stride);
    transpose(turned, stride, b, depth, columns, depth);
    b = turned;
    bStride = stride;
  }
  const sums = stride == columns ? c : reserve(4.0 * rows * stride);
  gemm(
    sums,
    stride,
    a,
    transposeA ? 1 : depth,
    transposeA ? rows : 1,
    b,
    bStride,
    rows,
    columns,
    depth,
    0,
    0,
    false,
  );
  if (sums != c) copyRows(c, columns, sums, stride, rows, columns);
}
