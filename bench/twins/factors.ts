// Masked factorisation in plain JavaScript, by the algorithms of assembly/links/factor: a matrix that is mostly
// known shares one Gram matrix and corrects for its gaps, and a line with few listed cells solves in their space.
import { checkArray, checkFinite, checkWhole } from "../../src/kernels/arguments.ts";
import type {
  AlsOptions,
  FactorOptions,
  Factors,
  GradientOptions,
  MaskedMatrix,
} from "../../src/kernels/index.ts";
import { dot, multiplyRows, transposed } from "./matrix.ts";
import { createRandom } from "./random.ts";

/** Line i lists its known cells from `i·length` on, and its gaps from the end of that stretch backwards. */
interface Side {
  lines: number;
  length: number;
  known: Int32Array;
  index: Int32Array;
  value: Float32Array;
  factors: Float32Array;
  spare: Float32Array;
}

function prepare(
  matrix: MaskedMatrix,
  { rank, regularisation, seed = 1 }: FactorOptions,
): [Side, Side, boolean] {
  const { rows, columns, values, known: mask } = matrix;
  checkWhole("rows", rows);
  checkWhole("columns", columns);
  checkWhole("rank", rank, 1);
  checkFinite("regularisation", regularisation, 0);
  checkArray("values", values, Float32Array, rows * columns);
  checkArray("known", mask, Uint8Array, rows * columns);
  const random = createRandom({ seed, stream: "factors" });
  let count = 0;
  function side(lines: number, length: number, lineStep: number, cellStep: number): Side {
    const [known, index, value] = [
      new Int32Array(lines),
      new Int32Array(values.length),
      new Float32Array(values.length),
    ];
    for (let i = 0; i < lines; i++) {
      let front = i * length;
      for (let j = 0, back = front + length, cell = i * lineStep; j < length; j++, cell += cellStep) {
        if (mask[cell] === 0) index[--back] = j;
        else if (Number.isFinite(values[cell])) {
          index[front] = j;
          value[front++] = values[cell];
        } else throw new RangeError(`values[${cell}] is ${values[cell]}, but must be finite where known`);
      }
      count += known[i] = front - i * length;
    }
    const factors = random.normals(lines * rank, new Float32Array(lines * rank));
    for (let k = 0; k < factors.length; k++) factors[k] *= 0.1;
    return { lines, length, known, index, value, factors, spare: new Float32Array(factors.length) };
  }
  return [
    side(rows, columns, columns, 1),
    side(columns, rows, 1, columns),
    count > values.length && rank < Math.max(rows, columns),
  ];
}

/** out[at..] += Σ weight[weightAt + k] · basis[index[first + k]], four rows at a time. */
// prettier-ignore
function addRows(out: Float32Array, at: number, basis: Float32Array, rank: number, index: Int32Array, first: number, count: number, weight: Float32Array, weightAt: number): void {
  let k = 0;
  for (; k + 3 < count; k += 4) {
    const r0 = index[first + k] * rank, r1 = index[first + k + 1] * rank, r2 = index[first + k + 2] * rank, r3 = index[first + k + 3] * rank;
    const w0 = weight[weightAt + k], w1 = weight[weightAt + k + 1], w2 = weight[weightAt + k + 2], w3 = weight[weightAt + k + 3];
    for (let j = 0; j < rank; j++) out[at + j] += w0 * basis[r0 + j] + w1 * basis[r1 + j] + w2 * basis[r2 + j] + w3 * basis[r3 + j];
  }
  for (; k < count; k++) {
    const row = index[first + k] * rank, w = weight[weightAt + k];
    for (let j = 0; j < rank; j++) out[at + j] += w * basis[row + j];
  }
}

/** From the upper triangle of M, writes the L of dI + sM = LLᵀ over the lower one. */
function cholesky(m: Float32Array, size: number, d: number, s: number): void {
  for (let i = 0; i < size; i++) {
    for (let j = 0; j <= i; j++) {
      const rest = s * m[j * size + i] - dot(m, i * size, m, j * size, j);
      m[i * size + j] = j < i ? rest / m[j * size + j] : Math.sqrt(d + rest);
    }
  }
}

function forward(l: Float32Array, size: number, x: Float32Array, at: number): void {
  for (let i = 0; i < size; i++) x[at + i] = (x[at + i] - dot(l, i * size, x, at, i)) / l[i * size + i];
}

function solve(m: Float32Array, size: number, d: number, s: number, x: Float32Array, at: number): void {
  cholesky(m, size, d, s);
  forward(m, size, x, at);
  for (let i = size - 1; i >= 0; i--) {
    const solved = (x[at + i] /= m[i * size + i]);
    for (let j = 0; j < i; j++) x[at + j] -= m[i * size + j] * solved;
  }
}

function upperGram(out: Float32Array, x: Float32Array, count: number, rank: number): void {
  const turned = transposed(x, count, rank, 0);
  multiplyRows(out, turned, turned, rank, rank, count, true);
}

