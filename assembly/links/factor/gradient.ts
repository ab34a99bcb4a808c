// Gradient descent on half of eq. 11: Θ ← Θ + η (RX − λΘ), and likewise X, where R = Y − ΘXᵀ on the known entries.
// With gaps, R is dense but RX = YX − Θ(XᵀX) + (ΘXᵀ on the gaps) X, which needs no dense matrix of entries.
import { Span, allocate, gather, mark, reserve, rewind } from "../../core";
import { LANES, mulAdd4, padded, sum4 } from "../../math/lanes";
import { gemm, upperGram } from "../../math/gemm";
import { addRows, dot, dotRows, scaleInto } from "../../math/rows";
import { transpose } from "../../math/transpose";
import { Factorisation, Side, predictEntries } from "./factorisation";
import { Positions } from "./positions";

/** The state of a descent. A side's pull is RX for the rows and RᵀΘ for the columns, laid out as its factors. */
@unmanaged
export class Descent {
  rowPull: Span<f32> = allocate<f32>(this.f.rows.lines, this.f.width);
  columnPull: Span<f32> = allocate<f32>(this.f.columns.lines, this.f.width);
  /** |Y|² over the known entries. */
  energy: f64;

  constructor(public f: Factorisation) {
    let energy = 0.0;
    for (let k = f.rows.known.total() - 1; k >= 0; k--) {
      const y = <f64>f.rows.values[k];
      energy += y * y;
    }
    this.energy = energy;
  }
}

export function createDescent(f: Factorisation): Descent {
  return new Descent(f);
}

/** Writes a side's pull and returns |R|², for the form without gaps. */
function pullOfKnown(pull: Span<f32>, side: Side, other: Side, width: i32): f64 {
  const predicted = reserve<f32>(other.lines);
  const residual = reserve<f32>(other.lines);
  pull.clear(side.lines * width);
  let misfit = 0.0;
  for (let line = 0; line < side.lines; line++) {
    const count = side.known.count(line);
    const indices = side.known.indices(line);
    const values = side.valuesOf(line);
    dotRows(predicted, side.factors.from(line * width), other.factors, width, indices, count);
    for (let k = 0; k < count; k++) {
      const r = values[k] - predicted[k];
      residual[k] = r;
      misfit += r * r;
    }
    addRows(pull.from(line * width), other.factors, width, indices, residual, count);
  }
  return misfit;
}

/** Writes (ΘXᵀ on the gaps) X − Θ(XᵀX) to `pull`. `predicted` is ΘXᵀ at the side's gaps. */
function pullOfEstimates(pull: Span<f32>, side: Side, other: Side, rank: i32, predicted: Span<f32>): void {
  const width = padded(rank);
  const gram = allocate<f32>(rank, width);
  upperGram(gram, width, other.factors, width, other.lines, rank, false);
  // Four rows at a time are mirrored below the diagonal.
  for (let i = LANES; i < rank; i += LANES) {
    const corner = gram.from(i * width + i);
    transpose(corner.from(-LANES), width, corner.from(-LANES * width), width, LANES, rank - i);
  }
  scaleInto(gram, gram, rank * width, -1);
  gemm(pull, width, side.factors, width, 1, gram, width, side.lines, rank, rank);
  addProduct(pull, side.gaps!, predicted, other.factors, width);
}

/** Adds to `pull` the product of a sparse matrix, which has `values` at `positions`, with `factors`. */
function addProduct(
  pull: Span<f32>,
  positions: Positions,
  values: Span<f32>,
  factors: Span<f32>,
  width: i32,
): void {
  for (let line = 0; line < positions.lines; line++) {
    const weights = values.from(positions.start[line]);
    addRows(pull.from(line * width), factors, width, positions.indices(line), weights, positions.count(line));
  }
}

/** Σ θ · pull over the lines of a side. */
function alignment(pull: Span<f32>, side: Side, width: i32): f64 {
  let sum = 0.0;
  for (let line = 0; line < side.lines; line++)
    sum += dot(side.factors.from(line * width), pull.from(line * width), width);
  return sum;
}

/** Writes both pulls and returns |R|² − |Y|², for the form with gaps. */
function pullWithGaps(rowPull: Span<f32>, columnPull: Span<f32>, f: Factorisation): f64 {
  const rows = f.rows;
  const columns = f.columns;
  const gaps = rows.gaps!;
  const predicted = reserve<f32>(gaps.total());
  predictEntries(predicted, f, gaps, 0);
  pullOfEstimates(rowPull, rows, columns, f.rank, predicted);
  addProduct(rowPull, rows.known, rows.values, columns.factors, f.width);
  pullOfEstimates(columnPull, columns, rows, f.rank, gather(predicted, f.gapOrder!, gaps.total()));
  // For predictions p of the known entries, the alignment is −|p|² here, and y·p − |p|² once Y is added.
  const before = alignment(columnPull, columns, f.width);
  addProduct(columnPull, columns.known, columns.values, rows.factors, f.width);
  return before - 2 * alignment(columnPull, columns, f.width);
}

/** Finds the direction of the next step, and returns the squared error on the known entries. */
export function findDescent(descent: Descent): f64 {
  const f = descent.f;
  const scratch = mark();
  let misfit: f64;
  if (f.rows.gaps) {
    misfit = max(descent.energy + pullWithGaps(descent.rowPull, descent.columnPull, f), 0);
  } else {
    pullOfKnown(descent.columnPull, f.columns, f.rows, f.width);
    misfit = pullOfKnown(descent.rowPull, f.rows, f.columns, f.width);
  }
  rewind(scratch);
  return misfit;
}

function stepSide(side: Side, pulls: Span<f32>, width: i32, step: f32, ridge: f32): f64 {
  const steps = f32x4.splat(step);
  const decay = f32x4.splat(-ridge);
  let size = 0.0;
  for (let line = 0; line < side.lines; line++) {
    const own = side.factors.from(line * width);
    const pull = pulls.from(line * width);
    let squares = f32x4.splat(0);
    for (let j = 0; j < width; j += LANES) {
      const x = own.load4(j);
      const moved = mulAdd4(steps, mulAdd4(decay, x, pull.load4(j)), x);
      own.store4(j, moved);
      squares = mulAdd4(moved, moved, squares);
    }
    size += sum4(squares);
  }
  return size;
}

/** Steps in the direction last found, and returns |Θ|² + |X|². */
export function takeDescent(descent: Descent, step: f32, ridge: f32): f64 {
  const f = descent.f;
  return (
    stepSide(f.rows, descent.rowPull, f.width, step, ridge) +
    stepSide(f.columns, descent.columnPull, f.width, step, ridge)
  );
}
