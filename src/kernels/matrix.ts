import { call, finite, output, sharedEngine } from "../wasm/call.ts";
import {
  MOST_ENTRIES,
  MOST_RANK,
  checkArray,
  checkFinite,
  checkFlag,
  checkWhole,
  keysCheck,
  outputArray,
} from "./arguments.ts";
import { Factorisation } from "./factorisation.ts";

function checkEntries(name: string, count: number): number {
  checkWhole(name, count, 0, MOST_ENTRIES);
  return count;
}

export interface ProductShape {
  rows: number;
  columns: number;
  /** The length of each sum: A's columns and B's rows. */
  depth: number;
  /** `a` holds Aᵀ, [depth][rows]. */
  transposeA?: boolean;
  /** `b` holds Bᵀ, [columns][depth]. */
  transposeB?: boolean;
}

const checkShape = keysCheck<ProductShape>("shape", {
  rows: true,
  columns: true,
  depth: true,
  transposeA: true,
  transposeB: true,
});

/**
 * The matrix product C = AB, for `a`: [rows][depth] and `b`: [depth][columns]. The result is [rows][columns].
 *
 * Each sum runs in order in single precision, so its error is at most depth · 2⁻²⁴ · Σ|aᵢₖbₖⱼ|,
 * and the bits are the same on every machine. A sum beyond 3.4e38 overflows, as in any float32 product.
 *
 * @example
 * gemm(Float32Array.of(1, 2, 3, 4), Float32Array.of(5, 6), { rows: 2, columns: 1, depth: 2 }); // [17, 39]
 */
export function gemm(
  a: Float32Array,
  b: Float32Array,
  shape: ProductShape,
  out?: Float32Array,
): Float32Array {
  checkShape(shape);
  const { rows, columns, depth, transposeA = false, transposeB = false } = shape;
  checkWhole("rows", rows);
  checkWhole("columns", columns);
  checkWhole("depth", depth);
  checkFlag("transposeA", transposeA);
  checkFlag("transposeB", transposeB);
  checkArray("a", a, Float32Array, checkEntries("rows x depth", rows * depth));
  checkArray("b", b, Float32Array, checkEntries("depth x columns", depth * columns));
  const c = outputArray(out, Float32Array, checkEntries("rows x columns", rows * columns));
  call(
    "matrixProduct",
    output(c),
    finite(a, "a"),
    finite(b, "b"),
    rows,
    columns,
    depth,
    transposeA,
    transposeB,
  );
  return c;
}

/** A matrix of which only some entries are known. */
export interface MaskedMatrix {
  rows: number;
  columns: number;
  /** [rows][columns]. An entry that is not known may hold anything, NaN included. */
  values: Float32Array;
  /** [rows][columns]: 0 where an entry is not known. */
  known: Uint8Array;
}

/** Y ≈ ΘXᵀ. To multiply them out, use `gemm` with `depth: rank` and `transposeB: true`. */
export interface Factors {
  /** Θ: [rows][rank]. */
  rowFactors: Float32Array;
  /** X: [columns][rank]. */
  columnFactors: Float32Array;
}

export interface FactorOptions {
  rank: number;
  /** λ. Patterns whose singular value is below it are dropped. */
  regularisation: number;
  /** Picks the starting factors, which are N(0, 0.1²). Default 1. */
  seed?: number;
}

const checkMatrix = keysCheck<MaskedMatrix>("matrix", {
  rows: true,
  columns: true,
  values: true,
  known: true,
});
const checkFactors = keysCheck<Factors>("out", { rowFactors: true, columnFactors: true });
const FACTOR_KEYS = { rank: true, regularisation: true, seed: true } as const;
const checkAls = keysCheck<AlsOptions>("options", { ...FACTOR_KEYS, sweeps: true });
const checkGradient = keysCheck<GradientOptions>("options", {
  ...FACTOR_KEYS,
  step: true,
  iterations: true,
  tolerance: true,
});

