// A factorisation inside the module. The public kernels, the link classifiers and table completion all drive this.
import type { Engine } from "../wasm/engine.ts";
import { purposeOf } from "./random.ts";

/** Cells by row: those of row i are entries `start[i]` to `start[i + 1] - 1`. */
export interface Cells {
  start: Int32Array;
  column: Int32Array;
}

export interface SparseMatrix {
  rows: number;
  columns: number;
  entries: Cells & { value: Float32Array };
  /** The unknown cells, where every cell in neither list is a known zero. Without them only `entries` are known. */
  gaps?: Cells;
}

export interface Descent {
  regularisation: number;
  step: number;
  iterations: number;
  /** Descent stops once the squared error is below this share of the known cells' sum of squares (eq. 12). */
  tolerance: number;
}

/** The arithmetic failed for these settings. `option` is the one to change. */
export class FitError extends RangeError {
  constructor(
    readonly option: "step" | "regularisation",
    value: number,
    problem: string,
  ) {
    super(`${option} is ${value}, but ${problem}`);
  }
}

export type Side = "rows" | "columns";

const START_PURPOSE = purposeOf("factors");
const START_DEVIATION = 0.1;

/** It lives in the engine's arena, until the caller rewinds that. */
export class Factorisation {
  constructor(
    readonly engine: Engine,
    readonly address: number,
    readonly size: Record<Side, number>,
    readonly rank: number,
  ) {}

  static of(engine: Engine, matrix: SparseMatrix, rank: number): Factorisation {
    const { rows, columns, entries, gaps } = matrix;
    // prettier-ignore
    const address = engine.wasm.sparseFactorisation(
      rows, columns, rank, engine.upload(entries.start), engine.upload(entries.column), engine.upload(entries.value),
      gaps ? engine.upload(gaps.start) : 0, gaps ? engine.upload(gaps.column) : 0,
    );
    return new Factorisation(engine, address, matrix, rank);
  }

  /** Draws the row factors, and then the column factors, from N(0, 0.1²). */
  randomise(seed: number): void {
    const { wasm } = this.engine;
    const scratch = wasm.mark();
    const stream = wasm.createStream();
    wasm.seedStream(stream, seed, 0, START_PURPOSE);
    const normals = this.engine.reserve(
      Float32Array,
      Math.max(this.size.rows, this.size.columns) * this.rank,
    );
    for (const side of ["rows", "columns"] as const) {
      wasm.fillNormal(normals, this.size[side] * this.rank, stream, 1);
      wasm.writeFactors(this.address, side === "rows", normals, START_DEVIATION);
    }
    wasm.rewind(scratch);
  }

  /** A view of one side's factors, [line][rank], to be copied at once. */
  read(side: Side): Float32Array {
    const address = this.engine.wasm.readFactors(this.address, side === "rows");
    return this.engine.view(Float32Array, address, this.size[side] * this.rank);
  }

  write(side: Side, factors: Float32Array): void {
    this.engine.wasm.writeFactors(this.address, side === "rows", this.engine.upload(factors), 1);
  }

  /** Sets one side's factors to the best for the other's, by one ridge solve a line. */
  solve(side: Side, regularisation: number): void {
    if (this.engine.wasm.solveFactors(this.address, side === "rows", regularisation)) return;
    const problem = "must be larger for values of this size to be solved in single precision";
    throw new FitError("regularisation", regularisation, problem);
  }

  /** One sweep of alternating least squares. */
  sweep(regularisation: number): void {
    this.solve("columns", regularisation);
    this.solve("rows", regularisation);
  }

  /** Gradient descent. It yields the count of steps after each one. */
  *descend({ regularisation, step, iterations, tolerance }: Descent): Generator<number> {
    const { address, engine } = this;
    const energy = engine.wasm.knownEnergy(address);
    let size = engine.wasm.takeDescent(address, 0, 0);
    let lowest = Number.MAX_VALUE;
    for (let done = 0; ; yield ++done) {
      const misfit = engine.wasm.findDescent(address, energy);
      // A stable step never raises the objective. The margin is for rounding.
      const objective = misfit + regularisation * size;
      if (!(objective - 1e-4 * energy <= 1.01 * lowest + 1e-6 * size && Number.isFinite(objective))) {
        throw new FitError("step", step, `must be smaller: gradient descent diverged after ${done} steps`);
      }
      lowest = Math.min(lowest, objective);
      if (done === iterations || misfit < tolerance * energy) return;
      size = engine.wasm.takeDescent(address, step, regularisation);
    }
  }

  /** The low-rank estimates of some cells, whose first row is `firstRow` of the matrix. */
  predict(cells: Cells, firstRow = 0): Float32Array {
    return this.atCells(cells, (out, rows, start, column) =>
      this.engine.wasm.predictCells(out, this.address, firstRow, rows, start, column),
    );
  }

  /** Runs a kernel that writes one value for each of `cells`. */
  atCells(
    cells: Cells,
    kernel: (out: number, rows: number, start: number, column: number) => void,
  ): Float32Array {
    const { engine } = this;
    const scratch = engine.wasm.mark();
    const out = engine.wasm.reserve(4 * cells.column.length);
    kernel(out, cells.start.length - 1, engine.upload(cells.start), engine.upload(cells.column));
    engine.wasm.rewind(scratch);
    return engine.view(Float32Array, out, cells.column.length).slice();
  }
}
