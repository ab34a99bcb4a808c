// Y ≈ ΘXᵀ on the known entries of Y, with a ridge penalty on both factors (eq. 11).
// A matrix comes in one of two forms, so that the work follows the shorter list:
//   with gaps:     `gaps` lists the unknown entries, and every entry in neither list is a known zero;
//   without gaps:  `known` lists all the known entries.
import { Span, allocate, gather, reserve } from "../../core";
import { LANES, padded, within4 } from "../../math/lanes";
import { firstNonFinite } from "../../math/checks";
import { copyRows, dotRows } from "../../math/rows";
import { Positions, positionsOf } from "./positions";

/** The rows or the columns of the matrix. Every update treats the two alike. */
@unmanaged
export class Side {
  lines: i32 = this.known.lines;
  gaps: Positions | null;
  /** [lines][width]. The padding is zero. */
  factors: Span<f32>;

  /** `values` has Y at each of `known`. */
  constructor(
    public known: Positions,
    public values: Span<f32>,
    width: i32,
  ) {
    this.factors = allocate<f32>(known.lines, width);
  }

  /** Y at the known entries of a line. */
  @inline valuesOf(line: i32): Span<f32> {
    return this.values.from(this.known.start[line]);
  }
}

/** The factors start at zero. */
@unmanaged
export class Factorisation {
  /** `rank` in whole vectors. */
  width: i32 = padded(this.rank);
  rows: Side;
  columns: Side;
  /** For each gap of `columns`, its place among those of `rows`. Null in the form without gaps. */
  gapOrder: Span<i32> | null;

  constructor(
    known: Positions,
    values: Span<f32>,
    gaps: Positions | null,
    columns: i32,
    public rank: i32,
  ) {
    const byColumn = known.groupByColumn(columns);
    const columnValues = gather(values, byColumn.item, known.total());
    this.rows = new Side(known, values, padded(rank));
    this.columns = new Side(known.transposed(byColumn, columns), columnValues, padded(rank));
    if (gaps) {
      const gapsByColumn = gaps.groupByColumn(columns);
      this.rows.gaps = gaps;
      this.columns.gaps = gaps.transposed(gapsByColumn, columns);
      this.gapOrder = gapsByColumn.item;
    }
  }

  /** Θ's side, or X's. */
  @inline side(ofRows: bool): Side {
    return ofRows ? this.rows : this.columns;
  }
}

/** From positions by row. */
export function sparseFactorisation(
  known: Positions,
  values: Span<f32>,
  gaps: Positions | null,
  columns: i32,
  rank: i32,
): Factorisation {
  return new Factorisation(known, values, gaps, columns, rank);
}

/** From `matrix` and `isKnown`, both [rows][columns]. Returns null if a known value is not finite. */
export function maskedFactorisation(
  rows: i32,
  columns: i32,
  rank: i32,
  matrix: Span<f32>,
  isKnown: Span<u8>,
): Factorisation | null {
  const size = rows * columns;
  let count = 0;
  for (let i = 0; i < size; i++) count += <i32>(isKnown[i] != 0);
  const known = positionsOf(isKnown, rows, columns, true, count);
  const values = reserve<f32>(count);
  for (let i = 0; i < rows; i++) {
    const row = matrix.from(i * columns);
    for (let k = known.start[i], end = known.start[i + 1]; k < end; k++) values[k] = row[known.index[k]];
  }
  if (firstNonFinite(values, count) >= 0) return null;
  // The shared Gram matrices of the form with gaps pay once the lines are longer than the rank.
  const listsGaps = count > size - count && rank < max(rows, columns);
  const gaps = listsGaps ? positionsOf(isKnown, rows, columns, false, size - count) : null;
  return new Factorisation(known, values, gaps, columns, rank);
}

/** Sets one side's factors to `scale` times `source`, [lines][rank]. */
export function writeFactors(f: Factorisation, ofRows: bool, source: Span<f32>, scale: f32): void {
  const side = f.side(ofRows);
  for (let i = 0; i < side.lines; i++) {
    for (let j = 0; j < f.rank; j += LANES) {
      const lanes = v128.and(source.load4(i * f.rank + j), within4(j, f.rank));
      side.factors.store4(i * f.width + j, f32x4.mul(lanes, f32x4.splat(scale)));
    }
  }
}

/** Writes one side's factors to `out`, [lines][rank]. */
export function readFactors(out: Span<f32>, f: Factorisation, ofRows: bool): void {
  copyRows(out, f.rank, f.side(ofRows).factors, f.width, f.side(ofRows).lines, f.rank);
}

/** Writes ΘXᵀ at the `wanted` positions, whose first line is `firstRow`. */
export function predictEntries(out: Span<f32>, f: Factorisation, wanted: Positions, firstRow: i32): void {
  for (let i = 0; i < wanted.lines; i++) {
    const own = f.rows.factors.from((firstRow + i) * f.width);
    dotRows(out.from(wanted.start[i]), own, f.columns.factors, f.width, wanted.indices(i), wanted.count(i));
  }
}