function factorise(
  matrix: MaskedMatrix,
  { rank, regularisation, seed = 1 }: FactorOptions,
  out: Factors | undefined,
  fit: (factorisation: Factorisation) => void,
): Factors {
  checkMatrix(matrix);
  if (out !== undefined) checkFactors(out);
  const { rows, columns, values, known } = matrix;
  checkWhole("rows", rows);
  checkWhole("columns", columns);
  checkWhole("rank", rank, 1, MOST_RANK);
  checkFinite("regularisation", regularisation, 0, 1e30);
  checkWhole("seed", seed, 0, Number.MAX_SAFE_INTEGER);
  checkArray("values", values, Float32Array, checkEntries("rows x columns", rows * columns));
  checkArray("known", known, Uint8Array, values.length);
  checkEntries("(rows + columns) x rank", (rows + columns) * rank);
  const rowFactors = outputArray(out?.rowFactors, Float32Array, rows * rank);
  const columnFactors = outputArray(out?.columnFactors, Float32Array, columns * rank);

  const engine = sharedEngine();
  return engine.scoped(() => {
    const handle = engine.wasm.maskedFactorisation(
      rows,
      columns,
      rank,
      engine.upload(values),
      engine.upload(known),
    );
    if (handle === 0) {
      const i = values.findIndex((value, entry) => known[entry] !== 0 && !Number.isFinite(value));
      throw new RangeError(`values[${i}] is ${values[i]}, but must be finite where known`);
    }
    const factorisation = new Factorisation(engine, handle, matrix, rank);
    factorisation.randomise(seed);
    fit(factorisation);
    factorisation.read("rows", rowFactors);
    factorisation.read("columns", columnFactors);
    return { rowFactors, columnFactors };
  });
}

export interface AlsOptions extends FactorOptions {
  /** Default 10. */
  sweeps?: number;
}

/**
 * Minimises Σ (Yᵢⱼ − θᵢ·xⱼ)² + λ(|Θ|² + |X|²), the sum over known entries, by alternating least squares.
 * A sweep solves exactly for X and then for Θ. A row or column with nothing known gets zeros.
 * The minimum found is local: with a low rank, a small λ and few known entries, it can depend on `seed`.
 *
 * The solves are in single precision, with a relative error of about 1e-7 · σ/λ for Y's largest singular value σ.
 * So centre the values first. Where λ is too small to solve at all, it throws a `RangeError`.
 *
 * @example
 * const values = Float32Array.of(1, 2, 3, 2, 4, NaN, 3, 6, 9);
 * const matrix = { rows: 3, columns: 3, values, known: Uint8Array.from(values, (y) => Number(!isNaN(y))) };
 * const { rowFactors, columnFactors } = factoriseAls(matrix, { rank: 1, regularisation: 0.1, sweeps: 100 });
 * rowFactors[1] * columnFactors[2]; // about 6
 */
export function factoriseAls(matrix: MaskedMatrix, options: AlsOptions, out?: Factors): Factors {
  checkAls(options);
  const { regularisation, sweeps = 10 } = options;
  checkWhole("sweeps", sweeps);
  return factorise(matrix, options, out, (factorisation) => {
    for (let sweep = 0; sweep < sweeps; sweep++) factorisation.sweep(regularisation);
  });
}

export interface GradientOptions extends FactorOptions {
  /** η. Descent is stable below about 1/σ, for Y's largest singular value σ. */
  step: number;
  /** The most steps. Default 1000. */
  iterations?: number;
  /** Stops once the squared error is below this share of ΣYᵢⱼ². Shares under 1e-6 are lost in rounding. Default 0. */
  tolerance?: number;
}

/**
 * Minimises the objective of `factoriseAls` by gradient descent: Θ += η(RX − λΘ) and X += η(RᵀΘ − λX) together,
 * where R = Y − ΘXᵀ on the known entries. It works in single precision, and throws a `RangeError` if it diverges.
 *
 * @example
 * factoriseGradient(matrix, { rank: 1, regularisation: 0.1, step: 0.02 });
 */
export function factoriseGradient(matrix: MaskedMatrix, options: GradientOptions, out?: Factors): Factors {
  checkGradient(options);
  const { regularisation, step, iterations = 1000, tolerance = 0 } = options;
  checkFinite("step", step, 0, 1e30);
  checkWhole("iterations", iterations);
  checkFinite("tolerance", tolerance, 0, 1);
  return factorise(matrix, options, out, (factorisation) => {
    const steps = factorisation.descend({ regularisation, step, iterations, tolerance });
    while (!steps.next().done);
  });
}
