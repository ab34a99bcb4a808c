// The kernels of src/kernels/pilots.ts in plain JavaScript: the same algorithms and the same checks.
import { checkArray, checkFinite, checkWhole, outputArray } from "../../src/kernels/arguments.ts";
import {
  type PilotOutcome,
  type Pilots,
  type SectorArray,
  checkPilots,
  slotWords,
} from "../../src/kernels/pilots.ts";

const ROWS_PER_BEAM = 32;
let kept = { antennas: 0, sectors: 0, table: new Float32Array() };

function tableFor(antennas: number, sectors: number): Float32Array {
  if (kept.antennas === antennas && kept.sectors === sectors) return kept.table;
  const period = ROWS_PER_BEAM * antennas;
  const beam = Float64Array.from({ length: period }, (_, r) => {
    const angle = (Math.PI * r) / period;
    return r === 0 ? antennas : (Math.sin(antennas * angle) / Math.sin(angle)) ** 2 / antennas;
  });
  const table = new Float32Array((period + 4) * sectors);
  for (let r = 0; r < period + 4; r++) {
    for (let s = 0; s < sectors; s++) {
      let gain = 0;
      for (
        let k = Math.floor((s * antennas) / sectors);
        k < Math.floor(((s + 1) * antennas) / sectors);
        k++
      ) {
        gain += beam[(r - 1 + 1.5 * period - ROWS_PER_BEAM * k) % period];
      }
      table[r * sectors + s] = gain;
    }
  }
  kept = { antennas, sectors, table };
  return table;
}

export function sectorGains(
  cosines: Float32Array,
  { antennas, sectors, spacing = 0.5 }: SectorArray,
  out?: Float32Array,
): Float32Array {
  checkArray("cosines", cosines, Float32Array);
  checkWhole("antennas", antennas, 1, 1024);
  checkWhole("sectors", sectors, 1, Math.min(antennas, 64));
  checkFinite("spacing", spacing, 0, 10);
  const gains = outputArray(out, Float32Array, cosines.length * sectors);
  const table = tableFor(antennas, sectors);
  const period = ROWS_PER_BEAM * antennas;
  for (let i = 0, g = 0; i < cosines.length; i++) {
    const cosine = cosines[i];
    if (!(Math.abs(cosine) <= 1))
      throw new RangeError(`cosines[${i}] is ${cosine}, but must be from -1 to 1`);
    const turns = spacing * cosine + 16.5; // positive, so that `| 0` rounds down
    const position = (turns - (turns | 0)) * period;
    const row = position | 0;
    const t = position - row;
    const inner = t * (t - 1) * (1 / 6);
    const outer = (t + 1) * (t - 2) * 0.5;
    const w0 = inner * (2 - t);
    const w1 = outer * (t - 1);
    const w2 = -outer * t;
    const w3 = inner * (t + 1);
    for (let r = row * sectors, end = r + sectors; r < end; r++) {
      const gain =
        w0 * table[r] + w1 * table[r + sectors] + w2 * table[r + 2 * sectors] + w3 * table[r + 3 * sectors];
      gains[g++] = gain > 0 ? gain : 0;
    }
  }
  return gains;
}

export function detectPilots(pilots: Pilots, out?: PilotOutcome): PilotOutcome {
  const { sectors, slots, sends, start, sector } = pilots;
  const devices = checkPilots(pilots);
  const words = slotWords(slots);
  for (let k = 0; k < sector.length; k++) {
    if (sector[k] >>> 0 >= sectors) throw new RangeError(`sector[${k}] is out of range`);
  }
  const detected = outputArray(out?.detected, Uint8Array, devices);
  const busy = outputArray(out?.busy, Uint32Array, sectors * words).fill(0);
  const collisions = outputArray(out?.collisions, Uint32Array, sectors * words).fill(0);

  for (let j = 0; j < devices; j++) {
    const first = start[j];
    const end = start[j + 1];
    for (let w = 0; w < words; w++) {
      const sent = sends[j * words + w] | 0;
      if (sent === 0) continue;
      for (let k = first; k < end; k++) {
        const word = sector[k] * words + w;
        const taken = busy[word] | 0;
        collisions[word] |= taken & sent;
        busy[word] = taken | sent;
      }
    }
  }
  for (let j = 0; j < devices; j++) {
    let clear = 0;
    for (let k = start[j], end = start[j + 1]; k < end && clear === 0; k++) {
      const row = sector[k] * words;
      for (let w = 0; w < words; w++) clear |= sends[j * words + w] & ~collisions[row + w];
    }
    detected[j] = clear === 0 ? 0 : 1;
  }
  return { detected, busy, collisions };
}

/** Devices whose `links` strong sectors are each spread over one stretch of the network, as neighbours' are. */
export function randomPilots(
  uniform: () => number,
  devices: number,
  sectors: number,
  slots: number,
  links: number,
): Pilots {
  const words = slotWords(slots);
  const probability = 1 - 0.01 ** (1 / slots);
  const sends = new Uint32Array(devices * words);
  const start = new Int32Array(devices + 1);
  const sector: number[] = [];
  for (let j = 0; j < devices; j++) {
    for (let t = 0; t < slots; t++) if (uniform() < probability) sends[j * words + (t >> 5)] |= 1 << t;
    const first = Math.floor(uniform() * sectors);
    const stretch = Math.min(sectors, Math.floor(uniform() * 8 * links));
    for (let k = 0; k < stretch; k++) if (uniform() < 0.25) sector.push((first + k) % sectors);
    start[j + 1] = sector.length;
  }
  return { sectors, slots, sends, start, sector: Int32Array.from(sector) };
}
