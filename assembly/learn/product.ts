// After a ReLU about half of a layer's outputs are zero, and so are their gradients. Small products skip those terms.
import { gemm } from "../math/gemm";
import { LANES, at, load4, mulAdd4, splat4, store4 } from "../math/lanes";
import { reserve, rewind } from "../core/addresses";

/** Columns whose sums fill the registers. */
const STRIP = 8 * LANES;
const WORD = 64;
/** A larger B does not stay in cache, and needs the blocking of `gemm`. */
const MOST_ENTRIES = 128 * 128;
const ZEROS = memory.data(4 * STRIP, 16);

/** A bit for each of 1 to 64 values: whether it is not zero. */
function nonZeros(values: usize, count: i32): u64 {
  let bits: u64 = 0;
  for (let k = 0; k < count; k += LANES) {
    bits |= (<u64>i32x4.bitmask(f32x4.ne(load4(values, k), f32x4.splat(0)))) << k;
  }
  return bits & (u64.MAX_VALUE >> (WORD - count));
}

/** A `whole` strip of one row of C, or else half of one, from `start` and the terms of `a` that are not zero. */
function sumStrip(
  c: usize,
  a: usize,
  masks: usize,
  b: usize,
  bStride: i32,
  depth: i32,
  start: usize,
  floor: v128,
  whole: bool,
): void {
  // prettier-ignore
  let s0 = load4(start, 0), s1 = load4(start, 4), s2 = load4(start, 8), s3 = load4(start, 12),
    s4 = load4(start, 16), s5 = load4(start, 20), s6 = load4(start, 24), s7 = load4(start, 28);
  for (let first = 0; first < depth; first += WORD, masks += 8) {
    for (let bits = load<u64>(masks); bits != 0; bits &= bits - 1) {
      const k = first + <i32>ctz(bits);
      const x = splat4(a, k);
      const row = at<f32>(b, k * bStride);
      // The branch also keeps V8 from loading all eight vectors first, for which it lacks the registers.
      if (whole) {
        s4 = mulAdd4(x, v128.load(row, 64), s4);
        s5 = mulAdd4(x, v128.load(row, 80), s5);
        s6 = mulAdd4(x, v128.load(row, 96), s6);
        s7 = mulAdd4(x, v128.load(row, 112), s7);
      }
      s0 = mulAdd4(x, v128.load(row, 0), s0);
      s1 = mulAdd4(x, v128.load(row, 16), s1);
      s2 = mulAdd4(x, v128.load(row, 32), s2);
      s3 = mulAdd4(x, v128.load(row, 48), s3);
    }
  }
  store4(c, 0, f32x4.pmax(s0, floor));
  store4(c, 4, f32x4.pmax(s1, floor));
  store4(c, 8, f32x4.pmax(s2, floor));
  store4(c, 12, f32x4.pmax(s3, floor));
  if (!whole) return;
  store4(c, 16, f32x4.pmax(s4, floor));
  store4(c, 20, f32x4.pmax(s5, floor));
  store4(c, 24, f32x4.pmax(s6, floor));
  store4(c, 28, f32x4.pmax(s7, floor));
}

/** Whether `product` skips zeros for a B of this size. */
export function skipsZeros(depth: i32, columns: i32): bool {
  return columns % (STRIP / 2) == 0 && depth * columns <= MOST_ENTRIES;
}

/**
 * C[rows][columns] = bias + A[rows][aStride] · B[depth][columns], then ReLU if `relu`. `columns` is in whole vectors,
 * and `bias` may be 0 for none. Sums run in the order of `gemm`, so they are the same whichever way is taken.
 */
export function product(
  c: usize,
  a: usize,
  aStride: i32,
  b: usize,
  rows: i32,
  columns: i32,
  depth: i32,
  bias: usize,
  relu: bool,
): void {
  if (!skipsZeros(depth, columns)) {
    gemm(c, columns, a, aStride, 1, b, columns, rows, columns, depth, bias, 0, relu);
    return;
  }
  const words = (depth + WORD - 1) / WORD;
  const masks = reserve(8 * <f64>(rows * words));
  for (let i = 0, mask = masks; i < rows; i++) {
    for (let k = 0; k < depth; k += WORD, mask += 8) {
      store<u64>(mask, nonZeros(at<f32>(a, i * aStride + k), min(WORD, depth - k)));
    }
  }
  const floor = f32x4.splat(relu ? 0 : -Infinity);
  for (let j = 0; j < columns; j += STRIP) {
    const start = bias ? at<f32>(bias, j) : ZEROS;
    for (let i = 0; i < rows; i++) {
      sumStrip(
        at<f32>(c, i * columns + j),
        at<f32>(a, i * aStride),
        at<u64>(masks, i * words),
        at<f32>(b, j),
        columns,
        depth,
        start,
        floor,
        j + STRIP <= columns,
      );
    }
  }
  rewind(masks);
}
