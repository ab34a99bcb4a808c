import { LANES, at, get, load4, mulAdd4, padded, set, splat4, store4 } from "./lanes";
import { transpose } from "./transpose";

// A tile of C is 4 rows by two vectors: its 8 sums, and the values that feed them, fill the registers.
// Where the last tile has fewer rows, the last real row stands in for the others and is stored after them.
const TILE_ROWS = 4;
const TILE_COLUMNS = 2 * LANES;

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
      for (let i = 0; i < rows; i++) set<f32>(A_PANEL, k * TILE_ROWS + i, get<f32>(a, i * rowStride + k * depthStride));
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

/** Up to four rows of C, in whole tiles, from A_PANEL. Columns j to j + 7 of B start at element `j·bSpacing`. */
function wideTiles(
  c: usize, cStride: i32, b: usize, bStride: i32, bSpacing: i32,
  rows: i32, firstColumn: i32, columns: i32, depth: i32, start: usize, startStride: i32, floor: f32,
): void {
  const i1 = min(1, rows - 1), i2 = min(2, rows - 1), i3 = rows - 1;
  const aEnd = at<f32>(A_PANEL, depth * TILE_ROWS);
  const bStep = at<f32>(0, bStride);
  for (let j = firstColumn; j < columns; j += TILE_COLUMNS) {
    let left0 = load4(start, j), right0 = load4(start, j + LANES);
    let left1 = load4(start, i1 * startStride + j), right1 = load4(start, i1 * startStride + j + LANES);
    let left2 = load4(start, i2 * startStride + j), right2 = load4(start, i2 * startStride + j + LANES);
    let left3 = load4(start, i3 * startStride + j), right3 = load4(start, i3 * startStride + j + LANES);
    let aNext = A_PANEL;
    let bNext = at<f32>(b, j * bSpacing);
    // Testing at the end of the loop is a tenth faster on Node 20.
    do {
      const left = v128.load(bNext), right = v128.load(bNext, 16);
      let x = v128.load32_splat(aNext);
      left0 = mulAdd4(x, left, left0);
      right0 = mulAdd4(x, right, right0);
      x = v128.load32_splat(aNext, 4);
      left1 = mulAdd4(x, left, left1);
      right1 = mulAdd4(x, right, right1);
      x = v128.load32_splat(aNext, 8);
      left2 = mulAdd4(x, left, left2);
      right2 = mulAdd4(x, right, right2);
      x = v128.load32_splat(aNext, 12);
      left3 = mulAdd4(x, left, left3);
      right3 = mulAdd4(x, right, right3);
      aNext += 4 * TILE_ROWS;
      bNext += bStep;
    } while (aNext != aEnd);
    storeAbove(c, i3 * cStride + j, left3, right3, floor);
    storeAbove(c, i2 * cStride + j, left2, right2, floor);
    storeAbove(c, i1 * cStride + j, left1, right1, floor);
    storeAbove(c, j, left0, right0, floor);
  }
}

function storeAbove(c: usize, index: i32, left: v128, right: v128, floor: f32): void {
  store4(c, index, f32x4.pmax(left, f32x4.splat(floor)));
  store4(c, index + LANES, f32x4.pmax(right, f32x4.splat(floor)));
}

/** A strip of C one vector wide. Each value of A is used once, so nothing is worth packing. */
function narrowStrip(
  c: usize, cStride: i32, a: usize, aRowStride: i32, aDepthStride: i32, b: usize, bStride: i32,
  rows: i32, depth: i32, start: usize, startStride: i32, floor: f32,
): void {
  const aStep = at<f32>(0, aDepthStride);
  const bStep = at<f32>(0, bStride);
  for (let i0 = 0; i0 < rows; i0 += TILE_ROWS) {
    const i1 = min(i0 + 1, rows - 1), i2 = min(i0 + 2, rows - 1), i3 = min(i0 + 3, rows - 1);
    const a0 = at<f32>(a, i0 * aRowStride), a1 = at<f32>(a, i1 * aRowStride);
    const a2 = at<f32>(a, i2 * aRowStride), a3 = at<f32>(a, i3 * aRowStride);
    let sum0 = load4(start, i0 * startStride), sum1 = load4(start, i1 * startStride);
    let sum2 = load4(start, i2 * startStride), sum3 = load4(start, i3 * startStride);
    for (let k = 0, offset: usize = 0, bNext = b; k < depth; k++, offset += aStep, bNext += bStep) {
      const lanes = v128.load(bNext);
      sum0 = mulAdd4(splat4(a0 + offset, 0), lanes, sum0);
      sum1 = mulAdd4(splat4(a1 + offset, 0), lanes, sum1);
      sum2 = mulAdd4(splat4(a2 + offset, 0), lanes, sum2);
      sum3 = mulAdd4(splat4(a3 + offset, 0), lanes, sum3);
    }
    const floors = f32x4.splat(floor);
    store4(c, i3 * cStride, f32x4.pmax(sum3, floors));
    store4(c, i2 * cStride, f32x4.pmax(sum2, floors));
    store4(c, i1 * cStride, f32x4.pmax(sum1, floors));
    store4(c, i0 * cStride, f32x4.pmax(sum0, floors));
  }
}

/** As `gemm`. With `upper`, tiles that lie wholly below the diagonal may be skipped. */
function multiply(
  c: usize, cStride: i32, a: usize, aRowStride: i32, aDepthStride: i32, b: usize, bStride: i32,
  rows: i32, columns: i32, depth: i32, start: usize, startStride: i32, floor: f32, upper: bool,
): void {
  const wideColumns = depth ? padded(columns) & -TILE_COLUMNS : 0;
  if (!start) startStride = 0;
  for (let j = 0; j < wideColumns; j += BLOCK_COLUMNS) {
    const width = min(wideColumns - j, BLOCK_COLUMNS);
    const neededRows = upper ? min(rows, j + width) : rows;
    for (let k = 0; k < depth; k += BLOCK_DEPTH) {
      const part = min(depth - k, BLOCK_DEPTH);
      const block = at<f32>(b, k * bStride + j);
      const packed = rows > 4 * TILE_ROWS;
      if (packed) packB(block, bStride, width, part);
      const sums = k ? at<f32>(c, j) : start ? at<f32>(start, j) : ZEROS;
      const sumStride = k ? cStride : startStride;
      for (let i = 0; i < neededRows; i += TILE_ROWS) {
        const height = min(rows - i, TILE_ROWS);
        packA(at<f32>(a, i * aRowStride + k * aDepthStride), aRowStride, aDepthStride, height, part);
        // prettier-ignore
        wideTiles(
          at<f32>(c, i * cStride + j), cStride,
          packed ? B_PANELS : block, packed ? TILE_COLUMNS : bStride, packed ? part : 1,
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
  c: usize, cStride: i32, a: usize, aRowStride: i32, aDepthStride: i32, b: usize, bStride: i32,
  rows: i32, columns: i32, depth: i32, start: usize, startStride: i32, relu: bool,
): void {
  const floor: f32 = relu ? 0 : -Infinity;
  multiply(c, cStride, a, aRowStride, aDepthStride, b, bStride, rows, columns, depth, start, startStride, floor, false);
}

/** The upper triangle of XᵀX for X[count x size], added to `out` if `add`. Entries below the diagonal are arbitrary. */
export function upperGram(out: usize, outStride: i32, x: usize, xStride: i32, count: i32, size: i32, add: bool): void {
  multiply(out, outStride, x, 1, xStride, x, xStride, size, size, count, add ? out : 0, outStride, -Infinity, true);
}
