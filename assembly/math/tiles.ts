// The inner loops of the matrix product. Each keeps its sums in registers, from `start` until they go to C, at least `floor`.
import { Span } from "../core";
import { LANES, mulAdd4 } from "./lanes";

// A tile of C is 4 rows by two vectors: its 8 sums, and the values that feed them, fill the registers.
// Where the last tile has fewer rows, the last real row stands in for the others and is stored after them.
export const TILE_ROWS = 4;
export const TILE_COLUMNS = 2 * LANES;

/** Up to four rows of C, in whole tiles, from `aPanel`, [depth][4], and `bPanels`, [columns / 8][depth][8]. */
export function wideTiles(
  c: Span<f32>,
  cStride: i32,
  aPanel: Span<f32>,
  bPanels: Span<f32>,
  rows: i32,
  firstColumn: i32,
  columns: i32,
  depth: i32,
  start: Span<f32>,
  startStride: i32,
  floor: f32,
): void {
  const i1 = min(1, rows - 1),
    i2 = min(2, rows - 1),
    i3 = rows - 1;
  const aEnd = aPanel.from(depth * TILE_ROWS);
  let bNext = bPanels.from(firstColumn * depth);
  for (let j = firstColumn; j < columns; j += TILE_COLUMNS) {
    let left0 = start.load4(j),
      right0 = start.load4(j + LANES);
    let left1 = start.load4(i1 * startStride + j),
      right1 = start.load4(i1 * startStride + j + LANES);
    let left2 = start.load4(i2 * startStride + j),
      right2 = start.load4(i2 * startStride + j + LANES);
    let left3 = start.load4(i3 * startStride + j),
      right3 = start.load4(i3 * startStride + j + LANES);
    let aNext = aPanel;

    // On Node 20, constant steps and a test at the end of the loop are each a tenth faster.
    do {
      const left = bNext.load4(0),
        right = bNext.load4(4);
      let x = aNext.splatLane(0);
      left0 = mulAdd4(x, left, left0);
      right0 = mulAdd4(x, right, right0);
      x = aNext.splatLane(1);
      left1 = mulAdd4(x, left, left1);
      right1 = mulAdd4(x, right, right1);
      x = aNext.splatLane(2);
      left2 = mulAdd4(x, left, left2);
      right2 = mulAdd4(x, right, right2);
      x = aNext.splatLane(3);
      left3 = mulAdd4(x, left, left3);
      right3 = mulAdd4(x, right, right3);
      aNext = aNext.from(TILE_ROWS);
      bNext = bNext.from(TILE_COLUMNS);
    } while (aNext != aEnd);
    storeAbove(c, i3 * cStride + j, left3, right3, floor);
    storeAbove(c, i2 * cStride + j, left2, right2, floor);
    storeAbove(c, i1 * cStride + j, left1, right1, floor);
    storeAbove(c, j, left0, right0, floor);
  }
}

function storeAbove(c: Span<f32>, index: i32, left: v128, right: v128, floor: f32): void {
  c.store4(index, f32x4.pmax(left, f32x4.splat(floor)));
  c.store4(index + LANES, f32x4.pmax(right, f32x4.splat(floor)));
}

/** A strip of C one vector wide. Each value of A is used once, so nothing is worth packing. */
export function narrowStrip(
  c: Span<f32>,
  cStride: i32,
  a: Span<f32>,
  aRowStride: i32,
  aDepthStride: i32,
  b: Span<f32>,
  bStride: i32,
  rows: i32,
  depth: i32,
  start: Span<f32>,
  startStride: i32,
  floor: f32,
): void {
  for (let i0 = 0; i0 < rows; i0 += TILE_ROWS) {
    const i1 = min(i0 + 1, rows - 1),
      i2 = min(i0 + 2, rows - 1),
      i3 = min(i0 + 3, rows - 1);
    let a0 = a.from(i0 * aRowStride),
      a1 = a.from(i1 * aRowStride);
    let a2 = a.from(i2 * aRowStride),
      a3 = a.from(i3 * aRowStride);
    let sum0 = start.load4(i0 * startStride),
      sum1 = start.load4(i1 * startStride);
    let sum2 = start.load4(i2 * startStride),
      sum3 = start.load4(i3 * startStride);
    for (let bNext = b, bEnd = b.from(bStride * depth); bNext != bEnd; bNext = bNext.from(bStride)) {
      const lanes = bNext.load4(0);
      sum0 = mulAdd4(a0.splat4(0), lanes, sum0);
      sum1 = mulAdd4(a1.splat4(0), lanes, sum1);
      sum2 = mulAdd4(a2.splat4(0), lanes, sum2);
      sum3 = mulAdd4(a3.splat4(0), lanes, sum3);
      a0 = a0.from(aDepthStride);
      a1 = a1.from(aDepthStride);
      a2 = a2.from(aDepthStride);
      a3 = a3.from(aDepthStride);
    }
    const floors = f32x4.splat(floor);
    c.store4(i3 * cStride, f32x4.pmax(sum3, floors));
    c.store4(i2 * cStride, f32x4.pmax(sum2, floors));
    c.store4(i1 * cStride, f32x4.pmax(sum1, floors));
    c.store4(i0 * cStride, f32x4.pmax(sum0, floors));
  }
}

/** Sixteen columns of a C that has one row, where a tile would do each sum four times. */
export function singleRow(
  c: Span<f32>,
  a: Span<f32>,
  aDepthStride: i32,
  b: Span<f32>,
  bStride: i32,
  depth: i32,
  start: Span<f32>,
  floor: f32,
): void {
  let sum0 = start.load4(0),
    sum1 = start.load4(4),
    sum2 = start.load4(8),
    sum3 = start.load4(12);
  for (let k = 0; k < depth; k++, a = a.from(aDepthStride), b = b.from(bStride)) {
    const x = a.splat4(0);
    sum0 = mulAdd4(x, b.load4(0), sum0);
    sum1 = mulAdd4(x, b.load4(4), sum1);
    sum2 = mulAdd4(x, b.load4(8), sum2);
    sum3 = mulAdd4(x, b.load4(12), sum3);
  }
  storeAbove(c, 0, sum0, sum1, floor);
  storeAbove(c, 8, sum2, sum3, floor);
}
