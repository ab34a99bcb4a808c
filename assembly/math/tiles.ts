// The inner loops of the matrix product. Each keeps its sums in registers, from `start` until they go to C, at least `floor`.
import { LANES, at, load4, mulAdd4, splat4, store4 } from "./lanes";

// A tile of C is 4 rows by two vectors: its 8 sums, and the values that feed them, fill the registers.
// Where the last tile has fewer rows, the last real row stands in for the others and is stored after them.
export const TILE_ROWS = 4;
export const TILE_COLUMNS = 2 * LANES;

/** Up to four rows of C, in whole tiles, from `aPanel`: f32[depth][4] and `bPanels`: f32[columns / 8][depth][8]. */
export function wideTiles(
  c: usize,
  cStride: i32,
  aPanel: usize,
  bPanels: usize,
  rows: i32,
  firstColumn: i32,
  columns: i32,
  depth: i32,
  start: usize,
  startStride: i32,
  floor: f32,
): void {
  const i1 = min(1, rows - 1),
    i2 = min(2, rows - 1),
    i3 = rows - 1;
  const aEnd = at<f32>(aPanel, depth * TILE_ROWS);
  let bNext = at<f32>(bPanels, firstColumn * depth);
  for (let j = firstColumn; j < columns; j += TILE_COLUMNS) {
    let left0 = load4(start, j),
      right0 = load4(start, j + LANES);
    let left1 = load4(start, i1 * startStride + j),
      right1 = load4(start, i1 * startStride + j + LANES);
    let left2 = load4(start, i2 * startStride + j),
      right2 = load4(start, i2 * startStride + j + LANES);
    let left3 = load4(start, i3 * startStride + j),
      right3 = load4(start, i3 * startStride + j + LANES);
    let aNext = aPanel;

    // On Node 20, constant steps and a test at the end of the loop are each a tenth faster.
    do {
      const left = v128.load(bNext),
        right = v128.load(bNext, 16);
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
      bNext += 4 * TILE_COLUMNS;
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
export function narrowStrip(
  c: usize,
  cStride: i32,
  a: usize,
  aRowStride: i32,
  aDepthStride: i32,
  b: usize,
  bStride: i32,
  rows: i32,
  depth: i32,
  start: usize,
  startStride: i32,
  floor: f32,
): void {
  const aStep = at<f32>(0, aDepthStride);
  const bStep = at<f32>(0, bStride);
  for (let i0 = 0; i0 < rows; i0 += TILE_ROWS) {
    const i1 = min(i0 + 1, rows - 1),
      i2 = min(i0 + 2, rows - 1),
      i3 = min(i0 + 3, rows - 1);
    let a0 = at<f32>(a, i0 * aRowStride),
      a1 = at<f32>(a, i1 * aRowStride);
    let a2 = at<f32>(a, i2 * aRowStride),
      a3 = at<f32>(a, i3 * aRowStride);
    let sum0 = load4(start, i0 * startStride),
      sum1 = load4(start, i1 * startStride);
    let sum2 = load4(start, i2 * startStride),
      sum3 = load4(start, i3 * startStride);
    for (let bNext = b, bEnd = b + bStep * depth; bNext != bEnd; bNext += bStep) {
      const lanes = v128.load(bNext);
      sum0 = mulAdd4(splat4(a0, 0), lanes, sum0);
      sum1 = mulAdd4(splat4(a1, 0), lanes, sum1);
      sum2 = mulAdd4(splat4(a2, 0), lanes, sum2);
      sum3 = mulAdd4(splat4(a3, 0), lanes, sum3);
      a0 += aStep;
      a1 += aStep;
      a2 += aStep;
      a3 += aStep;
    }
    const floors = f32x4.splat(floor);
    store4(c, i3 * cStride, f32x4.pmax(sum3, floors));
    store4(c, i2 * cStride, f32x4.pmax(sum2, floors));
    store4(c, i1 * cStride, f32x4.pmax(sum1, floors));
    store4(c, i0 * cStride, f32x4.pmax(sum0, floors));
  }
}

/** Sixteen columns of a C that has one row, where a tile would do each sum four times. */
export function singleRow(
  c: usize,
  a: usize,
  aDepthStride: i32,
  b: usize,
  bStride: i32,
  depth: i32,
  start: usize,
  floor: f32,
): void {
  let sum0 = load4(start, 0),
    sum1 = load4(start, 4),
    sum2 = load4(start, 8),
    sum3 = load4(start, 12);
  for (let k = 0; k < depth; k++, a += at<f32>(0, aDepthStride), b += at<f32>(0, bStride)) {
    const x = splat4(a, 0);
    sum0 = mulAdd4(x, v128.load(b), sum0);
    sum1 = mulAdd4(x, v128.load(b, 16), sum1);
    sum2 = mulAdd4(x, v128.load(b, 32), sum2);
    sum3 = mulAdd4(x, v128.load(b, 48), sum3);
  }
  storeAbove(c, 0, sum0, sum1, floor);
  storeAbove(c, 8, sum2, sum3, floor);
}
