// What each candidate span of the planner would hear, tabulated once. Angles are in turns from the centre of sector 0.
//
// For a span and a sector j, lⱼ is the mean over the sector of g^(2/α), g being the beam's power gain: in proportion,
// the devices there that can drown a signal. uⱼ is the same mean, counting zero outside the span.
//
// A tile holds four spans as i16[pair of sectors][u, l][lane][sector of the pair], in units of 1/WHOLE, ready for
// dot products. First come the spans of the grid, four ends from one start to a tile; then those of equal beams, beam 0 centred on sector 0.
import { Lanes } from "../math/elementary";
import { LANES, at, get, load4, padded, set, store4 } from "../math/lanes";
import { allocateArray, mark, rewind } from "../core/arena";
import { elementsForWidth, fillArrayFactor } from "./array-factor";
import { Cell } from "./cell";

/** Samples of a pattern over half a turn, which is its period. */
const SAMPLES = 1024;
export const WHOLE: f32 = 32767;
export const PAIR_BYTES = 32;

export function tileBytes(sectors: i32): i32 {
  return ((sectors + 1) >> 1) * PAIR_BYTES;
}

function setShare(entry: usize, share: f64): void {
  store<i16>(entry, <i16>nearest(min(share, 1) * WHOLE));
}

/** Where a span's lane lies among all. Ends 1-4 have a tile for each of starts 0-3, ends 5-8 for starts 0-7, and so on. */
export function spanAt(start: i32, end: i32): i32 {
  const group = (end - 1) >> 2;
  return LANES * (2 * group * (group + 1) + start) + ((end - 1) & 3);
}

/** The lanes of the grid, which fill an even number of tiles. */
export function firstEqualSpan(points: i32): i32 {
  return spanAt(0, padded(points) + 1);
}

/** With the lanes of the equal beams, which do too. */
export function spanCount(points: i32, beams: i32): i32 {
  return firstEqualSpan(points) + ((beams + 7) & -8);
}

/** Writes f32[SAMPLES + 1]: the integral of g^(2/α) from a beam's centre to each sample. */
function integratePattern(integral: usize, cell: Cell, elements: i32): void {
  const samples = at<f32>(integral, 1);
  for (let i = 0; i < SAMPLES; i++) set<f32>(samples, i, ((<f32>i + 0.5) * 180) / <f32>SAMPLES);
  fillArrayFactor(samples, samples, SAMPLES, 0, elements, cell.antenna.spacing);
  const exponent = f32x4.splat(2 / cell.pathLossExponent);
  for (let i = 0; i < SAMPLES; i += LANES) {
    const gain = f32x4.pmax(load4(samples, i), f32x4.splat(1e-20));
    store4(samples, i, Lanes.exp2(f32x4.mul(exponent, Lanes.log2(gain))));
  }
  for (let i = 0; i < SAMPLES; i++) {
    set<f32>(samples, i, get<f32>(integral, i) + get<f32>(samples, i) / (2 * <f32>SAMPLES));
  }
}

function integralTo(integral: usize, turns: f64): f64 {
  const periods = floor(2 * turns);
  const position = (2 * turns - periods) * SAMPLES;
  const i = min(<i32>position, SAMPLES - 1);
  const below = <f64>get<f32>(integral, i);
  return periods * get<f32>(integral, SAMPLES) + below + (position - i) * (get<f32>(integral, i + 1) - below);
}

function tabulateSpan(tiles: usize, span: i32, integral: usize, sectors: i32, centre: f64, width: f64): void {
  const lane = tiles + (span >> 2) * tileBytes(sectors) + (span & 3) * 4;
  for (let j = 0; j < sectors; j++) {
    // From the beam's centre, and within half a turn of it. A sector that lies across the back comes round again.
    let from = (<f64>j - 0.5) / sectors - centre;
    from -= floor(from + 0.5);
    const to = from + 1.0 / sectors;
    let inside = 0.0;
    for (let turn = 0.0; turn < 2; turn++) {
      const low = max(from - turn, -width / 2);
      const high = min(to - turn, width / 2);
      if (high > low) inside += integralTo(integral, high) - integralTo(integral, low);
    }
    const entry = lane + (j >> 1) * PAIR_BYTES + (j & 1) * 2;
    setShare(entry, inside * sectors);
    setShare(entry + 16, (integralTo(integral, to) - integralTo(integral, from)) * sectors);
  }
}

/** The tiles for a grid of `points`, which is a multiple of `beams`. Lanes that are no span hold zeros. */
export function tabulateSpans(cell: Cell, beams: i32, points: i32): usize {
  const tiles = allocateArray<u8>(spanCount(points, beams) / LANES, tileBytes(cell.sectors));
  const scratch = mark();
  const integral = allocateArray<f32>(SAMPLES + 1);
  for (let steps = 1, integrated = 0; steps <= points; steps++) {
    const width = <f64>steps / points;
    const elements = elementsForWidth(width, cell.antenna.spacing, cell.antenna.maxElements);
    if (elements != integrated) integratePattern(integral, cell, (integrated = elements));
    for (let start = 0; start + steps <= points; start++) {
      tabulateSpan(
        tiles,
        spanAt(start, start + steps),
        integral,
        cell.sectors,
        <f64>start / points + width / 2,
        width,
      );
    }
    if (steps * beams != points) continue;
    for (let b = 0; b < beams; b++)
      tabulateSpan(tiles, firstEqualSpan(points) + b, integral, cell.sectors, b * width, width);
  }
  rewind(scratch);
  return tiles;
}
