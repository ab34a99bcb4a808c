import { Lanes } from "../math/elementary";
import { LANES, at, get, load4, padded, set, splat4, store4, within4 } from "../math/lanes";
import { create, mark, reserve, rewind } from "../core/arena";
import { Antenna } from "./antenna";
import { LinearArray, elementsForWidth } from "./array-factor";

/**
 * Beams that tile the circle (eq. 1), with their gains towards each of an antenna's directions.
 * Gains are worked out when first needed, so steering costs in proportion to the devices that then send.
 */
@unmanaged
export class Layout {
  antenna: Antenna;
  beams: i32;
  /** Equal beams that face apart have one pattern. So where the second half repeats the first, this is half of `beams`. */
  patterns: i32;
  /** The size of a row of `gains`: f32[patterns], padded with zeros to whole vectors. */
  rowBytes: i32;
  /** f64[beams], rising. Beam i spans from edge i to the next. Write them, then call `steer`. */
  edgesDeg: usize;
  /** f32[beams] each: where a beam starts, in turns past the first edge; its centre; its element count. */
  starts: usize;
  centreSines: usize;
  centreCosines: usize;
  elements: usize;
  firstEdgeTurns: f32;
  /** A row for each direction. */
  gains: usize;
  /** [directions][f32, i32]: the gain of the beam whose span holds the direction, and its byte offset in a row. */
  own: usize;
  /** bool[directions]: whether its entries in `gains` and `own` have been worked out. */
  known: usize;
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
    this.patterns = this.repeatsAfterHalfATurn() ? this.beams / 2 : this.beams;
    this.rowBytes = 4 * padded(this.patterns);
    this.firstEdgeTurns = <f32>first / 360;
    memory.fill(this.known, 0, antenna.directions);
    this.unknownCount = antenna.directions;
  }

  private repeatsAfterHalfATurn(): bool {
    const half = this.beams / 2;
    let repeats = 2 * half == this.beams;
    for (let b = 0; repeats && b < half; b++) {
      const apartDeg = get<f64>(this.edgesDeg, half + b) - get<f64>(this.edgesDeg, b);
      repeats = abs(apartDeg - 180) < 1e-9 && get<f32>(this.elements, half + b) == get<f32>(this.elements, b);
    }
    return repeats;
  }

  /** Makes `gains` and `own` valid for `directions`: i32[count]. */
  cover(directions: usize, count: i32): void {
    if (this.unknownCount == 0) return;
    const known = this.known;
    const scratch = mark();
    const fresh = reserve(<f64>count * 4);
    let freshCount = 0;
    for (let i = 0; i < count; i++) {
      const direction = get<i32>(directions, i);
      if (get<bool>(known, direction)) continue;
      set<bool>(known, direction, true);
      set<i32>(fresh, freshCount++, direction);
    }
    if (freshCount > 0) {
      this.findGains(fresh, freshCount);
      this.findOwnBeams(fresh, freshCount);
      this.unknownCount -= freshCount;
    }
    rewind(scratch);
  }

  /** Lanes are beams. */
  private findGains(directions: usize, count: i32): void {
    const sines = this.antenna.sines;
    const cosines = this.antenna.cosines;
    const spacing = f32x4.splat(this.antenna.spacing);
    const rowBytes = this.rowBytes;
    for (let b = 0; b < this.patterns; b += LANES) {
      const real = within4(b, this.patterns);
      const centreSine = load4(this.centreSines, b);
      const centreCosine = load4(this.centreCosines, b);
      const elements = load4(this.elements, b);
      const column = at<f32>(this.gains, b);
      for (let i = 0; i < count; i++) {
        const d = get<i32>(directions, i);
        const sine = f32x4.sub(
          f32x4.mul(splat4(sines, d), centreCosine),
          f32x4.mul(splat4(cosines, d), centreSine),
        );
        v128.store(column + d * rowBytes, v128.and(real, LinearArray.gain(sine, elements, spacing)));
      }
    }
  }

  /** A direction's beam is the number of later edges that it has passed. */
  private findOwnBeams(directions: usize, count: i32): void {
    const turns = this.antenna.turns;
    const scratch = mark();
    const beams = reserve(<f64>count * 4);
    for (let i = 0; i < count; i++) set<f32>(beams, i, get<f32>(turns, get<i32>(directions, i)));
    const firstEdge = f32x4.splat(this.firstEdgeTurns);
    for (let i = 0; i < count; i += LANES) {
      const offset = f32x4.sub(load4(beams, i), firstEdge);
      const pastFirstEdge = f32x4.sub(offset, f32x4.floor(offset));
      let beam = i32x4.splat(0);
      for (let b = 1; b < this.beams; b++)
        beam = i32x4.sub(beam, f32x4.le(splat4(this.starts, b), pastFirstEdge));
      store4(beams, i, beam);
    }
    for (let i = 0; i < count; i++) {
      const d = get<i32>(directions, i);
      const beam = get<i32>(beams, i);
      const column = 4 * (beam - this.patterns * <i32>(beam >= this.patterns));
      const entry = at<u64>(this.own, d);
      store<f32>(entry, load<f32>(this.gains + d * this.rowBytes + column));
      store<i32>(entry, column, 4);
    }
    rewind(scratch);
  }
}

/** A layout yet to be steered. Its edges equal no others. */
export function createLayout(antenna: usize, beams: i32): usize {
  const layout = create<Layout>();
  layout.antenna = changetype<Antenna>(antenna);
  layout.beams = beams;
  layout.edgesDeg = reserve(<f64>beams * 8);
  layout.starts = reserve(<f64>beams * 4);
  layout.centreSines = reserve(<f64>beams * 4);
  layout.centreCosines = reserve(<f64>beams * 4);
  layout.elements = reserve(<f64>beams * 4);
  set<f64>(layout.edgesDeg, 0, NaN);
  const directions = <f64>layout.antenna.directions;
  // Aligned, so that no row of two vectors straddles cache lines.
  layout.gains = (reserve(directions * <f64>padded(beams) * 4 + 16) + 16) & -32;
  layout.own = reserve(directions * 8);
  layout.known = reserve(directions);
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
  const count = layout.antenna.directions;
  const scratch = mark();
  const all = reserve(<f64>count * 4);
  for (let d = 0; d < count; d++) set<i32>(all, d, d);
  layout.cover(all, count);
  rewind(scratch);
}
