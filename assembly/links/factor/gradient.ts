// Gradient descent on half of eq. 11: Θ ← Θ + η (RX − λΘ), and likewise X, where R = Y − ΘXᵀ on the known cells.
// With gaps, R is dense but RX = YX − Θ(XᵀX) + (ΘXᵀ on the gaps) X, which needs no dense matrix of cells.
import { gemm, upperGram } from "../../math/gemm";
import { LANES, at, get, load4, mulAdd4, set, store4, sum4 } from "../../math/lanes";
import { addRows, dot, dotRows, scaleInto } from "../../math/rows";
import { transpose } from "../../math/transpose";
import { allocate, mark, reserve, rewind } from "../../core/addresses";
import { gather } from "../../core/groups";
import { Factorisation, Side, predictCells } from "./factorisation";
import { Sparse } from "./sparse";

/** Writes RX to `side.spare` and returns |R|², for the form without gaps. */
function pullOfEntries(f: Factorisation, side: Side, other: Side): f64 {
  const width = f.width;
  const entries = side.entries;
  const residual = reserve(4.0 * other.lines);
  memory.fill(side.spare, 0, at<f32>(0, side.lines * width));
  let misfit = 0.0;
  for (let line = 0; line < side.lines; line++) {
    const count = entries.count(line);
    const values = entries.values(line);
    dotRows(
      residual,
      at<f32>(side.factors, line * width),
      other.factors,
      width,
      entries.indices(line),
      count,
    );
    for (let k = 0; k < count; k++) {
      const r = get<f32>(values, k) - get<f32>(residual, k);
      set<f32>(residual, k, r);
      misfit += r * r;
    }
    addRows(at<f32>(side.spare, line * width), other.factors, width, entries.indices(line), residual, count);
  }
  return misfit;
}

/** Writes (ΘXᵀ on the gaps) X − Θ(XᵀX) to `side.spare`. `predicted` is ΘXᵀ at `side.gaps`. */
function pullOfEstimates(f: Factorisation, side: Side, other: Side, predicted: usize): void {
  const width = f.width;
  const gram = allocate(4.0 * f.rank * width);
  upperGram(gram, width, other.factors, width, other.lines, f.rank, false);
  // Four rows at a time are mirrored below the diagonal.
  for (let i = LANES; i < f.rank; i += LANES) {
    const corner = at<f32>(gram, i * width + i);
    transpose(at<f32>(corner, -LANES), width, at<f32>(corner, -LANES * width), width, LANES, f.rank - i);
  }
  scaleInto(gram, gram, f.rank * width, -1);
  gemm(side.spare, width, side.factors, width, 1, gram, width, side.lines, f.rank, f.rank, 0, 0, false);
  addCells(side, other, width, side.gaps, predicted);
}

/** Adds (`values` at `cells`) X to `side.spare`. */
function addCells(side: Side, other: Side, width: i32, cells: Sparse, values: usize): void {
  for (let line = 0; line < side.lines; line++) {
    addRows(
      at<f32>(side.spare, line * width),
      other.factors,
      width,
      cells.indices(line),
      at<f32>(values, cells.first(line)),
      cells.count(line),
    );
  }
}

/** Σ θ · pull over the lines of a side. */
function alignment(side: Side, width: i32): f64 {
  let sum = 0.0;
  for (let line = 0; line < side.lines; line++)
    sum += dot(at<f32>(side.factors, line * width), at<f32>(side.spare, line * width), width);
  return sum;
}

/** Writes RX and RᵀΘ to the sides' `spare` and returns |R|² − |Y|², for the form with gaps. */
function pullWithGaps(f: Factorisation): f64 {
  const rows = f.rows;
  const columns = f.columns;
  const gapCount = rows.gaps.first(rows.lines);
  const predicted = reserve(4.0 * gapCount);
  predictCells(predicted, changetype<usize>(f), 0, rows.lines, rows.gaps.start, rows.gaps.index);
  pullOfEstimates(f, rows, columns, predicted);
  addCells(rows, columns, f.width, rows.entries, rows.entries.value);
  pullOfEstimates(f, columns, rows, gather(predicted, columns.gaps.origin, gapCount));
  // For predictions p on the known cells, the alignment is −|p|² here, and y·p − |p|² once Y is added.
  const before = alignment(columns, f.width);
  addCells(columns, rows, f.width, columns.entries, columns.entries.value);
  return before - 2 * alignment(columns, f.width);
}

/** |Y|² over the known cells. */
export function knownEnergy(factorisation: usize): f64 {
  const rows = changetype<Factorisation>(factorisation).rows;
  let energy = 0.0;
  for (let k = rows.entries.first(rows.lines) - 1; k >= 0; k--) {
    const y = <f64>get<f32>(rows.entries.value, k);
    energy += y * y;
  }
  return energy;
}

/** Finds the direction of the next step, and returns the squared error on the known cells. `energy` is `knownEnergy`. */
export function findDescent(factorisation: usize, energy: f64): f64 {
  const f = changetype<Factorisation>(factorisation);
  const scratch = mark();
  let misfit: f64;
  if (f.hasGaps) {
    misfit = max(energy + pullWithGaps(f), 0);
  } else {
    pullOfEntries(f, f.columns, f.rows);
    misfit = pullOfEntries(f, f.rows, f.columns);
  }
  rewind(scratch);
  return misfit;
}

function stepSide(side: Side, width: i32, step: f32, ridge: f32): f64 {
  const steps = f32x4.splat(step);
  const decay = f32x4.splat(-ridge);
  let size = 0.0;
  for (let line = 0; line < side.lines; line++) {
    const own = at<f32>(side.factors, line * width);
    const pull = at<f32>(side.spare, line * width);
    let squares = f32x4.splat(0);
    for (let j = 0; j < width; j += LANES) {
      const x = load4(own, j);
      const moved = mulAdd4(steps, mulAdd4(decay, x, load4(pull, j)), x);
      store4(own, j, moved);
      squares = mulAdd4(moved, moved, squares);
    }
    size += sum4(squares);
  }
  return size;
}

/** Steps in the direction last found, and returns |Θ|² + |X|². */
export function takeDescent(factorisation: usize, step: f32, ridge: f32): f64 {
  const f = changetype<Factorisation>(factorisation);
  return stepSide(f.rows, f.width, step, ridge) + stepSide(f.columns, f.width, step, ridge);
}
