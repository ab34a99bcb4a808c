import { Span } from "../core";
import { LANES, padded } from "./lanes";
import { TILE_COLUMNS, TILE_ROWS, narrowStrip, singleRow, wideTiles } from "./tiles";
import { transpose } from "./transpose";

// A and B are copied into panels, in the order in which a tile reads them. A block of B stays in cache.
const BLOCK_DEPTH = 256;
const BLOCK_COLUMNS = 256;
const A_PANEL = changetype<Span<f32>>(memory.data(4 * BLOCK_DEPTH * TILE_ROWS, 64));
const B_PANELS = changetype<Span<f32>>(memory.data(4 * BLOCK_DEPTH * BLOCK_COLUMNS, 64));
const ZEROS = changetype<Span<f32>>(memory.data(4 * BLOCK_COLUMNS, 16));

/** Fills A_PANEL[depth][4] from up to four rows. */
function packA(a: Span<f32>, rowStride: i32, depthStride: i32, rows: i32, depth: i32): void {
  if (depthStride == 1) {
    transpose(A_PANEL, TILE_ROWS, a, rowStride, rows, depth);
  } else if (rowStride == 1 && rows == TILE_ROWS) {
    for (let k = 0; k < depth; k++) A_PANEL.store4(k * TILE_ROWS, a.load4(k * depthStride));
  } else {
    for (let k = 0; k < depth; k++) {
      for (let i = 0; i < rows; i++) A_PANEL[k * TILE_ROWS + i] = a[i * rowStride + k * depthStride];
    }
  }
}

/** Fills B_PANELS[columns / 8][depth][8]. */
function packB(b: Span<f32>, stride: i32, columns: i32, depth: i32): void {
  for (let k = 0; k < depth; k++) {
    for (let j = 0; j < columns; j += TILE_COLUMNS) {
      const from = b.from(k * stride + j);
      const to = B_PANELS.from(j * depth + k * TILE_COLUMNS);
      to.store4(0, from.load4(0));
      to.store4(LANES, from.load4(LANES));
    }
  }
}

/** As `gemm`, with the sums starting from the matrix `start`, or from zero. With `upper`, tiles that lie wholly below the diagonal may be skipped. */
function multiply(
  c: Span<f32>,
  cStride: i32,
  a: Span<f32>,
  aRowStride: i32,
  aDepthStride: i32,
  b: Span<f32>,
  bStride: i32,
  rows: i32,
  columns: i32,
  depth: i32,
  start: Span<f32> | null,
  startStride: i32,
  floor: f32,
  upper: bool,
): void {
  const wideColumns = depth ? padded(columns) & -TILE_COLUMNS : 0;
  assert(cStride >= padded(columns));
  if (!start) startStride = 0;
  for (let j = 0; j < wideColumns; j += BLOCK_COLUMNS) {
    const width = min(wideColumns - j, BLOCK_COLUMNS);
    const neededRows = upper ? min(rows, j + width) : rows;
    for (let k = 0; k < depth; k += BLOCK_DEPTH) {
      const part = min(depth - k, BLOCK_DEPTH);
      packB(b.from(k * bStride + j), bStride, width, part);
      const sums = k ? c.from(j) : start ? start.from(j) : ZEROS;
      const sumStride = k ? cStride : startStride;
      for (let i = 0; i < neededRows; i += TILE_ROWS) {
        const height = min(rows - i, TILE_ROWS);
        packA(a.from(i * aRowStride + k * aDepthStride), aRowStride, aDepthStride, height, part);
        // prettier-ignore
        wideTiles(
          c.from(i * cStride + j), cStride, A_PANEL, B_PANELS,
          height, upper ? max(i - j, 0) & -TILE_COLUMNS : 0, width, part,
          sums.from(i * sumStride), sumStride, k + part == depth ? floor : -Infinity,
        );
      }
    }
  }
  for (let j = wideColumns; j < columns; j += LANES) {
    // prettier-ignore
    narrowStrip(
      c.from(j), cStride, a, aRowStride, aDepthStride, b.from(j), bStride,
      rows, depth, start ? start.from(j) : ZEROS, startStride, floor,
    );
  }
}

/**
 * C[rows x columns] = bias + A[rows x depth] · B[depth x columns], then max(C, 0) if `relu`.
 * Strides count elements.
 *
 * A[i][k] is element `i·aRowStride + k·aDepthStride`, so swapping those strides transposes A for free.
 * Rows of B and C, and the bias, are read and written in whole vectors: `cStride` must be at least `padded(columns)`.
 * Each sum runs in order of k, so the bits do not depend on the tiling.
 */
export function gemm(
  c: Span<f32>,
  cStride: i32,
  a: Span<f32>,
  aRowStride: i32,
  aDepthStride: i32,
  b: Span<f32>,
  bStride: i32,
  rows: i32,
  columns: i32,
  depth: i32,
  bias: Span<f32> | null = null,
  relu: bool = false,
): void {
  const floor: f32 = relu ? 0 : -Infinity;
  for (; rows == 1 && columns >= 16; columns -= 16, c = c.from(16), b = b.from(16)) {
    singleRow(c, a, aDepthStride, b, bStride, depth, bias ? bias : ZEROS, floor);
    if (bias) bias = bias.from(16);
  }
  multiply(c, cStride, a, aRowStride, aDepthStride, b, bStride, rows, columns, depth, bias, 0, floor, false);
}

/** The upper triangle of XᵀX for X[count x size], added to `out` if `add`. Below its 4 x 4 diagonal blocks it is arbitrary. */
export function upperGram(
  out: Span<f32>,
  outStride: i32,
  x: Span<f32>,
  xStride: i32,
  count: i32,
  size: i32,
  add: bool,
): void {
  const start = add ? out : null;
  multiply(out, outStride, x, 1, xStride, x, xStride, size, size, count, start, outStride, -Infinity, true);
}
