import { call, finite, indices, output, sharedEngine } from "../wasm/call.ts";
import { MAX_SNR_DB } from "../wasm/module.ts";
import { checkArray, checkFinite, checkFlag, checkWhole, keysCheck, outputArray } from "./arguments.ts";
import { edgesFault } from "./edges.ts";

/** The line of antenna elements from which beams are formed. */
export interface LinearArray {
  /** Between elements, in wavelengths: 0.05 to 0.5. The default is 0.25. */
  spacing?: number;
  /** The most elements in one beam: 1 to 256. The default is 64. */
  maxElements?: number;
}

export interface Beam extends LinearArray {
  /** The default is 0. */
  centreDeg?: number;
  /** Between the half-power points. 360 is an omnidirectional antenna. */
  widthDeg: number;
}

const checkBeam = keysCheck<Beam>("beam", {
  centreDeg: true,
  widthDeg: true,
  spacing: true,
  maxElements: true,
});

function checkLinearArray(spacing: number, maxElements: number): void {
  checkFinite("spacing", spacing, 0.05, 0.5);
  checkWhole("maxElements", maxElements, 1, 256);
}

/**
 * The elements that form a beam of width Θ: N = ⌈1.391 / (π · spacing · sin(Θ/2))⌉, with Θ capped at 180°
 * and N at `maxElements`. A width of 360° gives 1.
 *
 * @example beamElements({ widthDeg: 30 }); // 7
 */
export function beamElements(beam: Beam): number {
  checkBeam(beam);
  const { widthDeg, spacing = 0.25, maxElements = 64 } = beam;
  checkFinite("widthDeg", widthDeg, 0, 360);
  checkLinearArray(spacing, maxElements);
  return sharedEngine().wasm.elementsForWidth(widthDeg / 360, spacing, maxElements);
}

/**
 * The power gain of a broadside beam towards each angle θ: (sin(Nh) / (N sin h))², where
 * h = π · spacing · sin(θ - centre) and N is `beamElements`. It is 1 at the centre and at the mirror lobe behind it.
 *
 * For angles within a turn of 0°, gains are good to 1e-6 · N.
 *
 * @example arrayFactor(Float32Array.of(0, 10, 90), { widthDeg: 30 }); // 1, 0.7354, 0.0204
 */
export function arrayFactor(anglesDeg: Float32Array, beam: Beam, out?: Float32Array): Float32Array {
  const elements = beamElements(beam);
  const { centreDeg = 0, spacing = 0.25 } = beam;
  checkArray("anglesDeg", anglesDeg, Float32Array);
  checkFinite("centreDeg", centreDeg, -1e6, 1e6);
  const gains = outputArray(out, Float32Array, anglesDeg.length);
  call(
    "fillArrayFactor",
    output(gains),
    finite(anglesDeg, "anglesDeg"),
    gains.length,
    centreDeg,
    elements,
    spacing,
  );
  return gains;
}

/** The devices that send in one slot: three arrays of one length. */
export interface Senders {
  /** Received power at the centre of a beam, with path loss and shadowing. At most 280 dB above the noise. */
  powerDbm: Float32Array;
  anglesDeg: Float32Array;
  /** Whole numbers below `preambles`. */
  preamble: Int32Array;
}

export interface BaseStation extends LinearArray {
  /** Rising, over less than 360°. Beam i spans from edge i to the next, and the last closes the circle. */
  edgesDeg: ArrayLike<number>;
  /** 1 to 65,536. The default is 48. */
  preambles?: number;
  /** The default is -110. */
  noiseDbm?: number;
  /** -40 to 40. The default is 0. */
  sinrDb?: number;
  /** Decoding at any beam counts. */
  anyBeam?: boolean;
  /** Each decoded signal is removed from every beam, and decoding repeats. */
  cancellation?: boolean;
}

const checkSenders = keysCheck<Senders>("senders", { powerDbm: true, anglesDeg: true, preamble: true });
const checkStation = keysCheck<BaseStation>("station", {
  edgesDeg: true,
  preambles: true,
  noiseDbm: true,
  sinrDb: true,
  anyBeam: true,
  cancellation: true,
  spacing: true,
  maxElements: true,
});

/**
 * For each sender, 1 if it is decoded, else 0. It is decoded when S > sinr · (I + noise) at the beam whose span holds
 * it: S is its power times that beam's `arrayFactor`, and I the same summed over the other senders of its preamble.
 *
 * The sums are in f32, so a sender within about 0.001 dB of a threshold near 0 dB, or 0.0001° of an edge, may go either way.
 *
 * @example
 * const senders = {
 *   powerDbm: Float32Array.of(-80, -90, -85),
 *   anglesDeg: Float32Array.of(0, 5, 90),
 *   preamble: Int32Array.of(7, 7, 7),
 * };
 * decodeSlot(senders, { edgesDeg: [-30, 30, 150, 210] }); // 1, 0, 1
 */
export function decodeSlot(senders: Senders, station: BaseStation, out?: Uint8Array): Uint8Array {
  checkSenders(senders);
  checkStation(station);
  const { powerDbm, anglesDeg, preamble } = senders;
  const { anyBeam = false, cancellation = false } = station;
  const { edgesDeg, preambles = 48, noiseDbm = -110, sinrDb = 0, spacing = 0.25, maxElements = 64 } = station;
  checkArray("powerDbm", powerDbm, Float32Array);
  const count = powerDbm.length;
  checkArray("anglesDeg", anglesDeg, Float32Array, count);
  checkArray("preamble", preamble, Int32Array, count);
  const fault = edgesFault(edgesDeg);
  if (fault) throw new RangeError(`edgesDeg: ${fault}`);
  checkWhole("preambles", preambles, 1, 65_536);
  checkFinite("noiseDbm", noiseDbm, -1000, 1000);
  checkFinite("sinrDb", sinrDb, -40, 40);
  checkFlag("anyBeam", anyBeam);
  checkFlag("cancellation", cancellation);
  checkLinearArray(spacing, maxElements);

  const served = outputArray(out, Uint8Array, count);
  const i = call(
    "decodeDevices",
    output(served),
    finite(powerDbm, "powerDbm"),
    finite(anglesDeg, "anglesDeg"),
    indices(preamble, preambles, "preamble"),
    count,
    new Float64Array(edgesDeg),
    edgesDeg.length,
    spacing,
    maxElements,
    preambles,
    noiseDbm,
    sinrDb,
    anyBeam,
    cancellation,
  );
  if (i < 0) return served;
  const most = noiseDbm + MAX_SNR_DB;
  throw new RangeError(`powerDbm[${i}] is ${powerDbm[i]}, but with this noise must be at most ${most}`);
}
