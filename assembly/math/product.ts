import { Span, reserve } from "../core";
import { padded } from "./lanes";
import { gemm } from "./gemm";
import { copyRows } from "./rows";
import { transpose } from "./transpose";

/**
 * C[rows x columns] = A[rows x depth] · B[depth x columns] for matrices with no padding, each stored by rows,
 * or by columns where its flag is set. Its scratch space stays in the arena.
 */
export function matrixProduct(
  c: Span<f32>,
  a: Span<f32>,
  b: Span<f32>,
  rows: i32,
  columns: i32,
  depth: i32,
  transposeA: bool,
  transposeB: bool,
): void {
  const stride = padded(columns);
  let bStride = columns;
  if (transposeB && columns > 1) {
    const turned = reserve<f32>(depth, stride);
    transpose(turned, stride, b, depth, columns, depth);
    b = turned;
    bStride = stride;
  }
  const sums = stride == columns ? c : reserve<f32>(rows, stride);
  gemm(sums, stride, a, transposeA ? 1 : depth, transposeA ? rows : 1, b, bStride, rows, columns, depth);
  if (sums != c) copyRows(c, columns, sums, stride, rows, columns);
}
