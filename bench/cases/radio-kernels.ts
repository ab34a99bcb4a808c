import { arrayFactor, createRandom, decodeSlot } from "../../src/kernels/index.ts";
import type { KernelCase, Size } from "../case.ts";
import * as twin from "../twins/radio.ts";

function anglesOf(count: number): Float32Array {
  return createRandom({ seed: 1, stream: "angles" })
    .uniforms(count)
    .map((u) => 360 * u - 180);
}

// The paper's size is a layout's gains: 300 devices at each of 6 beams.
const angleCounts: [Size, number][] = [
  ["small", 10],
  ["paper", 1800],
  ["large", 100_000],
];

const arrayFactors = angleCounts.map(([size, count]): KernelCase<Float32Array> => ({
  kernel: "arrayFactor",
  size,
  shape: `${count} angles`,
  targets: size === "small" ? undefined : { js: 12 },
  setUp() {
    const anglesDeg = anglesOf(count);
    const beam = { centreDeg: 15, widthDeg: 30 };
    const [out, twinOut] = [new Float32Array(count), new Float32Array(count)];
    return {
      wasm: () => arrayFactor(anglesDeg, beam, out),
      js: () => twin.arrayFactor(anglesDeg, beam, twinOut),
      agree: (a, b) => a.every((gain, i) => Math.abs(gain - b[i]) < 7e-6),
    };
  },
}));

const slots: [Size, number, number[]][] = [
  ["small", 10, [-60, 60, 180]],
  ["paper", 300, [-34, -15, 0, 15, 32, 176]],
  ["large", 100_000, Array.from({ length: 64 }, (_, i) => (i * 360) / 64)],
];

const decodes = slots.map(([size, count, edgesDeg]): KernelCase<Uint8Array> => ({
  kernel: "decodeSlot",
  size,
  shape: `${count} devices, ${edgesDeg.length} beams`,
  setUp() {
    const random = createRandom({ seed: 1 });
    const powerDbm = random.normals(count).map((z) => 12 * z - 108);
    const senders = { powerDbm, anglesDeg: anglesOf(count), preamble: random.integers(count, 48) };
    const [out, twinOut] = [new Uint8Array(count), new Uint8Array(count)];
    return {
      wasm: () => decodeSlot(senders, { edgesDeg }, out),
      js: () => twin.decodeSlot(senders, { edgesDeg }, twinOut),
      agree: (a, b) => a.every((served, i) => served === b[i]),
    };
  },
}));

export const kernels: KernelCase[] = [...arrayFactors, ...decodes];
