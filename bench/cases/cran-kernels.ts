import { type PilotOutcome, createRandom, detectPilots, sectorGains } from "../../src/kernels/index.ts";
import type { KernelCase, Size } from "../case.ts";
import * as twin from "../twins/cran.ts";

function gainsCase(size: Size, paths: number, sectors: number): KernelCase<Float32Array> {
  return {
    kernel: "sectorGains",
    size,
    shape: `${paths} paths, 64 antennas, ${sectors} sectors`,
    setUp() {
      const cosines = createRandom({ seed: 1 })
        .uniforms(paths)
        .map((turns) => Math.cos(2 * Math.PI * turns));
      const array = { antennas: 64, sectors };
      const [ours, theirs] = [new Float32Array(paths * sectors), new Float32Array(paths * sectors)];
      return {
        wasm: () => sectorGains(cosines, array, ours),
        js: () => twin.sectorGains(cosines, array, theirs),
        agree: (a, b) => a.every((gain, i) => Math.abs(gain - b[i]) <= 5e-6 * 64),
      };
    },
  };
}

function pilotsCase(size: Size, devices: number, sectors: number, slots: number): KernelCase<PilotOutcome> {
  return {
    kernel: "detectPilots",
    size,
    shape: `${devices} devices, ${sectors} sectors, ${slots} slots`,
    setUp() {
      const random = createRandom({ seed: 1 });
      const pilots = twin.randomPilots(() => random.uniform(), devices, sectors, slots, 16);
      const [ours, theirs] = [twin.detectPilots(pilots), twin.detectPilots(pilots)];
      const parts = ["detected", "busy", "collisions"] as const;
      for (const part of parts) ours[part].fill(0);
      return {
        wasm: () => detectPilots(pilots, ours),
        js: () => twin.detectPilots(pilots, theirs),
        agree: (a, b) => parts.every((part) => a[part].every((value, i) => value === b[part][i])),
      };
    },
  };
}

export const kernels: KernelCase[] = [
  gainsCase("small", 100, 1),
  gainsCase("paper", 50_600, 4),
  gainsCase("large", 1_000_000, 8),
  pilotsCase("small", 50, 40, 50),
  pilotsCase("paper", 506, 400, 100),
  pilotsCase("large", 50_000, 40_000, 500),
];
