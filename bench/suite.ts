// Times the kernels against their rivals. It runs in Node and in the playground.
import type { Figure } from "../src/model/figure.ts";
import type { KernelCase, Size } from "./case.ts";
import { type Timing, time } from "./timing.ts";

/** Each area has a file cases/<area>-kernels.ts. */
const AREAS = ["random", "radio", "cran", "matrix"];

export async function kernelCases(): Promise<KernelCase[]> {
  const files: { kernels: KernelCase[] }[] = await Promise.all(
    AREAS.map((area) => import(`./cases/${area}-kernels.ts`)),
  );
  return files.flatMap(({ kernels }) => kernels);
}

export interface Comparison {
  rival: string;
  seconds: number;
  /** The rival's time over ours, with half its 95% interval where both sides have one. */
  ratio: number;
  ratioError: number | null;
  target?: number;
}

export interface KernelResult {
  kernel: string;
  size: Size;
  shape: string;
  seconds: number;
  comparisons: Comparison[];
}

export const GEOMETRIC_MEAN_TARGET = 5;

/** Every kernel must be 1.5x its twin at the papers' size, and never slower where the twin takes over 2 µs. */
function generalTarget(size: Size, twin: Timing): number | undefined {
  if (size === "paper") return 1.5;
  return twin.seconds > 2e-6 ? 1 : undefined;
}

/** Throws if a rival's answer is not ours. */
export async function measureKernel(
  kernelCase: KernelCase,
  budgetS = 0.5,
  { tfjs = true } = {},
): Promise<KernelResult> {
  const { kernel, size, shape, targets } = kernelCase;
  const contest = await kernelCase.setUp();
  const rivals = new Map([["js", () => contest.js()]]);
  if (tfjs && contest.loadTfjs) rivals.set("tfjs", await contest.loadTfjs());
  const answer = contest.wasm();
  for (const [rival, work] of rivals) {
    if (!contest.agree(answer, work())) throw new Error(`${kernel} ${shape}: ${rival} gives another answer`);
  }

  const ours = time(() => contest.wasm(), budgetS);
  const comparisons = [...rivals].map(([rival, work]) => {
    const theirs = time(work, budgetS);
    const ratio = theirs.seconds / ours.seconds;
    const target =
      targets?.[rival as "js" | "tfjs"] ?? (rival === "js" ? generalTarget(size, theirs) : undefined);
    return {
      rival,
      seconds: theirs.seconds,
      ratio,
      ratioError: ratio * Math.hypot(ours.error, theirs.error),
      target,
    };
  });
  return { kernel, size, shape, seconds: ours.seconds, comparisons };
}

/** The geometric mean of the speed-ups over JS at the papers' size; NaN if there is none. */
export function geometricMean(results: KernelResult[]): number {
  const logs = results
    .filter(({ size }) => size === "paper")
    .map(({ comparisons }) => Math.log(comparisons[0].ratio));
  return Math.exp(logs.reduce((sum, value) => sum + value, 0) / logs.length);
}

export function speedFigure(results: KernelResult[]): Figure {
  const categories = [...new Set(results.map(({ kernel }) => kernel))].toReversed();
  const layers = [...new Set(results.map(({ size }) => size))].map((series) => {
    const ofSize = results.filter(({ size }) => size === series);
    const x = ofSize.map(({ comparisons }) => comparisons[0].ratio);
    return { mark: "dots" as const, series, x, y: ofSize.map(({ kernel }) => categories.indexOf(kernel)) };
  });
  return {
    id: "speed",
    title: "WebAssembly against plain JavaScript",
    x: { label: "Speed-up (times), copies and checks included", log: true },
    y: { label: "", categories },
    layers: [{ mark: "line", dashed: true, x: [1, 1], y: [-0.5, categories.length - 0.5] }, ...layers],
  };
}
