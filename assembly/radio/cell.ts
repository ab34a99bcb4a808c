import { Span, reserve } from "../core";
import { LANES } from "../math/lanes";
import { Lanes } from "../math/elementary";
import { Stream, wholePart } from "../random/stream";
import { Antenna, ArraySettings } from "./antenna";
import { Shadowing, tabulateShadowing } from "./shadowing";

/** Devices lie on a grid of at least this many directions, so that one table of gains serves them all. */
const DIRECTIONS = 2880;

/** The keys of the same names in src/radio/keys.ts, but for the first three. */
@unmanaged
export class CellSettings {
  sectors: i32;
  array: ArraySettings;
  /** The share of the disc's area that is nearer than the least distance. */
  nearShare: f32;
  pathLossExponent: f32;
  fixedShadowingDb: f32;
  shadowingDb: f32;
}

/**
 * A disc of equal sectors around the base station, sector 0 centred on 0°.
 * Powers are linear, in units of the median power from the disc's edge at unit gain: f32 holds those for any link budget.
 */
@unmanaged
export class Cell {
  sectors: i32 = this.settings.sectors;
  /** Direction d lies in sector ⌊d / directionsPerSector⌋. */
  directionsPerSector: i32 = (DIRECTIONS + this.sectors - 1) / this.sectors;
  /** Its reciprocal times 2³², rounded up. */
  private sectorsPerDirection: u64 = ((<u64>1) << 32) / this.directionsPerSector + 1;
  private fixedShadowing: Span<f32> | null = tabulateShadowing(this.settings.fixedShadowingDb);
  private attemptShadowing: Span<f32> | null = tabulateShadowing(this.settings.shadowingDb);
  antenna: Antenna = antennaFor(this.settings, this.sectors * this.directionsPerSector);

  constructor(public settings: CellSettings) {}

  /**
   * Spreads devices evenly over the area of a sector. Writes `power`, with path loss and fixed
   * shadowing, and `direction`. Whole vectors are written, so up to three entries past `count`.
   */
  place(power: Span<f32>, direction: Span<i32>, count: i32, sector: i32, random: Stream): void {
    this.spread(power, direction, count, sector, random);
    this.shadowDevices(power, count, random);
  }

  /** The first half of `place`, after which power is (distance / radius)^-α. */
  spread(power: Span<f32>, direction: Span<i32>, count: i32, sector: i32, random: Stream): void {
    const first = i32x4.splat(sector * this.directionsPerSector);
    const choices = i32x4.splat(this.directionsPerSector);
    const nearShare = f32x4.splat(this.settings.nearShare);
    const slope = f32x4.splat(-this.settings.pathLossExponent / 2);
    // The area nearer than a device is a uniform share of the disc. Its logarithm waits in place of the result.
    const logShare = power;
    for (let i = 0; i < count; i += LANES) {
      direction.store4(i, i32x4.add(first, random.below4(choices)));
      logShare.store4(i, Lanes.log2(f32x4.pmax(random.uniform4(), nearShare)));
    }
    for (let i = 0; i < count; i += LANES) power.store4(i, Lanes.exp2(f32x4.mul(slope, logShare.load4(i))));
  }

  /** The second half of `place`. */
  shadowDevices(power: Span<f32>, count: i32, random: Stream): void {
    shadow(power, count, this.fixedShadowing, random);
  }

  /** Multiplies `power` by the shadowing of one attempt each, in whole vectors. */
  shadowAttempts(power: Span<f32>, count: i32, random: Stream): void {
    shadow(power, count, this.attemptShadowing, random);
  }

  /**
   * One attempt of each device: writes `power`, shadowed, and `preamble`, in whole vectors.
   * One uniform fraction times the number of preambles gives both: its whole part picks one, and the rest is still uniform.
   */
  attempt(
    power: Span<f32>,
    preamble: Span<i32>,
    meanPower: Span<f32>,
    count: i32,
    preambles: i32,
    random: Stream,
  ): void {
    const table = this.attemptShadowing;
    const choices = i32x4.splat(preambles);
    const draws = preamble.as<u32>();
    if (count > 0) random.fillBits(draws, count);
    for (let i = 0; i < count; i += LANES) {
      const bits = draws.load4(i);
      preamble.store4(i, wholePart(bits, choices));
      let sent = meanPower.load4(i);
      if (table) sent = f32x4.mul(sent, Shadowing.ratios(table, i32x4.mul(bits, choices)));
      power.store4(i, sent);
    }
  }

  /** The sector in which a direction lies. */
  @inline sectorOf(direction: i32): i32 {
    return <i32>((<u64>direction * this.sectorsPerDirection) >> 32);
  }
}

function antennaFor(settings: CellSettings, directions: i32): Antenna {
  const anglesDeg = reserve<f32>(directions);
  for (let d = 0; d < directions; d++)
    anglesDeg[d] = <f32>(((<f64>d + 0.5) * 360) / directions - 180.0 / settings.sectors);
  return new Antenna(anglesDeg, directions, settings.sectors, settings.array);
}

function shadow(power: Span<f32>, count: i32, table: Span<f32> | null, random: Stream): void {
  if (!table) return;
  for (let i = 0; i < count; i += LANES) {
    power.store4(i, f32x4.mul(power.load4(i), Shadowing.ratios(table, random.bits4())));
  }
}

export function createCell(settings: CellSettings): Cell {
  return new Cell(settings);
}
