// Half a sweep of alternating least squares: every line θ of one side solves (XₖᵀXₖ + λI) θ = Xₖᵀy,
// where Xₖ holds the other side's factors at the line's known cells. Both forms of a matrix come down to
//   (dI + s ZᵀZ) w = b,   with Z the rows of a basis at the line's listed cells, and b = Σ y · basis row.
// Without gaps: the basis is X, the list is the known cells, d = λ, s = 1, and θ = w.
// With gaps: XᵀX + λI = UᵀU is factorised once; the basis is XU⁻¹, the list is the gaps, d = 1, s = −1, and θ = U⁻¹w.
import { Span } from "../../core";
import { firstNonFinite } from "../../math/checks";
import { cholesky, solvePositive } from "../../math/cholesky";
import { gemm, upperGram } from "../../math/gemm";
import { LANES, at, get, padded, set } from "../../math/lanes";
import { addRows, dotRows, scaleInto } from "../../math/rows";
import { transpose } from "../../math/transpose";
import { allocate, create, mark, reserve, rewind } from "../../core/addresses";
import { Factorisation, Side } from "./factorisation";

/** Rows of the basis are gathered this many at a time. */
const BATCH = 128;
/** Products with a triangular matrix go in strips of this many columns, to leave out most of its zeros. */
const STRIP = 48;

function addToDiagonal(matrix: usize, stride: i32, size: i32, amount: f32): void {
  for (let i = 0; i < size; i++) set<f32>(matrix, i * stride + i, get<f32>(matrix, i * stride + i) + amount);
}


@unmanaged
class LineSolver {
  basis: usize;
  rank: i32;
  width: i32;
  hasGaps: bool;
  diagonal: f32;
  /** Scratch: f32[rank][width + 4], f32[BATCH][width] and f32[width]. */
  system: usize;
  batch: usize;
  vector: usize;

  /** Solves for `w`, which starts at zero. */
  solve(w: usize, side: Side, line: i32): bool {
    const entries = side.entries;
    if (entries.count(line) == 0) return true;
    const listed = this.hasGaps ? side.gaps : entries;
    const count = listed.count(line);
    if (this.hasGaps || count >= this.rank) {
      addRows(w, this.basis, this.width, entries.indices(line), entries.values(line), entries.count(line));
    }
    if (count >= this.rank) return this.solveByRank(w, listed.indices(line), count);
    if (!this.hasGaps) return this.solveByCell(w, listed.indices(line), count, entries.values(line));
    dotRows(this.vector, w, this.basis, this.width, listed.indices(line), count);
    return this.solveByCell(w, listed.indices(line), count, this.vector);
  }

  /** The system as it stands, rank x rank. `w` holds b on entry. */
  solveByRank(w: usize, index: usize, count: i32): bool {
    const width = this.width;
    const stride = width + LANES;
    for (let first = 0; first < count; first += BATCH) {
      const size = min(count - first, BATCH);
      for (let k = 0; k < size; k++) {
        scaleInto(
          at<f32>(this.batch, k * width),
          at<f32>(this.basis, get<i32>(index, first + k) * width),
          width,
          1,
        );
      }
      upperGram(this.system, stride, this.batch, width, size, this.rank, first > 0);
    }
    return this.finish(w, stride, this.rank, w);
  }

  /** For fewer cells than the rank, by Woodbury's identity: w += Zᵀ(dI + s ZZᵀ)⁻¹v, where v is Zb with gaps and y without. */
  solveByCell(w: usize, index: usize, count: i32, v: usize): bool {
    const stride = padded(count + 1);
    for (let k = 0; k < count; k++) {
      const row = at<f32>(this.basis, get<i32>(index, k) * this.width);
      const first = k & -LANES;
      dotRows(
        at<f32>(this.system, k * stride + first),
        row,
        this.basis,
        this.width,
        at<i32>(index, first),
        count - first,
      );
    }
    if (!this.finish(this.vector, stride, count, v)) return false;
    addRows(w, this.basis, this.width, index, this.vector, count);
    return true;
  }

  /** Solves (dI + sM) x = right, for the upper triangle M in `system`. */
  finish(x: usize, stride: i32, size: i32, right: usize): bool {
    const system = this.system;
    if (this.hasGaps) scaleInto(system, system, size * stride, -1);
    addToDiagonal(system, stride, size, this.diagonal);
    for (let i = 0; i < size; i++) set<f32>(system, i * stride + size, get<f32>(right, i));
    return solvePositive(x, system, stride, size);
  }
}

function solveLines(out: usize, f: Factorisation, side: Side, basis: usize, diagonal: f32): bool {
  const solver = create<LineSolver>();
  solver.basis = basis;
  solver.rank = f.rank;
  solver.width = f.width;
  solver.hasGaps = f.hasGaps;
  solver.diagonal = diagonal;
  solver.system = allocate(4.0 * f.rank * (f.width + LANES));
  solver.batch = reserve(4.0 * BATCH * f.width);
  solver.vector = reserve(4.0 * f.width);
  memory.fill(out, 0, at<f32>(0, side.lines * f.width));
  for (let line = 0; line < side.lines; line++) {
    if (!solver.solve(at<f32>(out, line * f.width), side, line)) return false;
  }
  return true;
}

function solveWithGaps(f: Factorisation, side: Side, other: Side, ridge: f32): bool {
  const rank = f.rank;
  const width = f.width;
  // [XᵀX + λI | I] becomes [U | U⁻ᵀ].
  const pair = allocate(8.0 * rank * width);
  const lower = at<f32>(pair, width);
  upperGram(pair, 2 * width, other.factors, width, other.lines, rank, false);
  addToDiagonal(pair, 2 * width, rank, ridge);
  addToDiagonal(lower, 2 * width, rank, 1);
  if (!cholesky(pair, 2 * width, rank, width + rank)) return false;
  const upper = reserve(4.0 * rank * width);
  transpose(upper, width, lower, 2 * width, rank, rank);

  for (let j = 0; j < rank; j += STRIP) {
    const end = min(j + STRIP, rank);
    gemm(
      at<f32>(other.spare, j),
      width,
      other.factors,
      width,
      1,
      at<f32>(upper, j),
      width,
      other.lines,
      end - j,
      end,
      0,
      0,
      false,
    );
  }
  if (!solveLines(side.spare, f, side, other.spare, 1)) return false;
  for (let j = 0; j < rank; j += STRIP) {
    const corner = at<f32>(lower, j * 2 * width + j);
    gemm(
      at<f32>(side.factors, j),
      width,
      at<f32>(side.spare, j),
      width,
      1,
      corner,
      2 * width,
      side.lines,
      min(STRIP, rank - j),
      rank - j,
      0,
      0,
      false,
    );
  }
  return true;
}

/** Sets one side's factors to the best for the other's. Returns false if single precision cannot solve for them. */
export function solveFactors(factorisation: usize, ofRows: bool, ridge: f32): bool {
  const f = changetype<Factorisation>(factorisation);
  const side = ofRows ? f.rows : f.columns;
  const other = ofRows ? f.columns : f.rows;
  const scratch = mark();
  const solved = f.hasGaps
    ? solveWithGaps(f, side, other, ridge)
    : solveLines(side.factors, f, side, other.factors, ridge);
  rewind(scratch);
  return solved && firstNonFinite(changetype<Span<f32>>(side.factors), side.lines * f.width) < 0;
}
