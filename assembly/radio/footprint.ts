// What each beam of a layout can expect of one device in each sector. A base station knows this from its own
// patterns and link budget. g is the beam's power gain towards the device, and α the path-loss exponent.
import { Span, allocate, mark, reserve, rewind } from "../core";
import { LANES, padded } from "../math/lanes";
import { Lanes } from "../math/elementary";
import { Cell } from "./cell";
import { Layout } from "./layout";
import { ReceiverSettings } from "./receiver";
import { OCTAVES_PER_DB, loneSuccess } from "./shadowing";

/** A footprint is f32[sector][kind][beams, padded]. Each entry is a mean over the sector. */
export const enum Kind {
  /** The chance that the beam hears the device above the noise. */
  audible,
  /** g^(2/α): in proportion, the devices there that can drown a signal. */
  reach,
  /** The chance that the device is decoded when alone, and its reach; both count zero unless this beam is credited. */
  lone,
  ownReach,
  count,
}

/** Directions at which the patterns are sampled: at least this many in all, and for each beam or sector. */
const SAMPLES = 192;
const SAMPLES_EACH = 8;

/** The chances are tabulated by log₂ g, from below any gain that matters to above that of 256 elements. */
const LEAST_OCTAVE: f32 = -31;
const STEPS_PER_OCTAVE: f32 = 4;
const STEPS = 160;

function tabulateChances(cell: Cell, edgeMarginDb: f32): Span<f32> {
  const settings = cell.settings;
  const deviationDb = Mathf.hypot(settings.shadowingDb, settings.fixedShadowingDb);
  const chances = reserve<f32>(STEPS);
  for (let i = 0; i < STEPS; i++) {
    const gainDb = (LEAST_OCTAVE + (<f32>i + 0.5) / STEPS_PER_OCTAVE) / OCTAVES_PER_DB;
    chances[i] = loneSuccess(edgeMarginDb + gainDb, deviationDb, settings.pathLossExponent);
  }
  return chances;
}


@unmanaged
export class Footprints {
  private audible: Span<f32> = tabulateChances(this.cell, this.edgeSnrDb);
  private lone: Span<f32> = tabulateChances(this.cell, this.edgeSnrDb - <f32>this.receiver.sinrDb);

  /** `edgeSnrDb` is the median from the edge of the cell, at unit gain. */
  constructor(
    private cell: Cell,
    private receiver: ReceiverSettings,
    private edgeSnrDb: f32,
  ) {}

  /** The layout keeps it until it is steered again. */
  of(layout: Layout): Span<f32> {
    if (layout.hasFootprint) return layout.footprint;
    const sectors = this.cell.sectors;
    const width = this.cell.directionsPerSector;
    const samples = max(max(SAMPLES, SAMPLES_EACH * layout.beams) / sectors, SAMPLES_EACH);
    const sectorItems = Kind.count * padded(layout.beams);
    layout.footprint.clear(sectors * sectorItems);
    const scratch = mark();
    const directions = allocate<i32>(samples);
    for (let j = 0; j < sectors; j++) {
      for (let i = 0; i < samples; i++) directions[i] = j * width + ((2 * i + 1) * width) / (2 * samples);
      layout.cover(directions, samples);
      this.average(layout.footprint.from(j * sectorItems), layout, directions, samples);
    }
    rewind(scratch);
    layout.hasFootprint = true;
    return layout.footprint;
  }

  private average(means: Span<f32>, layout: Layout, directions: Span<i32>, samples: i32): void {
    const row = padded(layout.beams);
    const audible = means.from(Kind.audible * row);
    const reach = means.from(Kind.reach * row);
    const share: f32 = 1 / <f32>samples;
    const exponent = f32x4.splat(2 / this.cell.settings.pathLossExponent);
    // By pattern, towards one direction.
    const steps = reserve<i32>(row);
    const reaches = reserve<f32>(row);
    for (let i = 0; i < samples; i++) {
      const gains = layout.gains.from(directions[i] * layout.rowLength);
      for (let b = 0; b < layout.patterns; b += LANES) {
        const logGain = Lanes.log2(f32x4.pmax(gains.load4(b), f32x4.splat(1e-9)));
        const step = f32x4.mul(f32x4.sub(logGain, f32x4.splat(LEAST_OCTAVE)), f32x4.splat(STEPS_PER_OCTAVE));
        steps.store4(b, i32x4.trunc_sat_f32x4_s(step));
        reaches.store4(b, f32x4.mul(f32x4.splat(share), Lanes.exp2(f32x4.mul(exponent, logGain))));
        const chances = this.audible.gather4(i32x4.shl(steps.load4(b), 2));
        audible.store4(b, f32x4.add(audible.load4(b), f32x4.mul(f32x4.splat(share), chances)));
        reach.store4(b, f32x4.add(reach.load4(b), reaches.load4(b)));
      }
      const beam = layout.creditedBeam(directions[i], this.receiver.anyBeam);
      const pattern = layout.patternOf(beam);
      means[Kind.lone * row + beam] += share * this.lone[steps[pattern]];
      means[Kind.ownReach * row + beam] += reaches[pattern];
    }
    for (let b = layout.patterns; b < layout.beams; b++) {
      audible[b] = audible[layout.patternOf(b)];
      reach[b] = reach[layout.patternOf(b)];
    }
  }
}
