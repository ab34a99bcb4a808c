// What the benchmark's worker, bench/browser.ts, tells the page.
import type { Figure } from "../../model/figure.ts";
import type { Watch } from "../work/serve.ts";

export interface SpeedReport {
  share: number;
  /** One for each kernel and size that has been timed. */
  rows: {
    kernel: string;
    shape: string;
    wasmSeconds: number;
    jsSeconds: number;
    ratio: number;
    ratioError: number;
  }[];
  /** The geometric mean of the ratios at the papers' size. */
  mean: number;
  figure: Figure;
}

export interface BenchmarkTasks {
  /** Tells the report so far after each kernel. */
  measure: (options: { allSizes: boolean }, watch: Watch<SpeedReport>) => Promise<SpeedReport>;
}
