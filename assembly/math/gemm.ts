import { LANES, at, load4, mulAdd4, splat4, store4 } from "./lanes";

// A tile of C is 4 rows by two vectors: its 8 sums, and the values that feed them, fill the registers.
const TILE_ROWS = 4;
const TILE_COLUMNS = 2 * LANES;
const ZEROS = memory.data(4 * TILE_COLUMNS, 16);

/** One strip of C, a tile wide. The last tile repeats the last row in place of rows that do not exist. */
function strip(
  c: usize,
  cStride: i32,
  a: usize,
  aRowStride: i32,
  aDepthStride: i32,
  b: usize,
  bStride: i32,
  rows: i32,
  wide: bool,
  depth: i32,
  start: usize,
  startStride: i32,
  relu: bool,
): void {
  const aStep = at<f32>(0, aDepthStride);
  const bStep = at<f32>(0, bStride);
  const bEnd = b + bStep * depth;
  const floor = f32x4.splat(relu ? 0 : -Infinity);
  for (let i0 = 0; i0 < rows; i0 += TILE_ROWS) {
    const i1 = min(i0 + 1, rows - 1),
      i2 = min(i0 + 2, rows - 1),
      i3 = min(i0 + 3, rows - 1);
    let a0 = at<f32>(a, i0 * aRowStride),
      a1 = at<f32>(a, i1 * aRowStride);
    let a2 = at<f32>(a, i2 * aRowStride),
      a3 = at<f32>(a, i3 * aRowStride);
    let left0 = load4(start, i0 * startStride),
      left1 = load4(start, i1 * startStride);
    let left2 = load4(start, i2 * startStride),
      left3 = load4(start, i3 * startStride);
    if (wide) {
      let right0 = load4(start, i0 * startStride + LANES),
        right1 = load4(start, i1 * startStride + LANES);
      let right2 = load4(start, i2 * startStride + LANES),
        right3 = load4(start, i3 * startStride + LANES);
      for (let row = b; row != bEnd; row += bStep) {
        const left = v128.load(row),
          right = v128.load(row, 16);
        let x = splat4(a0, 0);
        left0 = mulAdd4(x, left, left0);
        right0 = mulAdd4(x, right, right0);
        x = splat4(a1, 0);
        left1 = mulAdd4(x, left, left1);
        right1 = mulAdd4(x, right, right1);
        x = splat4(a2, 0);
        left2 = mulAdd4(x, left, left2);
        right2 = mulAdd4(x, right, right2);
        x = splat4(a3, 0);
        left3 = mulAdd4(x, left, left3);
        right3 = mulAdd4(x, right, right3);
        a0 += aStep;
        a1 += aStep;
        a2 += aStep;
        a3 += aStep;
      }
      store4(c, i0 * cStride + LANES, f32x4.pmax(right0, floor));
      store4(c, i1 * cStride + LANES, f32x4.pmax(right1, floor));
      store4(c, i2 * cStride + LANES, f32x4.pmax(right2, floor));
      store4(c, i3 * cStride + LANES, f32x4.pmax(right3, floor));
    } else {
      for (let row = b; row != bEnd; row += bStep) {
        const left = v128.load(row);
        left0 = mulAdd4(splat4(a0, 0), left, left0);
        left1 = mulAdd4(splat4(a1, 0), left, left1);
        left2 = mulAdd4(splat4(a2, 0), left, left2);
        left3 = mulAdd4(splat4(a3, 0), left, left3);
        a0 += aStep;
        a1 += aStep;
        a2 += aStep;
        a3 += aStep;
      }
    }
    store4(c, i0 * cStride, f32x4.pmax(left0, floor));
    store4(c, i1 * cStride, f32x4.pmax(left1, floor));
    store4(c, i2 * cStride, f32x4.pmax(left2, floor));
    store4(c, i3 * cStride, f32x4.pmax(left3, floor));
  }
}

/**
 * C[rows x columns] = S + A[rows x depth] · B[depth x columns], then max(C, 0) if `relu`. All are f32, and strides count elements.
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
  for (let j = 0; j < columns; j += TILE_COLUMNS) {
    strip(
      at<f32>(c, j),
      cStride,
      a,
      aRowStride,
      aDepthStride,
      at<f32>(b, j),
      bStride,
      rows,
      columns - j > LANES,
      depth,
      start ? at<f32>(start, j) : ZEROS,
      start ? startStride : 0,
      relu,
    );
  }
}
