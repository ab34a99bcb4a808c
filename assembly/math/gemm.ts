import { LANES, at, get, load4, padded, set, store4 } from "./lanes";
import { TILE_COLUMNS, TILE_ROWS, narrowStrip, singleRow, wideTiles } from "./tiles";
import { transpose } from "./transpose";

// A and B are copied into panels, in the order in which a tile reads them. A block of B stays in cache.
const BLOCK_DEPTH = 256;
const BLOCK_COLUMNS = 256;
const A_PANEL = memory.data(4 * BLOCK_DEPTH * TILE_ROWS, 64);
const B_PANELS = memory.data(4 * BLOCK_DEPTH * BLOCK_COLUMNS, 64);
const ZEROS = memory.data(4 * BLOCK_COLUMNS, 16);

/** Fills A_PANEL[depth][4] from up to four rows. */
function packA(a: usize, rowStride: i32, depthStride: i32, rows: i32, depth: i32): void {
  if (depthStride == 1) {
    transpose(A_PANEL, TILE_ROWS, a, rowStride, rows, depth);
  } else if (rowStride == 1 && rows == TILE_ROWS) {
    for (let k = 0; k < depth; k++) store4(A_PANEL, k * TILE_ROWS, load4(a, k * depthStride));
  } else {
    for (let k = 0; k < depth; k++) {
      for (let i = 0; i < rows; i++)
        set<f32>(A_PANEL, k * TILE_ROWS + i, get<f32>(a, i * rowStride + k * depthStride));
    }
  }
}

/** Fills B_PANELS[columns / 8][depth][8]. */
function packB(b: usize, stride: i32, columns: i32, depth: i32): void {
  for (let k = 0; k < depth; k++) {
    for (let j = 0; j < columns; j += TILE_COLUMNS) {
      const from = at<f32>(b, k * stride + j);
      const to = at<f32>(B_PANELS, j * depth + k * TILE_COLUMNS);
      v128.store(to, v128.load(from));
      v128.store(to, v128.load(from, 16), 16);
    }
  }
}

/** As `gemm`. With `upper`, tiles that lie wholly below the diagonal may be skipped. */
function multiply(
  c: usize,
  cStride: i32,
  a: usize,
  aRowStride: i32,
  aDepthStride: i32,
  b: usize,
  bStride: i32,
  rows: i32,
  columns: i32,
  depth: i32,
  start: usize,
  startStride: i32,
  floor: f32,
  upper: bool,
): void {
  const wideColumns = depth ? padded(columns) & -TILE_COLUMNS : 0;
  if (!start) startStride = 0;
  for (let j = 0; j < wideColumns; j += BLOCK_COLUMNS) {
    const width = min(wideColumns - j, BLOCK_COLUMNS);
    const neededRows = upper ? min(rows, j + width) : rows;
    for (let k = 0; k < depth; k += BLOCK_DEPTH) {
      const part = min(depth - k, BLOCK_DEPTH);
      packB(at<f32>(b, k * bStride + j), bStride, width, part);
      const sums = k ? at<f32>(c, j) : start ? at<f32>(start, j) : ZEROS;
      const sumStride = k ? cStride : startStride;
      for (let i = 0; i < neededRows; i += TILE_ROWS) {
        const height = min(rows - i, TILE_ROWS);
        packA(at<f32>(a, i * aRowStride + k * aDepthStride), aRowStride, aDepthStride, height, part);
        // prettier-ignore
        wideTiles(
          at<f32>(c, i * cStride + j), cStride, A_PANEL, B_PANELS,
          height, upper ? max(i - j, 0) & -TILE_COLUMNS : 0, width, part,
          at<f32>(sums, i * sumStride), sumStride, k + part == depth ? floor : -Infinity,
        );
      }
    }
  }
  for (let j = wideColumns; j < columns; j += LANES) {
    // prettier-ignore
    narrowStrip(
      at<f32>(c, j), cStride, a, aRowStride, aDepthStride, at<f32>(b, j), bStride,
      rows, depth, start ? at<f32>(start, j) : ZEROS, startStride, floor,
    );
  }
}

/**
 * C[rows x columns] = S + A[rows x depth] · B[depth x columns], then max(C, 0) if `relu`.
 * All are f32, and strides count elements.
 *
 * A[i][k] is element `i·aRowStride + k·aDepthStride`, so swapping those strides transposes A for free.
 * Rows of B, C and S are read and written in whole vectors: `cStride` must be at least `padded(columns)`.
 * S is zero when `start` is 0, a bias row when `startStride` is 0, and C itself (`c`, `cStride`) to accumulate.
 * Each sum runs in order of k, so the bits do not depend on the tiling.
 */
export function gemm(
  c: usize,
  cStride: i32,
  a: usize,
  aRowStride: i32,
  aDepthStride: i32,
  b: usize,
  bStride: i32,
  rows: i32,
  columns: i32,
  depth: i32,
  start: usize,
  startStride: i32,
  relu: bool,
): void {
  const floor: f32 = relu ? 0 : -Infinity;
  for (; rows == 1 && columns >= 16; columns -= 16, c += 64, b += 64) {
    singleRow(c, a, aDepthStride, b, bStride, depth, start ? start : ZEROS, floor);
    if (start) start += 64;
  }
  multiply(
    c,
    cStride,
    a,
    aRowStride,
    aDepthStride,
    b,
    bStride,
    rows,
    columns,
    depth,
    start,
    startStride,
    floor,
    false,
  );
}

/** The upper triangle of XᵀX for X[count x size], added to `out` if `add`. Below its 4 x 4 diagonal blocks it is arbitrary. */
export function upperGram(
  out: usize,
  outStride: i32,
  x: usize,
  xStride: i32,
  count: i32,
  size: i32,
  add: bool,
): void {
  multiply(
    out,
    outStride,
    x,
    1,
    xStride,
    x,
    xStride,
    size,
    size,
    count,
    add ? out : 0,
    outStride,
    -Infinity,
    true,
  );
}
