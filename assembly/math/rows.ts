// Products with a few chosen rows of a dense f32 matrix. `width` is its row length, in whole vectors.
import { LANES, at, get, load4, mulAdd4, splat4, store4, sum4 } from "./lanes";

export function dot(a: usize, b: usize, width: i32): f32 {
  let sum = f32x4.splat(0);
  for (let j = 0; j < width; j += LANES) sum = mulAdd4(load4(a, j), load4(b, j), sum);
  return sum4(sum);
}

/** (a₀ + a₁, a₂ + a₃, b₀ + b₁, b₂ + b₃). */
function addPairs(a: v128, b: v128): v128 {
  return f32x4.add(f32x4.shuffle(a, b, 0, 2, 4, 6), f32x4.shuffle(a, b, 1, 3, 5, 7));
}

/** out[k] = vector · matrix[index[k]] for k < count. It writes whole vectors. */
export function dotRows(
  out: usize,
  vector: usize,
  matrix: usize,
  width: i32,
  index: usize,
  count: i32,
): void {
  const rowBytes = at<f32>(0, width);
  for (let k = 0; k < count; k += LANES) {
    const row0 = matrix + rowBytes * get<i32>(index, k);
    const row1 = matrix + rowBytes * get<i32>(index, min(k + 1, count - 1));
    const row2 = matrix + rowBytes * get<i32>(index, min(k + 2, count - 1));
    const row3 = matrix + rowBytes * get<i32>(index, min(k + 3, count - 1));
    let a = f32x4.splat(0),
      b = a,
      c = a,
      d = a;
    for (let offset: usize = 0; offset != rowBytes; offset += 16) {
      const x = v128.load(vector + offset);
      a = mulAdd4(x, v128.load(row0 + offset), a);
      b = mulAdd4(x, v128.load(row1 + offset), b);
      c = mulAdd4(x, v128.load(row2 + offset), c);
      d = mulAdd4(x, v128.load(row3 + offset), d);
    }
    store4(out, k, addPairs(addPairs(a, b), addPairs(c, d)));
  }
}

/** out += Σ weight[k] · matrix[index[k]] over k < count. */
export function addRows(
  out: usize,
  matrix: usize,
  width: i32,
  index: usize,
  weight: usize,
  count: i32,
): void {
  const rowBytes = at<f32>(0, width);
  let j = 0;
  for (; j + 3 * LANES < width; j += 4 * LANES) {
    const to = at<f32>(out, j);
    const columns = at<f32>(matrix, j);
    let a = v128.load(to),
      b = v128.load(to, 16),
      c = v128.load(to, 32),
      d = v128.load(to, 48);
    for (let k = 0; k < count; k++) {
      const from = columns + rowBytes * get<i32>(index, k);
      const w = splat4(weight, k);
      a = mulAdd4(w, v128.load(from), a);
      b = mulAdd4(w, v128.load(from, 16), b);
      c = mulAdd4(w, v128.load(from, 32), c);
      d = mulAdd4(w, v128.load(from, 48), d);
    }
    v128.store(to, a);
    v128.store(to, b, 16);
    v128.store(to, c, 32);
    v128.store(to, d, 48);
  }
  for (; j < width; j += LANES) {
    let a = load4(out, j);
    for (let k = 0; k < count; k++)
      a = mulAdd4(splat4(weight, k), load4(matrix + rowBytes * get<i32>(index, k), j), a);
    store4(out, j, a);
  }
}

/** out = factor · source, for `count` values in whole vectors. */
export function scaleInto(out: usize, source: usize, count: i32, factor: f32): void {
  const factors = f32x4.splat(factor);
  for (let j = 0; j < count; j += LANES) store4(out, j, f32x4.mul(load4(source, j), factors));
}

/** Copies rows of `width` values between two strides, in whole vectors: up to three values follow the last row. */
export function copyRows(
  out: usize,
  outStride: i32,
  source: usize,
  sourceStride: i32,
  rows: i32,
  width: i32,
): void {
  for (let i = 0; i < rows; i++) {
    for (let j = 0; j < width; j += LANES)
      store4(out, i * outStride + j, load4(source, i * sourceStride + j));
  }
}