function solveLines(
  out: Float32Array,
  side: Side,
  basis: Float32Array,
  rank: number,
  hasGaps: boolean,
  d: number,
): void {
  const { lines, length, known, index, value } = side;
  const [system, vector] = [new Float32Array(rank * rank), new Float32Array(rank)];
  const gathered = new Float32Array(length * rank);
  const sign = hasGaps ? -1 : 1;
  out.fill(0);
  for (let i = 0; i < lines; i++) {
    const first = i * length + (hasGaps ? known[i] : 0);
    const count = hasGaps ? length - known[i] : known[i];
    if (hasGaps || count >= rank)
      addRows(out, i * rank, basis, rank, index, i * length, known[i], value, i * length);
    for (let k = 0; k < count; k++) {
      for (let j = 0, row = index[first + k] * rank; j < rank; j++) gathered[k * rank + j] = basis[row + j];
    }
    if (count >= rank) {
      upperGram(system, gathered, count, rank);
      solve(system, rank, d, sign, out, i * rank);
      continue;
    }
    multiplyRows(system, gathered, gathered, count, count, rank, true);
    for (let k = 0; k < count; k++)
      vector[k] = hasGaps ? dot(gathered, k * rank, out, i * rank, rank) : value[first + k];
    solve(system, count, d, sign, vector, 0);
    addRows(out, i * rank, basis, rank, index, first, count, vector, 0);
  }
}

function solveSide(side: Side, other: Side, rank: number, hasGaps: boolean, ridge: number): void {
  if (!hasGaps) return solveLines(side.factors, side, other.factors, rank, false, ridge);
  const [l, inverse] = [new Float32Array(rank * rank), new Float32Array(rank * rank)];
  upperGram(l, other.factors, other.lines, rank);
  cholesky(l, rank, ridge, 1);
  for (let i = 0; i < rank; i++) {
    inverse[i * rank + i] = 1;
    forward(l, rank, inverse, i * rank);
  }
  multiplyRows(other.spare, other.factors, transposed(inverse, rank, rank, 1), other.lines, rank, rank);
  solveLines(side.spare, side, other.spare, rank, true, 1);
  multiplyRows(side.factors, side.spare, inverse, side.lines, rank, rank);
}

export function factoriseAls(matrix: MaskedMatrix, options: AlsOptions): Factors {
  const { rank, regularisation, sweeps = 10 } = options;
  checkWhole("sweeps", sweeps);
  const [rows, columns, hasGaps] = prepare(matrix, options);
  for (let sweep = 0; sweep < sweeps; sweep++) {
    solveSide(columns, rows, rank, hasGaps, regularisation);
    solveSide(rows, columns, rank, hasGaps, regularisation);
  }
  return { rowFactors: rows.factors, columnFactors: columns.factors };
}

/** Writes RX to `side.spare`, and returns |R|² − |Y|². */
function pull(
  side: Side,
  other: Side,
  rank: number,
  gram: Float32Array | undefined,
  weight: Float32Array,
): number {
  const { lines, length, known, index, value, factors, spare } = side;
  if (gram) {
    upperGram(gram, other.factors, other.lines, rank);
    for (let i = 0; i < rank; i++)
      for (let j = i; j < rank; j++) gram[j * rank + i] = gram[i * rank + j] *= -1;
    multiplyRows(spare, factors, gram, lines, rank, rank);
  } else spare.fill(0);
  let change = 0;
  for (let i = 0, at = 0, first = 0; i < lines; i++, at += rank, first += length) {
    if (gram) {
      for (let k = known[i]; k < length; k++)
        weight[k] = dot(factors, at, other.factors, index[first + k] * rank, rank);
      addRows(spare, at, other.factors, rank, index, first + known[i], length - known[i], weight, known[i]);
      change += dot(factors, at, spare, at, rank);
      addRows(spare, at, other.factors, rank, index, first, known[i], value, first);
      change -= 2 * dot(factors, at, spare, at, rank);
      continue;
    }
    for (let k = 0; k < known[i]; k++) {
      weight[k] = value[first + k] - dot(factors, at, other.factors, index[first + k] * rank, rank);
      change += weight[k] * weight[k] - value[first + k] * value[first + k];
    }
    addRows(spare, at, other.factors, rank, index, first, known[i], weight, 0);
  }
  return change;
}

export function factoriseGradient(matrix: MaskedMatrix, options: GradientOptions): Factors {
  const { rank, regularisation, step, iterations = 1000, tolerance = 0 } = options;
  checkFinite("step", step, 0);
  checkWhole("iterations", iterations);
  checkFinite("tolerance", tolerance, 0, 1);
  const [rows, columns, hasGaps] = prepare(matrix, options);
  const gram = hasGaps ? new Float32Array(rank * rank) : undefined;
  const weight = new Float32Array(Math.max(rows.lines, columns.lines));
  const energy = dot(rows.value, 0, rows.value, 0, rows.value.length);
  for (let done = 0; done < iterations; done++) {
    const misfit = Math.max(0, energy + pull(rows, columns, rank, gram, weight));
    if (!Number.isFinite(misfit)) throw new RangeError(`step is ${step}, but must be smaller`);
    if (misfit < tolerance * energy) break;
    pull(columns, rows, rank, gram, weight);
    for (const { factors, spare } of [rows, columns]) {
      for (let k = 0; k < factors.length; k++) factors[k] += step * (spare[k] - regularisation * factors[k]);
    }
  }
  return { rowFactors: rows.factors, columnFactors: columns.factors };
}
