import { Lanes } from "../math/elementary";
import { LANES, at, get, load4, padded, set, splat4, store4, within4 } from "../math/lanes";
import { allocateArray, create, reserve } from "../memory";
import { Antenna } from "./antenna";
import { LinearArray, elementsForWidth } from "./array-factor";

/** In `serving`, marks a direction whose gains have not been worked out. */
const UNKNOWN: u8 = 255;

/**
 * Beams that tile the circle (eq. 1), with their gains towards each of an antenna's directions.
 * Gains are worked out when first needed, so steering costs in proportion to the devices that then send.
 */
@unmanaged
export class Layout {
  antenna: Antenna;
  beams: i32;
  /** `beams`, padded to whole vectors. */
  stride: i32;
  /** f64[beams], rising. Beam i spans from edge i to the next. Write them, then call `steer`. */
  edgesDeg: usize;
  /** f32[stride] each: where a beam starts, in turns past the first edge; its centre; its element count. */
  starts: usize;
  centreSines: usize;
  centreCosines: usize;
  elements: usize;
  firstEdgeTurns: f32;
  /** f32[directions][stride], zero in the padding. */
  gains: usize;
  /** u8[directions]: the beam whose span holds the direction. */
  serving: usize;
  unknownCount: i32;

  steer(): void {
    const antenna = this.antenna;
    const first = get<f64>(this.edgesDeg, 0);
    for (let b = 0; b < this.beams; b++) {
      const start = (get<f64>(this.edgesDeg, b) - first) / 360;
      const end = b + 1 < this.beams ? (get<f64>(this.edgesDeg, b + 1) - first) / 360 : 1;
      set<f32>(this.starts, b, <f32>start);
      set<f32>(this.centreSines, b, <f32>(first / 360 + (start + end) / 2));
      set<f32>(this.elements, b, <f32>elementsForWidth(end - start, antenna.spacing, antenna.maxElements));
    }
    for (let b = 0; b < this.beams; b += LANES) {
      const centre = load4(this.centreSines, b);
      store4(this.centreSines, b, Lanes.sinTurns(centre));
      store4(this.centreCosines, b, Lanes.cosTurns(centre));
    }
    this.firstEdgeTurns = <f32>first / 360;
    memory.fill(this.serving, UNKNOWN, antenna.directions);
    this.unknownCount = antenna.directions;
  }

  /** Makes `gains` and `serving` valid for `directions`: i32[count]. */
  cover(directions: usize, count: i32): void {
    if (this.unknownCount == 0) return;
    const serving = this.serving;
    for (let i = 0; i < count; i++) {
      const direction = get<i32>(directions, i);
      if (get<u8>(serving, direction) == UNKNOWN) this.workOut(direction);
    }
  }

  /** Lanes are beams. */
  workOut(direction: i32): void {
    const antenna = this.antenna;
    const sine = splat4(antenna.sines, direction);
    const cosine = splat4(antenna.cosines, direction);
    const halfSpacing = f32x4.splat(antenna.spacing / 2);
    const offset = get<f32>(antenna.turns, direction) - this.firstEdgeTurns;
    const pastFirstEdge = f32x4.splat(offset - floor(offset));
    const row = at<f32>(this.gains, direction * this.stride);
    let started = 0;
    for (let b = 0; b < this.beams; b += LANES) {
      const real = within4(b, this.beams);
      const offCentre = f32x4.sub(
        f32x4.mul(sine, load4(this.centreCosines, b)),
        f32x4.mul(cosine, load4(this.centreSines, b)),
      );
      store4(row, b, v128.and(real, LinearArray.gain(offCentre, load4(this.elements, b), halfSpacing)));
      started += popcnt(i32x4.bitmask(v128.and(real, f32x4.le(load4(this.starts, b), pastFirstEdge))));
    }
    set<u8>(this.serving, direction, <u8>(started - 1));
    this.unknownCount--;
  }
}

/** A layout of fewer than 255 beams, yet to be steered. */
export function createLayout(antenna: usize, beams: i32): usize {
  const layout = create<Layout>();
  layout.antenna = changetype<Antenna>(antenna);
  layout.beams = beams;
  layout.stride = padded(beams);
  layout.edgesDeg = allocateArray<f64>(beams);
  layout.starts = allocateArray<f32>(beams);
  layout.centreSines = allocateArray<f32>(beams);
  layout.centreCosines = allocateArray<f32>(beams);
  layout.elements = allocateArray<f32>(beams);
  layout.gains = reserve(<f64>layout.antenna.directions * <f64>(layout.stride * sizeof<f32>()));
  layout.serving = allocateArray<u8>(layout.antenna.directions);
  return changetype<usize>(layout);
}

export function layoutBeams(layout: usize): i32 {
  return changetype<Layout>(layout).beams;
}

export function layoutEdges(layout: usize): usize {
  return changetype<Layout>(layout).edgesDeg;
}

export function steerLayout(layout: usize): void {
  changetype<Layout>(layout).steer();
}

/** Works out every direction of a layout just steered, which spares each later slot the search for new ones. */
export function tabulateLayout(address: usize): void {
  const layout = changetype<Layout>(address);
  for (let direction = 0; direction < layout.antenna.directions; direction++) layout.workOut(direction);
}
