// A factorisation inside the module. The public kernels, the link classifiers and table completion all drive this.
import type { Engine } from "../wasm/engine.ts";
import type { Handle, Span } from "../wasm/module.ts";
import { purposeOf } from "./random.ts";

/** Positions in a matrix, by row: those of row i are entries `start[i]` to `start[i + 1] - 1`. */
export interface Positions {
  start: Int32Array;
  column: Int32Array;
}

export interface SparseMatrix {
  rows: number;
  columns: number;
  entries: Positions & { value: Float32Array };
  /** The unknown entries, where every entry in neither list is a known zero. Without them only `entries` are known. */
  gaps?: Positions;
}

export interface Descent {
  regularisation: number;
  step: number;
  iterations: number;
  /** Descent stops once the squared error is below this share of the known entries' sum of squares (eq. 12). */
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

function uploadPositions(engine: Engine, { start, column }: Positions): Handle<"Positions"> {
  return engine.create("Positions", { lines: start.length - 1, start, index: column });
}

/** It lives in the engine's arena, until the caller's scope ends. */
export class Factorisation {
  constructor(
    readonly engine: Engine,
    readonly handle: Handle<"Factorisation">,
    readonly size: Record<Side, number>,
    readonly rank: number,
  ) {}

  static of(engine: Engine, matrix: SparseMatrix, rank: number): Factorisation {
    const { columns, entries, gaps } = matrix;
    const [known, values] = [uploadPositions(engine, entries), engine.upload(entries.value)];
    const handle = engine.wasm.sparseFactorisation(
      known,
      values,
      gaps ? uploadPositions(engine, gaps) : 0,
      columns,
      rank,
    );
    return new Factorisation(engine, handle, matrix, rank);
  }

  /** Draws the row factors, and then the column factors, from N(0, 0.1²). */
  randomise(seed: number): void {
    const { engine, size, rank } = this;
    engine.scoped(() => {
      const stream = engine.wasm.createStream();
      engine.wasm.seedStream(stream, seed, 0, START_PURPOSE);
      const normals = engine.reserve(Float32Array, Math.max(size.rows, size.columns) * rank);
      for (const side of ["rows", "columns"] as const) {
        engine.wasm.fillNormal(normals, size[side] * rank, stream, 1);
        engine.wasm.writeFactors(this.handle, side === "rows", normals, START_DEVIATION);
      }
    });
  }

  /** A copy of one side's factors, [line][rank]. */
  read(side: Side, out: Float32Array = new Float32Array(this.size[side] * this.rank)): Float32Array {
    const { engine } = this;
    engine.scoped(() => {
      const span = engine.reserve(Float32Array, out.length);
      engine.wasm.readFactors(span, this.handle, side === "rows");
      engine.download(span, out);
    });
    return out;
  }

  write(side: Side, factors: Float32Array): void {
    this.engine.wasm.writeFactors(this.handle, side === "rows", this.engine.upload(factors), 1);
  }

  /** Sets one side's factors to the best for the other's, by one ridge solve a line. */
  solve(side: Side, regularisation: number): void {
    if (this.engine.wasm.solveFactors(this.handle, side === "rows", regularisation)) return;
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
    const { engine } = this;
    const descent = engine.wasm.createDescent(this.handle);
    const energy = engine.get("Descent", descent, "energy");
    let size = engine.wasm.takeDescent(descent, 0, 0);
    let lowest = Number.MAX_VALUE;
    for (let done = 0; ; yield ++done) {
      const misfit = engine.wasm.findDescent(descent);
      // A stable step never raises the objective. The margin is for rounding.
      const objective = misfit + regularisation * size;
      if (!(objective - 1e-4 * energy <= 1.01 * lowest + 1e-6 * size && Number.isFinite(objective))) {
        throw new FitError("step", step, `must be smaller: gradient descent diverged after ${done} steps`);
      }
      lowest = Math.min(lowest, objective);
      if (done === iterations || misfit < tolerance * energy) return;
      size = engine.wasm.takeDescent(descent, step, regularisation);
    }
  }

  /** The low-rank estimates at some positions, whose first row is `firstRow` of the matrix. */
  predict(positions: Positions, firstRow = 0): Float32Array {
    return this.valuesAt(positions, (out, wanted) =>
      this.engine.wasm.predictEntries(out, this.handle, wanted, firstRow),
    );
  }

  /** Runs a kernel that writes one value for each of `positions`. */
  valuesAt(
    positions: Positions,
    kernel: (out: Span<Float32Array>, wanted: Handle<"Positions">) => void,
  ): Float32Array {
    const { engine } = this;
    return engine.scoped(() => {
      const out = engine.reserve(Float32Array, positions.column.length);
      kernel(out, uploadPositions(engine, positions));
      return engine.copy(Float32Array, out, positions.column.length);
    });
  }
}
