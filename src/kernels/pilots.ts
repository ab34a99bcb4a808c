import { call, indices, output } from "../wasm/call.ts";
import { Engine } from "../wasm/engine.ts";
import type { Span } from "../wasm/module.ts";
import { checkArray, checkFinite, checkWhole, keysCheck, outputArray } from "./arguments.ts";

/** A uniform linear array whose DFT beams are shared out, in runs, among its sectors. */
export interface SectorArray {
  /** M, from 1 to 1024. */
  antennas: number;
  /** S, from 1 to 64 and at most M. Sector s takes the beams from ⌊sM/S⌋ to before ⌊(s + 1)M/S⌋. */
  sectors: number;
  /** Between antennas, in wavelengths; by default a half. */
  spacing?: number;
}

const checkSectorArray = keysCheck<SectorArray>("array", { antennas: true, sectors: true, spacing: true });

/** The last array's table stays in an instance of its own: copying it in would outlast a small call. */
let kept: { engine: Engine; antennas: number; sectors: number; table: Span<Float32Array> } | undefined;

function tableFor(antennas: number, sectors: number): NonNullable<typeof kept> {
  if (kept?.antennas === antennas && kept.sectors === sectors) return kept;
  const engine = kept?.engine ?? new Engine();
  engine.wasm.rewind(engine.start);
  return (kept = { engine, antennas, sectors, table: engine.wasm.createSectorTable(antennas, sectors) });
}

/**
 * The gain of each sector for paths of unit power: the sum over its beams k of
 * sin²(πMd) / (M·sin²(πd)), with d = spacing·cosine − k/M. A path's gains sum to M.
 *
 * `cosines` holds the cosine of each path's angle from the array's axis. The result is [path][sector], linear.
 * It is interpolated in a table, to within 5e-6·M at half-wavelength spacing.
 *
 * @example
 * sectorGains(Float32Array.of(0, 0.5), { antennas: 8, sectors: 4 }); // 8, 0, 0, 0,  0, 8, 0, 0
 */
export function sectorGains(cosines: Float32Array, array: SectorArray, out?: Float32Array): Float32Array {
  checkSectorArray(array);
  const { antennas, sectors, spacing = 0.5 } = array;
  checkArray("cosines", cosines, Float32Array);
  checkWhole("antennas", antennas, 1, 1024);
  checkWhole("sectors", sectors, 1, Math.min(antennas, 64));
  checkFinite("spacing", spacing, 0, 10);
  const count = cosines.length;
  const gains = outputArray(out, Float32Array, count * sectors);

  const { engine, table } = tableFor(antennas, sectors);
  const { wasm } = engine;
  return engine.scoped(() => {
    const given = engine.upload(cosines);
    const bad = wasm.firstNonCosine(given, count);
    if (bad >= 0) throw new RangeError(`cosines[${bad}] is ${cosines[bad]}, but must be from -1 to 1`);
    const span = engine.reserve(Float32Array, gains.length);
    wasm.fillSectorGains(span, sectors, given, count, table, antennas, sectors, spacing);
    engine.download(span, gains);
    return gains;
  });
}

/** Words in a set of slots. Slot t is bit `t % 32` of word `floor(t / 32)`; sets are padded to whole vectors. */
export function slotWords(slots: number): number {
  return 4 * Math.ceil(slots / 128);
}

/** Devices that send pilots, and the sectors that hear each of them. */
export interface Pilots {
  sectors: number;
  slots: number;
  /** [device][slotWords(slots)]: the slots in which each device sends. */
  sends: Uint32Array;
  /** The strong links of device j are `sector[start[j]]` to `sector[start[j + 1] - 1]`, each sector at most once. */
  start: Int32Array;
  sector: Int32Array;
}

export interface PilotOutcome {
  /** By device: 1 if some sector decoded it. */
  detected: Uint8Array;
  /** [sector][slotWords(slots)]: the slots with at least one strong sender, and those with at least two. */
  busy: Uint32Array;
  collisions: Uint32Array;
}

const checkPilotKeys = keysCheck<Pilots>("pilots", {
  sectors: true,
  slots: true,
  sends: true,
  start: true,
  sector: true,
});
const checkOutcome = keysCheck<PilotOutcome>("out", { detected: true, busy: true, collisions: true });

/** Checks all but the entries of `sector`, which are scanned once copied. Gives the number of devices. */
export function checkPilots(pilots: Pilots): number {
  checkPilotKeys(pilots);
  const { sectors, slots, sends, start, sector } = pilots;
  checkWhole("sectors", sectors, 1);
  checkWhole("slots", slots, 1);
  checkArray("start", start, Int32Array);
  checkArray("sector", sector, Int32Array);
  const devices = Math.max(0, start.length - 1);
  const words = slotWords(slots);
  checkArray("sends", sends, Uint32Array, devices * words);
  if (start[0] !== 0 || start[devices] !== sector.length) {
    throw new RangeError(
      `start runs from ${start[0]} to ${start[devices]}, but must run from 0 to ${sector.length}`,
    );
  }
  for (let j = 0; j < devices; j++) {
    if (start[j + 1] < start[j])
      throw new RangeError(`start[${j + 1}] is ${start[j + 1]}, but must not fall below ${start[j]}`);
    for (let w = slots >> 5, past = slots & 31; w < words; w++, past = 0) {
      if (sends[j * words + w] >>> past)
        throw new RangeError(`sends has a slot past the last, ${slots - 1}, for device ${j}`);
    }
  }
  return devices;
}

/**
 * Coded-pilot detection across sectors. In each slot a sector decodes its strong sender if it has just one,
 * and sees a collision if it has more. A device is detected if any sector decodes it in any slot. Exact.
 *
 * @example
 * // Both devices reach sector 0. They collide in slot 0, and device 1 is alone in slot 1.
 * const sends = Uint32Array.of(0b01, 0, 0, 0, 0b11, 0, 0, 0);
 * detectPilots({ sectors: 1, slots: 2, sends, start: Int32Array.of(0, 1, 2), sector: Int32Array.of(0, 0) }).detected; // 0, 1
 */
export function detectPilots(pilots: Pilots, out?: PilotOutcome): PilotOutcome {
  const devices = checkPilots(pilots);
  if (out !== undefined) checkOutcome(out);
  const { sectors, slots, sends, start, sector } = pilots;
  const words = slotWords(slots);

  const detected = outputArray(out?.detected, Uint8Array, devices);
  const busy = outputArray(out?.busy, Uint32Array, sectors * words);
  const collisions = outputArray(out?.collisions, Uint32Array, sectors * words);
  const linked = indices(sector, sectors, "sector");
  call(
    "detectPilots",
    output(detected),
    output(busy),
    output(collisions),
    sends,
    start,
    linked,
    devices,
    words,
  );
  return { detected, busy, collisions };
}
