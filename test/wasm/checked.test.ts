// Runs on the checked build alone.
import { test } from "uvu";
import * as assert from "uvu/assert";
import { Engine } from "../../src/wasm/engine.ts";

test("a vector may start anywhere up to the end of its block, and no further", () => {
  const engine = new Engine();
  for (let length = 0; length <= 9; length++) {
    const [out, x] = [engine.allocate(Float32Array, length), engine.allocate(Float32Array, 64)];
    const most = 4 * Math.floor(length / 4) + 4;
    engine.wasm.fillExp2(out, x, most);
    assert.throws(() => engine.wasm.fillExp2(out, x, most + 1), /outside a span/);
    assert.throws(() => engine.wasm.fillExp2(x, out, most + 1), /outside a span/);
  }
});

function decode(engine, { served = 2, preamble = [0, 1], edgesDeg = [0, 180] }) {
  const floats = () => engine.allocate(Float32Array, 2);
  // prettier-ignore
  return engine.wasm.decodeDevices(
    engine.allocate(Uint8Array, served), floats(), floats(), engine.upload(Int32Array.from(preamble)), 2,
    engine.upload(Float64Array.from(edgesDeg)), 2, 0.25, 64, 2, -110, 0, false, false,
  );
}

test("an index one past the end, far past it or below zero is refused", () => {
  assert.is(decode(new Engine(), {}), -1);
  assert.throws(() => decode(new Engine(), { served: 1 }), /index 1 is outside a span of 1/);
  for (const bad of [40, -1])
    assert.throws(() => decode(new Engine(), { preamble: [0, bad] }), /outside a span/);
});

test("a freed span is refused", () => {
  const engine = new Engine();
  engine.allocate(Float32Array, 100);
  const freed = engine.scoped(() => engine.allocate(Float32Array, 4));
  assert.throws(() => engine.wasm.firstNonFinite(freed, 4), /outside a span of 0/);
});

test("an overrun that passes no span is found when its block is freed", () => {
  const engine = new Engine();
  const fill = (length) =>
    engine.scoped(() => engine.overwrite(engine.allocate(Int32Array, 4), new Int32Array(length)));
  fill(8);
  assert.throws(() => fill(9), /wrote past the end of a block/);
});

test("a broken precondition names its place", () => {
  assert.throws(
    () => decode(new Engine(), { edgesDeg: [180, 0] }),
    /edges must rise.*assembly\/radio\/layout\.ts:\d+/,
  );
});

test.run();
