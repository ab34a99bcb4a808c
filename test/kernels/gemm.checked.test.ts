import { test } from "uvu";
import * as assert from "uvu/assert";
import { createRandom } from "../../src/kernels/index.ts";
import { Engine } from "../../src/wasm/engine.ts";

test("the module's gemm takes any strides, starts from a bias, and applies ReLU last", () => {
  const [engine, random] = [new Engine(), createRandom({ seed: 1 })];
  for (const [rows, columns, depth] of [
    [1, 44, 5],
    [6, 3, 9],
    [19, 13, 300],
    [3, 12, 0],
  ]) {
    const stride = 4 * Math.ceil(columns / 4) + 4;
    const [c, a, b, bias] = [rows * stride, 3 * rows * depth, depth * stride, columns].map((count) =>
      random.normals(count),
    );
    const spans = [c, a, b, bias].map((array) => engine.upload(array));
    engine.wasm.probeGemm(...spans, stride, rows, columns, depth);
    engine.view(Float32Array, spans[0], c.length).forEach((value, entry) => {
      const [i, j] = [Math.floor(entry / stride), entry % stride];
      if (j >= stride - 4) assert.is(value, c[entry]);
      if (j >= columns) return;
      let sum = bias[j];
      for (let k = 0; k < depth; k++)
        sum = Math.fround(sum + Math.fround(a[3 * depth * i + 2 * k] * b[k * stride + j]));
      assert.is(value, Math.max(sum, 0));
    });
  }
});

test.run();
