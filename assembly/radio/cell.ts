import { Lanes } from "../math/elementary";
import { LANES, at, load4, set, store4 } from "../math/lanes";
import { allocateArray, create } from "../core/arena";
import { Stream } from "../random/stream";
import { Antenna, createAntenna } from "./antenna";
import { Shadowing, tabulateShadowing } from "./shadowing";

/** Devices lie on a grid of at least this many directions, so that one table of gains serves them all. */
const DIRECTIONS = 2880;

/**
 * A disc of equal sectors around the base station, sector 0 centred on 0°.
 * Powers are linear, in units of the median power from the disc's edge at unit gain: f32 holds those for any link budget.
 */
@unmanaged
export class Cell {
  antenna: Antenna;
  sectors: i32;
  /** Direction d lies in sector ⌊d / directionsPerSector⌋. */
  directionsPerSector: i32;
  /** Its reciprocal times 2³², rounded up. */
  sectorsPerDirection: u64;
  pathLossExponent: f32;
  /** The share of the disc's area that is nearer than the least distance. */
  nearShare: f32;
  /** Tables of `Shadowing`, or 0 where the deviation is 0. */
  fixedShadowing: usize;
  attemptShadowing: usize;

  /**
   * Spreads devices evenly over the area of a sector. Writes `power`: f32[count], with path loss and fixed
   * shadowing, and `direction`: i32[count]. Whole vectors are written, so up to three entries past `count`.
   */
  place(power: usize, direction: usize, count: i32, sector: i32, random: Stream): void {
    this.spread(power, direction, count, sector, random);
    this.shadowDevices(power, count, random);
  }

  /** The first half of `place`, after which power is (distance / radius)^-α. */
  spread(power: usize, direction: usize, count: i32, sector: i32, random: Stream): void {
    const first = i32x4.splat(sector * this.directionsPerSector);
    const choices = i32x4.splat(this.directionsPerSector);
    const nearShare = f32x4.splat(this.nearShare);
    const slope = f32x4.splat(-this.pathLossExponent / 2);
    for (let i = 0; i < count; i += LANES) {
      store4(direction, i, i32x4.add(first, random.below4(choices)));
      store4(power, i, Lanes.log2(f32x4.pmax(random.uniform4(), nearShare)));
    }
    for (let i = 0; i < count; i += LANES) store4(power, i, Lanes.exp2(f32x4.mul(slope, load4(power, i))));
  }

  /** The second half of `place`. */
  shadowDevices(power: usize, count: i32, random: Stream): void {
    shadow(power, count, this.fixedShadowing, random);
  }

  /** Multiplies `power`: f32[count] by the shadowing of one attempt each, in whole vectors. */
  shadowAttempts(power: usize, count: i32, random: Stream): void {
    shadow(power, count, this.attemptShadowing, random);
  }

  /**
   * One attempt of each device: writes `power`: f32[count], shadowed, and `preamble`: i32[count], in whole vectors.
   * One uniform fraction times the number of preambles gives both: its whole part picks one, and the rest is still uniform.
   */
  attempt(power: usize, preamble: usize, meanPower: usize, count: i32, preambles: i32, random: Stream): void {
    const table = this.attemptShadowing;
    const choices = i32x4.splat(preambles);
    if (count > 0) random.fillBits(preamble, at<u32>(preamble, count));
    for (let i = 0; i < count; i += LANES) {
      const bits = load4(preamble, i);
      store4(preamble, i, wholePart(bits, choices));
      let sent = load4(meanPower, i);
      if (table) sent = f32x4.mul(sent, Shadowing.ratios(table, i32x4.mul(bits, choices)));
      store4(power, i, sent);
    }
  }


  @inline sectorOf(direction: i32): i32 {
    return <i32>((<u64>direction * this.sectorsPerDirection) >> 32);
  }
}

/** ⌊u · bound⌋ for the fraction u = bits / 2³², cut to 22 bits so that a bound of 1024 fits. */
function wholePart(bits: v128, bounds: v128): v128 {
  return i32x4.shr_u(i32x4.mul(i32x4.shr_u(bits, 10), bounds), 22);
}

function shadow(power: usize, count: i32, table: usize, random: Stream): void {
  if (!table) return;
  for (let i = 0; i < count; i += LANES) {
    store4(power, i, f32x4.mul(load4(power, i), Shadowing.ratios(table, random.bits4())));
  }
}

export function createCell(
  sectors: i32,
  pathLossExponent: f32,
  nearShare: f32,
  fixedShadowingDb: f32,
  shadowingDb: f32,
  spacing: f32,
  maxElements: i32,
): usize {
  const cell = create<Cell>();
  cell.sectors = sectors;
  cell.directionsPerSector = (DIRECTIONS + sectors - 1) / sectors;
  cell.sectorsPerDirection = ((<u64>1) << 32) / cell.directionsPerSector + 1;
  cell.pathLossExponent = pathLossExponent;
  cell.nearShare = nearShare;
  if (fixedShadowingDb > 0) cell.fixedShadowing = tabulateShadowing(fixedShadowingDb);
  if (shadowingDb > 0) cell.attemptShadowing = tabulateShadowing(shadowingDb);

  const directions = sectors * cell.directionsPerSector;
  const anglesDeg = allocateArray<f32>(directions);
  for (let d = 0; d < directions; d++) {
    set<f32>(anglesDeg, d, <f32>(((<f64>d + 0.5) * 360) / directions - 180.0 / sectors));
  }
  cell.antenna = changetype<Antenna>(createAntenna(anglesDeg, directions, spacing, maxElements));
  return changetype<usize>(cell);
}

export function cellAntenna(cell: usize): usize {
  return changetype<usize>(changetype<Cell>(cell).antenna);
}
