import { test } from "uvu";
import * as assert from "uvu/assert";
import * as entry from "../../src/kernels/index.ts";

const kernels = { ...entry };
const one = Float32Array.of(1);
const senders = { powerDbm: one, anglesDeg: one, preamble: Int32Array.of(0) };
const matrix = { rows: 1, columns: 1, values: one, known: Uint8Array.of(1) };
const factors = { rowFactors: one.slice(), columnFactors: one.slice() };
const links = { start: Int32Array.of(0, 1), sector: Int32Array.of(0) };
const outcome = { detected: new Uint8Array(1), busy: new Uint32Array(4), collisions: new Uint32Array(4) };
const array = { spacing: 0.5, maxElements: 8 };
const receiver = { preambles: 1, noiseDbm: 0, sinrDb: 0, anyBeam: true, cancellation: true };
const fit = { rank: 1, regularisation: 1, seed: 2 };

/** A good call of each kernel, with every key that it takes. */
const calls = {
  arrayFactor: [one, { widthDeg: 30, centreDeg: 90, ...array }],
  beamElements: [{ widthDeg: 30, centreDeg: 90, ...array }],
  createRandom: [{ seed: 1, replication: 2, stream: "x" }],
  decodeSlot: [senders, { edgesDeg: [0], ...receiver, ...array }],
  detectPilots: [{ sectors: 1, slots: 1, sends: Uint32Array.of(1, 0, 0, 0), ...links }, outcome],
  factoriseAls: [matrix, { ...fit, sweeps: 1 }, factors],
  factoriseGradient: [matrix, { ...fit, step: 0.1, iterations: 1, tolerance: 0 }, factors],
  gemm: [one, one, { rows: 1, columns: 1, depth: 1, transposeA: true, transposeB: true }],
  sectorGains: [one, { antennas: 2, sectors: 1, spacing: 0.5 }],
  slotWords: [1],
};

const refused = (name, args, words) =>
  assert.throws(
    () => kernels[name](...args),
    (error) => error instanceof TypeError && error.message.includes(words),
    `${name}: ${words}`,
  );

test("every kernel refuses each of its keys misspelt, and a flag or a name of the wrong type", () => {
  assert.equal(Object.keys(calls), Object.keys(kernels).toSorted());
  for (const [name, args] of Object.entries(calls)) {
    kernels[name](...args);
    args.forEach((arg, i) => {
      if (arg.constructor !== Object) return;
      refused(name, args.with(i, 5), "must be an object");
      for (const [key, value] of Object.entries(arg)) {
        const { [key]: _, ...others } = arg;
        refused(name, args.with(i, { ...others, [`${key}x`]: value }), `has no key "${key}x"`);
        if (typeof value === "boolean") refused(name, args.with(i, { ...others, [key]: "true" }), key);
        if (typeof value === "string") refused(name, args.with(i, { ...others, [key]: 7 }), key);
      }
    });
  }
});

test.run();
