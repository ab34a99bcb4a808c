// Calls the WebAssembly module with no wrapper, as a host in any language would.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";

const bytes = readFileSync(createRequire(import.meta.url).resolve("rachlab/kernels.wasm"));
const abort = () => {
  throw new Error("the module ran out of memory");
};
const { exports: wasm } = new WebAssembly.Instance(new WebAssembly.Module(bytes), { env: { abort } });

const anglesDeg = [0, 10, 90];
const start = wasm.mark();
const angles = wasm.allocate(4 * anglesDeg.length);
const gains = wasm.allocate(4 * anglesDeg.length);
// Views come after the last allocation, which may have moved the memory.
new Float32Array(wasm.memory.buffer, angles).set(anglesDeg);
wasm.fillArrayFactor(gains, angles, anglesDeg.length, 0, 7, 0.25);
console.log(new Float32Array(wasm.memory.buffer, gains, anglesDeg.length).join(" ")); // 1 0.735 0.0204
wasm.rewind(start);
