// AssemblyScript. The checked build is made from this file: the module, and ways into parts that it does not export.
import { Span, allocate } from "../../assembly/core";
import { buildGraph } from "../../assembly/links/belief/graph";
import { Propagation } from "../../assembly/links/belief/propagation";
import { Frame } from "../../assembly/links/frame";
import { gemm } from "../../assembly/math/gemm";

export * from "../../assembly/index";

/** The odds of each unknown link after propagation from given priors. */
export function probePropagation(
  frame: Frame,
  prior: Span<f32>,
  p: f32,
  strayRate: f32,
  iterations: i32,
): Span<f32> {
  const graph = buildGraph(frame, null, i32.MAX_VALUE)!;
  const propagation = new Propagation(graph, p);
  propagation.setLinkPriors(prior);
  for (let i = 0; i < iterations; i++) propagation.iterate(strayRate);
  const odds = allocate<f32>(graph.links);
  propagation.readLinkOdds(odds);
  return odds;
}

/** `gemm` with ReLU, on an A whose entries lie two apart in rows three times too long. */
// prettier-ignore
export function probeGemm(
  c: Span<f32>, a: Span<f32>, b: Span<f32>, bias: Span<f32>, stride: i32, rows: i32, columns: i32, depth: i32,
): void {
  gemm(c, stride, a, 3 * depth, 2, b, stride, rows, columns, depth, bias, true);
}
