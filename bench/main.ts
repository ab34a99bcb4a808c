// `npm run bench -- [filter...]`: times what matches a filter, prints it, and writes JSON and a chart to build/bench.
import { mkdirSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { cpus } from "node:os";
import { parseArgs } from "node:util";
import { parseHTML } from "linkedom";
import { figureFile } from "../src/report/draw.ts";
import type { FeatureCase } from "./case.ts";
import { endToEndCases } from "./cases/end-to-end.ts";
import { type EndToEndResult, measureEndToEnd } from "./end-to-end.ts";
import { type FeatureResult, measureFeature } from "./features.ts";
import {
  type Comparison,
  GEOMETRIC_MEAN_TARGET,
  type KernelResult,
  geometricMean,
  kernelCases,
  measureKernel,
  speedFigure,
} from "./suite.ts";

const { values, positionals: filters } = parseArgs({
  allowPositionals: true,
  options: { seconds: { type: "string", default: "0.5" } },
});
const budgetS = Number(values.seconds);
const wanted = (name: string): boolean =>
  filters.length === 0 || filters.some((filter) => name.toLowerCase().includes(filter.toLowerCase()));

function duration(seconds: number): string {
  const [scale, unit] = (
    [
      [1, "s"],
      [1e3, "ms"],
      [1e6, "µs"],
    ] as const
  ).find(([factor]) => seconds * factor >= 1) ?? [1e9, "ns"];
  return `${Number((seconds * scale).toPrecision(3))} ${unit}`;
}

function verdict(value: number, target: number | undefined): string {
  return target === undefined
    ? ""
    : ` (target ${Number(target.toPrecision(3))}x: ${value >= target ? "met" : "MISSED"})`;
}

function print(name: string, seconds: number, comparisons: Comparison[]): void {
  const ratios = comparisons.map(({ rival, ratio, ratioError, target }) => {
    const error = ratioError === null ? "" : ` ± ${ratioError.toFixed(2)}`;
    return `${ratio.toFixed(2)}${error}x ${rival}${verdict(ratio, target)}`;
  });
  console.log(`${name.padEnd(58)} ${duration(seconds).padStart(9)}  ${ratios.join(", ")}`);
}

const machine = `${cpus()[0].model}, Node ${process.version}`;
console.log(machine);

rmSync("build/bench", { recursive: true, force: true });
const kernels: KernelResult[] = [];
for (const kernelCase of await kernelCases()) {
  const name = `kernel ${kernelCase.kernel} ${kernelCase.size} ${kernelCase.shape}`;
  if (!wanted(name)) continue;
  const result = await measureKernel(kernelCase, budgetS);
  print(name, result.seconds, result.comparisons);
  kernels.push(result);
}
const mean = geometricMean(kernels);
if (mean)
  console.log(
    `geometric mean over JS at paper size: ${mean.toFixed(1)}x${verdict(mean, GEOMETRIC_MEAN_TARGET)}`,
  );

const features: FeatureResult[] = [];
for (const file of readdirSync(new URL("cases", import.meta.url)).filter((name) =>
  name.endsWith("-features.ts"),
)) {
  const module: { features: FeatureCase[] } = await import(`./cases/${file}`);
  for (const feature of module.features.filter(({ name }) => wanted(`feature ${name}`))) {
    const result = await measureFeature(feature, 4 * budgetS);
    print(`feature ${result.name}, per ${result.unit}`, result.seconds, result.comparisons);
    for (const reason of result.skipped) console.log(`  skipped ${reason}`);
    features.push(result);
  }
}

const endToEnd: EndToEndResult[] = [];
for (const job of endToEndCases.filter(({ name }) => wanted(`end-to-end ${name}`))) {
  const result = measureEndToEnd(job);
  const ways = result.ways.map(
    ({ way, seconds, peakMb }) => `${way} ${duration(seconds)}, ${Math.round(peakMb)} MB`,
  );
  console.log(`${`end-to-end ${job.name}`.padEnd(58)} ${ways.join("; ")}${result.verdict}`);
  endToEnd.push(result);
}

if (kernels.length + features.length + endToEnd.length === 0)
  throw new Error(`no benchmark matches ${filters.join(" or ")}`);
mkdirSync("build/bench", { recursive: true });

writeFileSync("build/bench/results.json", JSON.stringify({ machine, kernels, features, endToEnd }, null, 2));
if (kernels.length > 0)
  writeFileSync(
    "build/bench/speed.svg",
    figureFile(speedFigure(kernels), parseHTML("<html></html>").document),
  );
console.log("Written to build/bench.");
