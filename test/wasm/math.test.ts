import { spawnSync } from "node:child_process";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { call, finite, indices, output } from "../../src/wasm/call.ts";
import { Engine, withEngine } from "../../src/wasm/engine.ts";
import { atan2, cos, exp, fromDb, log, log10, log2, pow, sin, toDb } from "../../src/wasm/math.ts";
import { assertClose } from "../support/assert.ts";

const spread = (count, low, high) =>
  Float32Array.from({ length: count }, (_, i) => low + ((high - low) * i) / count);

// Each polynomial is good to 1.2e-7; the rest of the tolerance is two roundings in single precision.
const functions = [
  ["fillExp2", spread(9999, -125, 126), (x) => 2 ** x, (y) => y],
  ["fillLog2", spread(9999, -100, 100).map((x) => 2 ** x), Math.log2, (y) => Math.max(1, Math.abs(y))],
  ["fillSinTurns", spread(9999, -7.3, 9.1), (x) => Math.sin(2 * Math.PI * x), () => 1],
];
for (const [name, x, exact, scale] of functions) {
  test(`${String(name)} is right to single precision in every lane`, () => {
    const y = new Float32Array(x.length);
    call(name, output(y), x, x.length);
    x.forEach((value, i) => assertClose(y[i], exact(value), 3.6e-7 * scale(exact(value)), `at ${value}`));
  });
}

test("scalar functions agree with the runtime's to rounding", () => {
  for (const x of spread(200, 1e-3, 60)) {
    for (const [name, ours] of Object.entries({ exp, log, log2, log10, sin, cos })) {
      assertClose(ours(x), Math[name](x), 1e-14 * Math.max(1, Math.abs(Math[name](x))), `${name}(${x})`);
    }
    assertClose(pow(x, -3.76) / x ** -3.76, 1, 1e-13);
    assertClose(atan2(x - 30, 20 - x), Math.atan2(x - 30, 20 - x), 1e-14);
    assertClose(toDb(fromDb(x)), x, 1e-12);
  }
});

test("array checks find the first bad entry at any position", () => {
  for (let count = 1; count <= 9; count++) {
    for (let bad = 0; bad < count; bad++) {
      const values = new Float32Array(count).fill(bad % 2 ? NaN : -Infinity, bad);
      assert.throws(() => call("firstNonFinite", finite(values, "x"), 0), new RegExp(`x\\[${bad}\\]`));
      const slots = new Int32Array(count).fill(bad % 2 ? 5 : -1, bad);
      assert.throws(() => call("firstOutside", indices(slots, 5, "k"), 0, 5), new RegExp(`k\\[${bad}\\]`));
    }
  }
});

test("the arena refuses what it cannot address, and stays usable", () => {
  const engine = new Engine();
  for (const bytes of [2 ** 31, 2 ** 32 + 64, -1, NaN])
    assert.throws(() => engine.wasm.reserve(bytes), /2 GiB/);
  assert.is(engine.wasm.mark(), engine.start);
});

test("an upload is followed by zeros, whatever was there, and survives growth", () => {
  const engine = new Engine();
  for (let count = 0; count <= 9; count++) {
    engine.upload(new Float32Array(64).fill(7));
    engine.wasm.rewind(engine.start);
    const address = engine.upload(new Float32Array(count).fill(1));
    engine.wasm.reserve(count * 2 ** 20);
    assert.equal([...engine.view(Float32Array, address, count + 4)], [...Array(count).fill(1), 0, 0, 0, 0]);
    engine.wasm.rewind(engine.start);
  }
});

test("a scope frees its memory after a return, a throw and a promise, but not before", async () => {
  const engine = new Engine();
  const isEmpty = () => engine.wasm.mark() === engine.start;
  engine.scoped(() => engine.allocate(Int32Array, 5));
  assert.throws(() => engine.scoped(() => [engine.allocate(Int32Array, 5), engine.allocate(Int32Array, -1)]));
  assert.ok(isEmpty());
  const pending = engine.scoped(async () => engine.allocate(Int32Array, 5));
  assert.not(isEmpty());
  await pending;
  assert.ok(isEmpty());
});

test("a lent engine is reused, but never while in use or after a failure", async () => {
  const first = await withEngine((engine) => engine);
  await withEngine(async (outer) => {
    assert.is(outer, first);
    await withEngine((inner) => assert.is.not(inner, outer));
  });
  const failed = await withEngine((engine) => Promise.reject(engine)).catch((engine) => engine);
  assert.is.not(await withEngine((engine) => engine), failed);
});

test("under a host's cap, the arena fills all the memory that it may have", () => {
  const fill = `
    import { Engine } from "./src/wasm/engine.ts";
    const { wasm } = new Engine();
    process.on("exit", () => console.log(wasm.memory.buffer.byteLength / 65536));
    for (;;) wasm.reserve(60_000);`;
  const flags = ["--wasm-max-mem-pages=1000", "--import=tsx", "--input-type=module"];
  const { stdout, stderr } = spawnSync(process.execPath, [...flags, "-e", fill], { encoding: "utf8" });
  assert.match(stderr, "the system has no more memory for the engine");
  assert.is(Number(stdout), 1000);
});

test.run();
