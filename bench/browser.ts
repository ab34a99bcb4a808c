// The worker behind the playground's Benchmark view. The build bundles it beside the page.
import type { BenchmarkTasks, SpeedReport } from "../src/web/benchmark/report.ts";
import { fetchEngine } from "../src/web/work/binary.ts";
import { serveTasks } from "../src/web/work/serve.ts";
import { type KernelResult, geometricMean, kernelCases, measureKernel, speedFigure } from "./suite.ts";

const BUDGET_S = 0.25;

function reportOf(results: KernelResult[], total: number): SpeedReport {
  const rows = results.map(({ kernel, shape, seconds, comparisons: [js] }) => ({
    kernel,
    shape,
    wasmSeconds: seconds,
    jsSeconds: js.seconds,
    ratio: js.ratio,
    ratioError: js.ratioError!,
  }));
  return { share: results.length / total, rows, mean: geometricMean(results), figure: speedFigure(results) };
}

const measure: BenchmarkTasks["measure"] = async ({ allSizes }, { signal, tell }) => {
  const cases = (await kernelCases()).filter(({ size }) => allSizes || size === "paper");
  const results: KernelResult[] = [];
  for (const kernelCase of cases) {
    results.push(await measureKernel(kernelCase, BUDGET_S, { tfjs: false }));
    tell(reportOf(results, cases.length));
    // Lets a cancellation in.
    await new Promise((resolve) => setTimeout(resolve));
    signal.throwIfAborted();
  }
  return reportOf(results, cases.length);
};

await fetchEngine();
serveTasks({ measure });
