// Products with a few chosen rows of a dense f32 matrix. `width` is its row length, in whole vectors.
// The inner loops count in bytes, which spares a shift for every few products.
import { Span } from "../core";
import { LANES, mulAdd4, sum4 } from "./lanes";

export function dot(a: Span<f32>, b: Span<f32>, width: i32): f32 {
  let sum = f32x4.splat(0);
  for (let j = 0; j < width; j += LANES) sum = mulAdd4(a.load4(j), b.load4(j), sum);
  return sum4(sum);
}

/** (a₀ + a₁, a₂ + a₃, b₀ + b₁, b₂ + b₃). */
function addPairs(a: v128, b: v128): v128 {
  return f32x4.add(f32x4.shuffle(a, b, 0, 2, 4, 6), f32x4.shuffle(a, b, 1, 3, 5, 7));
}

/** out[k] = vector · matrix[index[k]] for k < count. It writes whole vectors. */
export function dotRows(
  out: Span<f32>,
  vector: Span<f32>,
  matrix: Span<f32>,
  width: i32,
  index: Span<i32>,
  count: i32,
): void {
  assert(width % LANES == 0);
  const rowBytes = 4 * width;
  for (let k = 0; k < count; k += LANES) {
    const row0 = matrix.as<u8>().from(rowBytes * index[k]);
    const row1 = matrix.as<u8>().from(rowBytes * index[min(k + 1, count - 1)]);
    const row2 = matrix.as<u8>().from(rowBytes * index[min(k + 2, count - 1)]);
    const row3 = matrix.as<u8>().from(rowBytes * index[min(k + 3, count - 1)]);
    let a = f32x4.splat(0),
      b = a,
      c = a,
      d = a;
    for (let j = 0; j != rowBytes; j += 16) {
      const x = vector.as<u8>().load4(j);
      a = mulAdd4(x, row0.load4(j), a);
      b = mulAdd4(x, row1.load4(j), b);
      c = mulAdd4(x, row2.load4(j), c);
      d = mulAdd4(x, row3.load4(j), d);
    }
    out.store4(k, addPairs(addPairs(a, b), addPairs(c, d)));
  }
}

/** out += Σ weight[k] · matrix[index[k]] over k < count. */
export function addRows(
  out: Span<f32>,
  matrix: Span<f32>,
  width: i32,
  index: Span<i32>,
  weight: Span<f32>,
  count: i32,
): void {
  assert(width % LANES == 0);
  const rowBytes = 4 * width;
  let j = 0;
  for (; j + 3 * LANES < width; j += 4 * LANES) {
    const to = out.from(j);
    const columns = matrix.from(j).as<u8>();
    let a = to.load4(0),
      b = to.load4(4),
      c = to.load4(8),
      d = to.load4(12);
    for (let k = 0; k < count; k++) {
      const from = columns.from(rowBytes * index[k]).as<f32>();
      const w = weight.splat4(k);
      a = mulAdd4(w, from.load4(0), a);
      b = mulAdd4(w, from.load4(4), b);
      c = mulAdd4(w, from.load4(8), c);
      d = mulAdd4(w, from.load4(12), d);
    }
    to.store4(0, a);
    to.store4(4, b);
    to.store4(8, c);
    to.store4(12, d);
  }
  for (; j < width; j += LANES) {
    let a = out.load4(j);
    for (let k = 0; k < count; k++) a = mulAdd4(weight.splat4(k), matrix.load4(width * index[k] + j), a);
    out.store4(j, a);
  }
}

/** out = factor · source, for `count` values in whole vectors. */
export function scaleInto(out: Span<f32>, source: Span<f32>, count: i32, factor: f32): void {
  const factors = f32x4.splat(factor);
  for (let j = 0; j < count; j += LANES) out.store4(j, f32x4.mul(source.load4(j), factors));
}

/** Copies rows of `width` values between two strides, in whole vectors: up to three values follow the last row. */
export function copyRows(
  out: Span<f32>,
  outStride: i32,
  source: Span<f32>,
  sourceStride: i32,
  rows: i32,
  width: i32,
): void {
  for (let i = 0; i < rows; i++) {
    for (let j = 0; j < width; j += LANES) out.store4(i * outStride + j, source.load4(i * sourceStride + j));
  }
}
