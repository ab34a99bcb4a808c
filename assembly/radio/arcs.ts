// What a beam would hear on each arc that the planner may give it, tabulated once. Angles are in turns from the centre of sector 0.
//
// For an arc and a sector j, lⱼ is the mean over the sector of g^(2/α), g being the beam's power gain over that at its centre: in proportion,
// the devices there that can drown a signal. uⱼ is the same mean, counting zero outside the arc.
//
// A tile holds four arcs as i16[pair of sectors][u, l][lane][sector of the pair], in units of 1/WHOLE, ready for
// dot products. First come the arcs of the grid, four ends from one start to a tile; then those of equal beams, beam 0 centred on sector 0.
import { Span, allocate, mark, reserve, rewind } from "../core";
import { LANES, padded } from "../math/lanes";
import { Lanes } from "../math/elementary";
import { elementsForWidth, fillArrayFactor } from "./array-factor";
import { Cell } from "./cell";

/** Samples of a pattern over half a turn, which is its period. */
const SAMPLES = 1024;
export const WHOLE: f32 = 32767;
/** In a tile: the items of one pair of sectors, and where its l follow its u. */
export const PAIR_ITEMS = 16;
export const HEARD = 8;

export function tileItems(sectors: i32): i32 {
  return ((sectors + 1) >> 1) * PAIR_ITEMS;
}

function inUnits(share: f64): i16 {
  return <i16>nearest(min(share, 1) * WHOLE);
}

/** Where an arc's lane lies among all. Ends 1-4 have a tile for each of starts 0-3, ends 5-8 for starts 0-7, and so on. */
export function arcAt(start: i32, end: i32): i32 {
  const group = (end - 1) >> 2;
  return LANES * (2 * group * (group + 1) + start) + ((end - 1) & 3);
}

/** The lanes of the grid, which fill an even number of tiles. */
export function firstEqualArc(points: i32): i32 {
  return arcAt(0, padded(points) + 1);
}

/** With the lanes of the equal beams, which do too. */
export function arcCount(points: i32, beams: i32): i32 {
  return firstEqualArc(points) + ((beams + 7) & -8);
}

/** Writes SAMPLES + 1 values: the integral of g^(2/α) from a beam's centre to each sample. */
function integratePattern(integral: Span<f32>, cell: Cell, elements: i32): void {
  const scratch = mark();
  const anglesDeg = reserve<f32>(SAMPLES);
  const gains = reserve<f32>(SAMPLES);
  const heard = reserve<f32>(SAMPLES);
  for (let i = 0; i < SAMPLES; i++) anglesDeg[i] = ((<f32>i + 0.5) * 180) / <f32>SAMPLES;
  fillArrayFactor(gains, anglesDeg, SAMPLES, 0, elements, cell.antenna.array.spacing);
  const exponent = f32x4.splat(2 / cell.settings.pathLossExponent);
  for (let i = 0; i < SAMPLES; i += LANES)
    heard.store4(
      i,
      Lanes.exp2(f32x4.mul(exponent, Lanes.log2(f32x4.pmax(gains.load4(i), f32x4.splat(1e-20))))),
    );
  for (let i = 0; i < SAMPLES; i++) integral[i + 1] = integral[i] + heard[i] / (2 * <f32>SAMPLES);
  rewind(scratch);
}

function periodicIntegral(integral: Span<f32>, turns: f64): f64 {
  const periods = floor(2 * turns);
  const position = (2 * turns - periods) * SAMPLES;
  const i = min(<i32>position, SAMPLES - 1);
  const below = <f64>integral[i];
  return periods * integral[SAMPLES] + below + (position - i) * (integral[i + 1] - below);
}

/** The integral from the beam's centre, in which each half-turn behind the beam counts `back` times. */
function integralTo(integral: Span<f32>, back: f64, turns: f64): f64 {
  const lobe = floor(2 * turns + 0.5);
  const toLobe = lobe * integral[SAMPLES];
  const inLobe = periodicIntegral(integral, turns) - toLobe;
  return (toLobe * (1 + back)) / 2 + ((<i32>lobe) & 1 ? back : 1) * inLobe;
}

function tabulateArc(
  tiles: Span<i16>,
  arc: i32,
  integral: Span<f32>,
  back: f64,
  sectors: i32,
  centre: f64,
  width: f64,
): void {
  const lane = tiles.from((arc >> 2) * tileItems(sectors) + (arc & 3) * 2);
  for (let j = 0; j < sectors; j++) {
    // From the beam's centre, and within half a turn of it. A sector that lies across the back comes round again.
    let from = (<f64>j - 0.5) / sectors - centre;
    from -= floor(from + 0.5);
    const to = from + 1.0 / sectors;
    let inside = 0.0;
    for (let turn = 0.0; turn < 2; turn++) {
      const low = max(from - turn, -width / 2);
      const high = min(to - turn, width / 2);
      if (high > low) inside += integralTo(integral, back, high) - integralTo(integral, back, low);
    }
    const entry = lane.from((j >> 1) * PAIR_ITEMS + (j & 1));
    entry[0] = inUnits(inside * sectors);
    entry[HEARD] = inUnits((integralTo(integral, back, to) - integralTo(integral, back, from)) * sectors);
  }
}

/** The tiles for a grid of `points`, which is a multiple of `beams`, with point 0 at `offset`. Lanes that are no arc hold zeros. */
export function tabulateArcs(cell: Cell, beams: i32, points: i32, offset: f64): Span<i16> {
  assert(points % beams == 0);
  const array = cell.antenna.array;
  const tiles = allocate<i16>(arcCount(points, beams) / LANES, tileItems(cell.sectors));
  const scratch = mark();
  const integral = allocate<f32>(SAMPLES + 1);
  for (let steps = 1, integrated = 0; steps <= points; steps++) {
    const width = <f64>steps / points;
    const elements = elementsForWidth(width, array.spacing, array.maxElements);
    const back = steps < points ? Math.pow(array.backGain, 2.0 / cell.settings.pathLossExponent) : 1;
    if (elements != integrated) integratePattern(integral, cell, (integrated = elements));
    for (let start = 0; start + steps <= points; start++) {
      tabulateArc(
        tiles,
        arcAt(start, start + steps),
        integral,
        back,
        cell.sectors,
        offset + <f64>start / points + width / 2,
        width,
      );
    }
    if (steps * beams != points) continue;
    for (let b = 0; b < beams; b++)
      tabulateArc(tiles, firstEqualArc(points) + b, integral, back, cell.sectors, b * width, width);
  }
  rewind(scratch);
  return tiles;
}

/** By arc, its slack: the entry of `byElements` for the elements that form it. */
export function tabulateSlacks(cell: Cell, beams: i32, points: i32, byElements: Span<f32>): Span<f32> {
  const array = cell.antenna.array;
  const arcs = arcCount(points, beams);
  const slacks = reserve<f32>(arcs).fill(byElements[1], arcs);
  for (let steps = 1; steps <= points; steps++) {
    const slack = byElements[elementsForWidth(<f64>steps / points, array.spacing, array.maxElements)];
    for (let start = 0; start + steps <= points; start++) slacks[arcAt(start, start + steps)] = slack;
    if (steps * beams == points) slacks.from(firstEqualArc(points)).fill(slack, beams);
  }
  return slacks;
}
