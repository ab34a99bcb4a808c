import { Span } from "../core";
import { LANES, padded, within4 } from "./lanes";

/**
 * out[columns x rows] = the transpose of source[rows x columns], in blocks of 4 x 4. Strides count elements.
 * `outStride` must be at least `padded(rows)`; the padding of each output row is set to zero.
 */
export function transpose(
  out: Span<f32>,
  outStride: i32,
  source: Span<f32>,
  sourceStride: i32,
  rows: i32,
  columns: i32,
): void {
  assert(outStride >= padded(rows));
  for (let i = 0; i < rows; i += LANES) {
    const real = within4(i, rows);
    const row0 = i * sourceStride;
    const row1 = min(i + 1, rows - 1) * sourceStride;
    const row2 = min(i + 2, rows - 1) * sourceStride;
    const row3 = min(i + 3, rows - 1) * sourceStride;
    for (let j = 0; j < columns; j += LANES) {
      const a = source.load4(row0 + j),
        b = source.load4(row1 + j);
      const c = source.load4(row2 + j),
        d = source.load4(row3 + j);
      const abLow = f32x4.shuffle(a, b, 0, 4, 1, 5),
        abHigh = f32x4.shuffle(a, b, 2, 6, 3, 7);
      const cdLow = f32x4.shuffle(c, d, 0, 4, 1, 5),
        cdHigh = f32x4.shuffle(c, d, 2, 6, 3, 7);
      const first = j * outStride + i;
      out.store4(first, v128.and(i64x2.shuffle(abLow, cdLow, 0, 2), real));
      if (j + 1 < columns) out.store4(first + outStride, v128.and(i64x2.shuffle(abLow, cdLow, 1, 3), real));
      if (j + 2 < columns)
        out.store4(first + 2 * outStride, v128.and(i64x2.shuffle(abHigh, cdHigh, 0, 2), real));
      if (j + 3 < columns)
        out.store4(first + 3 * outStride, v128.and(i64x2.shuffle(abHigh, cdHigh, 1, 3), real));
    }
  }
}
