// The plain-JS twins of the radio kernels.
import { checkArray, checkFinite, checkWhole, outputArray } from "../../src/kernels/arguments.ts";
import { edgesFault } from "../../src/kernels/edges.ts";
import type { BaseStation, Beam, Senders } from "../../src/kernels/radio.ts";

const RADIANS = Math.PI / 180;

function checkAllFinite(name: string, values: Float32Array): void {
  for (let i = 0; i < values.length; i++) {
    if (!Number.isFinite(values[i]))
      throw new RangeError(`${name}[${i}] is ${values[i]}, but must be finite`);
  }
}

function elementsOf(widthDeg: number, spacing: number, maxElements: number): number {
  checkFinite("widthDeg", widthDeg, 0, 360);
  checkFinite("spacing", spacing, 0.05, 0.5);
  checkWhole("maxElements", maxElements, 1, 256);
  const sine = Math.sin((Math.min(widthDeg, 180) * RADIANS) / 2);
  return widthDeg === 360 ? 1 : Math.min(maxElements, Math.ceil(1.391 / (Math.PI * spacing * sine)));
}

function gainOf(sine: number, elements: number, spacing: number): number {
  const h = Math.PI * spacing * sine;
  const factor = h === 0 ? 1 : Math.sin(elements * h) / (elements * Math.sin(h));
  return factor * factor;
}

export function arrayFactor(anglesDeg: Float32Array, beam: Beam, out?: Float32Array): Float32Array {
  const { centreDeg = 0, widthDeg, spacing = 0.25, maxElements = 64 } = beam;
  checkArray("anglesDeg", anglesDeg, Float32Array);
  checkFinite("centreDeg", centreDeg, -1e6, 1e6);
  const elements = elementsOf(widthDeg, spacing, maxElements);
  const gains = outputArray(out, Float32Array, anglesDeg.length);
  checkAllFinite("anglesDeg", anglesDeg);
  for (let i = 0; i < gains.length; i++) {
    gains[i] = gainOf(Math.sin((anglesDeg[i] - centreDeg) * RADIANS), elements, spacing);
  }
  return gains;
}

/** Scratch space, kept between calls. */
let received = new Float64Array(0);
let totals = new Float64Array(0);
let serving = new Uint8Array(0);

/** Fills `received`: [sender][beam], in units of the noise, and `serving`. */
function receive({ powerDbm, anglesDeg }: Senders, station: BaseStation): void {
  const { edgesDeg, noiseDbm = -110, spacing = 0.25, maxElements = 64 } = station;
  const beams = edgesDeg.length;
  const count = powerDbm.length;
  if (received.length < count * beams) received = new Float64Array(count * beams);
  if (serving.length < count) serving = new Uint8Array(count);
  const [elements, sines, cosines]: number[][] = [[], [], []];
  // As in the module, a second half that repeats the first has the same patterns.
  const half = beams / 2;
  let patterns = beams % 2 === 0 ? half : beams;
  for (let b = 0; b < beams; b++) {
    const widthDeg = beams === 1 ? 360 : (b + 1 < beams ? edgesDeg[b + 1] : edgesDeg[0] + 360) - edgesDeg[b];
    elements.push(elementsOf(widthDeg, spacing, maxElements));
    sines.push(Math.sin((edgesDeg[b] + widthDeg / 2) * RADIANS));
    cosines.push(Math.cos((edgesDeg[b] + widthDeg / 2) * RADIANS));
    if (patterns === half && b >= half && Math.abs(edgesDeg[b] - edgesDeg[b - half] - 180) > 1e-9)
      patterns = beams;
  }
  for (let i = 0; i < count; i++) {
    if (powerDbm[i] - noiseDbm > 280)
      throw new RangeError(`powerDbm[${i}] is ${powerDbm[i]}, too far above the noise`);
    const power = Math.exp(((powerDbm[i] - noiseDbm) * Math.LN10) / 10);
    const sine = Math.sin(anglesDeg[i] * RADIANS);
    const cosine = Math.cos(anglesDeg[i] * RADIANS);
    const angleDeg = anglesDeg[i] - 360 * Math.floor((anglesDeg[i] - edgesDeg[0]) / 360);
    const row = i * beams;
    let own = 0;
    for (let b = 0; b < beams; b++) {
      received[row + b] =
        b < patterns
          ? power * gainOf(sine * cosines[b] - cosine * sines[b], elements[b], spacing)
          : received[row + b - patterns];
      if (edgesDeg[b] <= angleDeg) own = b;
    }
    serving[i] = own;
  }
}

export function decodeSlot(senders: Senders, station: BaseStation, out?: Uint8Array): Uint8Array {
  const { powerDbm, anglesDeg, preamble } = senders;
  const {
    edgesDeg,
    preambles = 48,
    noiseDbm = -110,
    sinrDb = 0,
    anyBeam = false,
    cancellation = false,
  } = station;
  checkArray("powerDbm", powerDbm, Float32Array);
  const count = powerDbm.length;
  checkArray("anglesDeg", anglesDeg, Float32Array, count);
  checkArray("preamble", preamble, Int32Array, count);
  const fault = edgesFault(edgesDeg);
  if (fault) throw new RangeError(`edgesDeg: ${fault}`);
  checkWhole("preambles", preambles, 1, 65_536);
  checkFinite("noiseDbm", noiseDbm, -1000, 1000);
  checkFinite("sinrDb", sinrDb, -40, 40);
  checkAllFinite("powerDbm", powerDbm);
  checkAllFinite("anglesDeg", anglesDeg);
  for (let i = 0; i < count; i++) {
    if (preamble[i] >>> 0 >= preambles)
      throw new RangeError(`preamble[${i}] is ${preamble[i]}, out of range`);
  }
  const served = outputArray(out, Uint8Array, count).fill(0);

  receive(senders, station);
  const beams = edgesDeg.length;
  if (totals.length < preambles * beams) totals = new Float64Array(preambles * beams);
  totals.fill(1, 0, preambles * beams);
  for (let i = 0; i < count; i++) {
    for (let b = 0; b < beams; b++) totals[preamble[i] * beams + b] += received[i * beams + b];
  }
  const sinr = 10 ** (sinrDb / 10);
  for (let again = true; again;) {
    again = false;
    for (let i = 0; i < count; i++) {
      if (served[i]) continue;
      const total = preamble[i] * beams;
      for (let b = anyBeam ? 0 : serving[i], last = anyBeam ? beams - 1 : b; b <= last; b++) {
        const signal = received[i * beams + b];
        if (signal > sinr * (totals[total + b] - signal)) served[i] = 1;
      }
      if (!cancellation || !served[i]) continue;
      for (let b = 0; b < beams; b++) totals[total + b] -= received[i * beams + b];
      again = true;
    }
  }
  return served;
}
