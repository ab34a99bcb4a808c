// After a ReLU about half of a layer's outputs are zero, and so are their gradients. Small products skip those terms.
import { Span, mark, reserve, rewind } from "../core";
import { LANES, mulAdd4 } from "../math/lanes";
import { gemm } from "../math/gemm";

/** Columns whose sums fill the registers. */
const STRIP = 8 * LANES;
const WORD = 64;
/** A larger B does not stay in cache, and needs the blocking of `gemm`. */
const MOST_ENTRIES = 128 * 128;
const ZEROS = changetype<Span<f32>>(memory.data(4 * STRIP, 16));

/** A bit for each of 1 to 64 values: whether it is not zero. */
function nonZeros(values: Span<f32>, count: i32): u64 {
  let bits: u64 = 0;
  for (let k = 0; k < count; k += LANES) {
    bits |= (<u64>i32x4.bitmask(f32x4.ne(values.load4(k), f32x4.splat(0)))) << k;
  }
  return bits & (u64.MAX_VALUE >> (WORD - count));
}

/** A `whole` strip of one row of C, or else half of one, from `start` and the terms of `a` that are not zero. */
function sumStrip(
  c: Span<f32>,
  a: Span<f32>,
  masks: Span<u64>,
  b: Span<f32>,
  bStride: i32,
  depth: i32,
  start: Span<f32>,
  floor: v128,
  whole: bool,
): void {
  const upper = whole ? start : ZEROS;
  // prettier-ignore
  let s0 = start.load4(0), s1 = start.load4(4), s2 = start.load4(8), s3 = start.load4(12),
    s4 = upper.load4(16), s5 = upper.load4(20), s6 = upper.load4(24), s7 = upper.load4(28);
  for (let first = 0; first < depth; first += WORD, masks = masks.from(1)) {
    for (let bits = masks[0]; bits != 0; bits &= bits - 1) {
      const k = first + <i32>ctz(bits);
      const x = a.splat4(k);
      const row = b.from(k * bStride);
      // The branch also keeps V8 from loading all eight vectors first, for which it lacks the registers.
      if (whole) {
        s4 = mulAdd4(x, row.load4(16), s4);
        s5 = mulAdd4(x, row.load4(20), s5);
        s6 = mulAdd4(x, row.load4(24), s6);
        s7 = mulAdd4(x, row.load4(28), s7);
      }
      s0 = mulAdd4(x, row.load4(0), s0);
      s1 = mulAdd4(x, row.load4(4), s1);
      s2 = mulAdd4(x, row.load4(8), s2);
      s3 = mulAdd4(x, row.load4(12), s3);
    }
  }
  c.store4(0, f32x4.pmax(s0, floor));
  c.store4(4, f32x4.pmax(s1, floor));
  c.store4(8, f32x4.pmax(s2, floor));
  c.store4(12, f32x4.pmax(s3, floor));
  if (!whole) return;
  c.store4(16, f32x4.pmax(s4, floor));
  c.store4(20, f32x4.pmax(s5, floor));
  c.store4(24, f32x4.pmax(s6, floor));
  c.store4(28, f32x4.pmax(s7, floor));
}

/** Whether `product` skips zeros for a B of this size. */
export function skipsZeros(depth: i32, columns: i32): bool {
  return columns % (STRIP / 2) == 0 && depth * columns <= MOST_ENTRIES;
}

/**
 * C[rows][columns] = bias + A[rows][aStride] · B[depth][columns], then ReLU if `relu`. `columns` is in whole vectors,
 * and `bias` may be null for none. Sums run in the order of `gemm`, so they are the same whichever way is taken.
 */
export function product(
  c: Span<f32>,
  a: Span<f32>,
  aStride: i32,
  b: Span<f32>,
  rows: i32,
  columns: i32,
  depth: i32,
  bias: Span<f32> | null,
  relu: bool,
): void {
  if (!skipsZeros(depth, columns)) {
    gemm(c, columns, a, aStride, 1, b, columns, rows, columns, depth, bias, relu);
    return;
  }
  const words = (depth + WORD - 1) / WORD;
  const scratch = mark();
  const masks = reserve<u64>(rows, words);
  for (let i = 0, word = 0; i < rows; i++) {
    for (let k = 0; k < depth; k += WORD)
      masks[word++] = nonZeros(a.from(i * aStride + k), min(WORD, depth - k));
  }
  const floor = f32x4.splat(relu ? 0 : -Infinity);
  for (let j = 0; j < columns; j += STRIP) {
    const start = bias ? bias.from(j) : ZEROS;
    for (let i = 0; i < rows; i++) {
      sumStrip(
        c.from(i * columns + j),
        a.from(i * aStride),
        masks.from(i * words),
        b.from(j),
        columns,
        depth,
        start,
        floor,
        j + STRIP <= columns,
      );
    }
  }
  rewind(scratch);
}
