// Y ≈ ΘXᵀ on the known cells of Y, with a ridge penalty on both factors (eq. 11).
// A matrix comes in one of two forms, so that the work follows the shorter list of cells:
//   with gaps:     `gaps` lists the unknown cells, and every cell in neither list is a known zero;
//   without gaps:  `entries` lists all the known cells.
import { Span } from "../../core";
import { firstNonFinite } from "../../math/checks";
import { LANES, at, get, load4, padded, store4, within4 } from "../../math/lanes";
import { copyRows, dotRows } from "../../math/rows";
import { allocate, create } from "../../core/addresses";
import { Sparse, byColumn, createSparse, maskedCells } from "./sparse";

/** The rows or the columns of the matrix. Every update treats the two alike. */
@unmanaged
export class Side {
  lines: i32;
  entries: Sparse;
  gaps: Sparse;
  /** f32[lines][width]. The padding is zero. */
  factors: usize;
  /** Scratch of the same shape. */
  spare: usize;
}


@unmanaged
export class Factorisation {
  rows: Side;
  columns: Side;
  hasGaps: bool;
  rank: i32;
  /** `rank` in whole vectors. */
  width: i32;
}

function createSide(lines: i32, width: i32, entries: Sparse): Side {
  const side = create<Side>();
  side.lines = lines;
  side.entries = entries;
  side.factors = allocate(4.0 * lines * width);
  side.spare = allocate(4.0 * lines * width);
  return side;
}

function factorisationOf(rows: i32, columns: i32, rank: i32, entries: Sparse): Factorisation {
  const f = create<Factorisation>();
  f.rank = rank;
  f.width = padded(rank);
  f.rows = createSide(rows, f.width, entries);
  f.columns = createSide(columns, f.width, byColumn(entries, rows, columns));
  return f;
}

function setGaps(f: Factorisation, gaps: Sparse): void {
  f.hasGaps = true;
  f.rows.gaps = gaps;
  f.columns.gaps = byColumn(gaps, f.rows.lines, f.columns.lines);
}

/** From lists of cells by row. `gapStart` is 0 for the form without gaps. The factors start at zero. */
export function sparseFactorisation(
  rows: i32,
  columns: i32,
  rank: i32,
  start: usize,
  index: usize,
  value: usize,
  gapStart: usize,
  gapIndex: usize,
): usize {
  const f = factorisationOf(rows, columns, rank, createSparse(start, index, value));
  if (gapStart) setGaps(f, createSparse(gapStart, gapIndex, 0));
  return changetype<usize>(f);
}

/** From `values`: f32[rows][columns] and `known`: u8[rows][columns]. Returns 0 if a known value is not finite. */
export function maskedFactorisation(rows: i32, columns: i32, rank: i32, values: usize, known: usize): usize {
  const cells = rows * columns;
  let count = 0;
  for (let cell = 0; cell < cells; cell++) count += <i32>(get<u8>(known, cell) != 0);
  const entries = maskedCells(values, known, rows, columns, true, count);
  if (firstNonFinite(changetype<Span<f32>>(entries.value), count) >= 0) return 0;
  const f = factorisationOf(rows, columns, rank, entries);
  // The shared Gram matrices of the form with gaps pay once the lines are longer than the rank.
  if (count > cells - count && rank < max(rows, columns)) {
    setGaps(f, maskedCells(values, known, rows, columns, false, cells - count));
  }
  return changetype<usize>(f);
}

function sideOf(f: Factorisation, ofRows: bool): Side {
  return ofRows ? f.rows : f.columns;
}

/** Sets one side's factors to `scale` times `source`: f32[lines][rank]. */
export function writeFactors(factorisation: usize, ofRows: bool, source: usize, scale: f32): void {
  const f = changetype<Factorisation>(factorisation);
  const side = sideOf(f, ofRows);
  for (let i = 0; i < side.lines; i++) {
    for (let j = 0; j < f.rank; j += LANES) {
      const lanes = v128.and(load4(source, i * f.rank + j), within4(j, f.rank));
      store4(side.factors, i * f.width + j, f32x4.mul(lanes, f32x4.splat(scale)));
    }
  }
}

/** The address of a copy of one side's factors, f32[lines][rank], which holds until the next update. */
export function readFactors(factorisation: usize, ofRows: bool): usize {
  const f = changetype<Factorisation>(factorisation);
  const side = sideOf(f, ofRows);
  copyRows(side.spare, f.rank, side.factors, f.width, side.lines, f.rank);
  return side.spare;
}

/** ΘXᵀ at the cells that `start` and `index` list for `rows` rows from `firstRow` on. */
export function predictCells(
  out: usize,
  factorisation: usize,
  firstRow: i32,
  rows: i32,
  start: usize,
  index: usize,
): void {
  const f = changetype<Factorisation>(factorisation);
  for (let i = 0; i < rows; i++) {
    const first = get<i32>(start, i);
    const own = at<f32>(f.rows.factors, (firstRow + i) * f.width);
    dotRows(
      at<f32>(out, first),
      own,
      f.columns.factors,
      f.width,
      at<i32>(index, first),
      get<i32>(start, i + 1) - first,
    );
  }
}
