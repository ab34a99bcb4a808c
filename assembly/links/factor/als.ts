// Half a sweep of alternating least squares: every line θ of one side solves (XₖᵀXₖ + λI) θ = Xₖᵀy,
// where Xₖ holds the other side's factors at the line's known entries. Both forms of a matrix come down to
//   (dI + s ZᵀZ) w = b,   with Z the rows of a basis at the line's listed entries, and b = Σ y · basis row.
// Without gaps: the basis is X, the list is the known entries, d = λ, s = 1, and θ = w.
// With gaps: XᵀX + λI = UᵀU is factorised once; the basis is XU⁻¹, the list is the gaps, d = 1, s = −1, and θ = U⁻¹w.
import { Span, allocate, mark, reserve, rewind } from "../../core";
import { LANES, padded } from "../../math/lanes";
import { firstNonFinite } from "../../math/checks";
import { cholesky, solvePositive } from "../../math/cholesky";
import { gemm, upperGram } from "../../math/gemm";
import { addRows, dotRows, scaleInto } from "../../math/rows";
import { transpose } from "../../math/transpose";
import { Factorisation, Side } from "./factorisation";

/** Rows of the basis are gathered this many at a time. */
const BATCH = 128;
/** Products with a triangular matrix go in strips of this many columns, to leave out most of its zeros. */
const STRIP = 48;

function addToDiagonal(matrix: Span<f32>, stride: i32, size: i32, amount: f32): void {
  for (let i = 0; i < size; i++) matrix[i * stride + i] += amount;
}

/** Solves the lines of one side, one after another. */
@unmanaged
class LineSolver {
  private width: i32 = padded(this.rank);
  /** Scratch: the matrix of a system with its right-hand side, rows of the basis, and Zb and the solution for it. */
  private system: Span<f32> = allocate<f32>(this.rank, this.width + LANES);
  private batch: Span<f32> = reserve<f32>(BATCH, this.width);
  private projected: Span<f32> = reserve<f32>(this.width);
  private weights: Span<f32> = reserve<f32>(this.width);

  /** `diagonal` is d. */
  constructor(
    private side: Side,
    private basis: Span<f32>,
    private rank: i32,
    private diagonal: f32,
  ) {}

  /** Writes w for each line. */
  solveAll(out: Span<f32>): bool {
    out.clear(this.side.lines * this.width);
    for (let line = 0; line < this.side.lines; line++)
      if (!this.solve(out.from(line * this.width), line)) return false;
    return true;
  }

  /** Solves for `w`, which starts at zero. */
  private solve(w: Span<f32>, line: i32): bool {
    const known = this.side.known;
    const gaps = this.side.gaps;
    if (known.count(line) == 0) return true;
    const listed = (gaps ? gaps : known).indices(line);
    const count = (gaps ? gaps : known).count(line);
    const y = this.side.valuesOf(line);
    if (!gaps && count < this.rank) return this.solveByEntry(w, listed, count, y);
    addRows(w, this.basis, this.width, known.indices(line), y, known.count(line));
    if (count >= this.rank) return this.solveByRank(w, listed, count);
    dotRows(this.projected, w, this.basis, this.width, listed, count);
    return this.solveByEntry(w, listed, count, this.projected);
  }

  /** The system as it stands, rank x rank. `w` holds b on entry. */
  private solveByRank(w: Span<f32>, index: Span<i32>, count: i32): bool {
    const width = this.width;
    const stride = width + LANES;
    for (let first = 0; first < count; first += BATCH) {
      const size = min(count - first, BATCH);
      for (let k = 0; k < size; k++) {
        scaleInto(this.batch.from(k * width), this.basis.from(index[first + k] * width), width, 1);
      }
      upperGram(this.system, stride, this.batch, width, size, this.rank, first > 0);
    }
    return this.finish(w, stride, this.rank, w);
  }

  /** For fewer entries than the rank, by Woodbury's identity: w += Zᵀ(dI + s ZZᵀ)⁻¹v, where v is Zb with gaps and y without. */
  private solveByEntry(w: Span<f32>, index: Span<i32>, count: i32, v: Span<f32>): bool {
    const stride = padded(count + 1);
    for (let k = 0; k < count; k++) {
      const row = this.basis.from(index[k] * this.width);
      const first = k & -LANES;
      dotRows(
        this.system.from(k * stride + first),
        row,
        this.basis,
        this.width,
        index.from(first),
        count - first,
      );
    }
    if (!this.finish(this.weights, stride, count, v)) return false;
    addRows(w, this.basis, this.width, index, this.weights, count);
    return true;
  }

  /** Solves (dI + sM) x = right, for the upper triangle M in `system`. */
  private finish(x: Span<f32>, stride: i32, size: i32, right: Span<f32>): bool {
    const system = this.system;
    if (this.side.gaps) scaleInto(system, system, size * stride, -1);
    addToDiagonal(system, stride, size, this.diagonal);
    for (let i = 0; i < size; i++) system[i * stride + size] = right[i];
    return solvePositive(x, system, stride, size);
  }
}

function solveWithGaps(f: Factorisation, side: Side, other: Side, ridge: f32): bool {
  const rank = f.rank;
  const width = f.width;
  // [XᵀX + λI | I] becomes [U | U⁻ᵀ].
  const pair = allocate<f32>(rank, 2 * width);
  const lower = pair.from(width);
  upperGram(pair, 2 * width, other.factors, width, other.lines, rank, false);
  addToDiagonal(pair, 2 * width, rank, ridge);
  addToDiagonal(lower, 2 * width, rank, 1);
  if (!cholesky(pair, 2 * width, rank, width + rank)) return false;
  const upper = reserve<f32>(rank, width);
  transpose(upper, width, lower, 2 * width, rank, rank);

  const basis = reserve<f32>(other.lines, width);
  for (let j = 0; j < rank; j += STRIP) {
    const end = min(j + STRIP, rank);
    gemm(basis.from(j), width, other.factors, width, 1, upper.from(j), width, other.lines, end - j, end);
  }
  const w = reserve<f32>(side.lines, width);
  if (!new LineSolver(side, basis, rank, 1).solveAll(w)) return false;
  for (let j = 0; j < rank; j += STRIP) {
    const corner = lower.from(j * 2 * width + j);
    const columns = min(STRIP, rank - j);
    gemm(side.factors.from(j), width, w.from(j), width, 1, corner, 2 * width, side.lines, columns, rank - j);
  }
  return true;
}

/** Sets one side's factors to the best for the other's. Returns false if single precision cannot solve for them. */
export function solveFactors(f: Factorisation, ofRows: bool, ridge: f32): bool {
  const side = f.side(ofRows);
  const other = f.side(!ofRows);
  const scratch = mark();
  const solved = side.gaps
    ? solveWithGaps(f, side, other, ridge)
    : new LineSolver(side, other.factors, f.rank, ridge).solveAll(side.factors);
  rewind(scratch);
  return solved && firstNonFinite(side.factors, side.lines * f.width) < 0;
}
