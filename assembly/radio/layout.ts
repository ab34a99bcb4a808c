import { Span, alignNext, mark, reserve, rewind } from "../core";
import { LANES, mulAdd4, padded, within4 } from "../math/lanes";
import { Lanes } from "../math/elementary";
import { Antenna } from "./antenna";
import { LinearArray, elementsForWidth } from "./array-factor";
import { Cell } from "./cell";

/** Working out every direction costs about as much as searching for new ones among this many senders for each. */
const SEARCHES_PER_DIRECTION = 16;

/**
 * Beams that tile the circle (eq. 1), with their gains towards each of an antenna's directions.
 * Gains are worked out when first needed, so steering costs in proportion to the devices that then send.
 */
@unmanaged
export class Layout {
  /** 0 until it is steered. */
  beams: i32;
  /** Unless their backs are weakened, equal beams that face apart have one pattern. So where the second half repeats the first, this is half of `beams`. */
  patterns: i32;
  /** Rising. Beam i covers the arc from edge i to the next. */
  private edgesDeg: Span<f64> = reserve<f64>(this.maxBeams);
  private firstEdgeTurns: f32;
  /** By beam: where it starts, in turns past the first edge; its centre; its element count. */
  private starts: Span<f32> = reserve<f32>(this.maxBeams);
  private centreTurns: Span<f32> = reserve<f32>(this.maxBeams);
  private centreSines: Span<f32> = reserve<f32>(this.maxBeams);
  private centreCosines: Span<f32> = reserve<f32>(this.maxBeams);
  private elements: Span<f32> = reserve<f32>(this.maxBeams);
  /** [direction][rowLength]: the gain of each pattern, padded with zeros to whole vectors. */
  gains: Span<f32>;
  rowLength: i32;
  /** By direction, of the beam whose arc holds it: its gain (f32), then its offset in a row of `gains`, in bytes (i32). */
  ownBeam: Span<u64> = reserve<u64>(this.antenna.directions);
  private ownBeamIndex: Span<u8> = reserve<u8>(this.antenna.directions);
  /** Room for footprint.ts, which has four kinds of mean. */
  footprint: Span<f32> = reserve<f32>(4 * this.antenna.sectors, padded(this.maxBeams));
  hasFootprint: bool;
  /** By direction: whether its entries in `gains` and `ownBeam` have been worked out. */
  private known: Span<bool> = reserve<bool>(this.antenna.directions);
  private unknownCount: i32;
  /** How many more senders to search for new directions, before all are worked out. */
  private searchesLeft: i32;

  constructor(
    private antenna: Antenna,
    private maxBeams: i32,
  ) {
    // So that no row of two vectors straddles cache lines.
    alignNext(32);
    this.gains = reserve<f32>(antenna.directions, padded(maxBeams));
  }

  hasEdges(edgesDeg: Span<f64>, beams: i32): bool {
    if (beams != this.beams) return false;
    const own = this.edgesDeg;
    for (let b = 0; b < beams; b++) if (own[b] != edgesDeg[b]) return false;
    return true;
  }

  steer(edgesDeg: Span<f64>, beams: i32): void {
    this.beams = beams;
    this.edgesDeg.copy(edgesDeg, beams);
    const antenna = this.antenna;
    const first = this.edgesDeg[0];
    for (let b = 0; b < this.beams; b++) {
      const start = (this.edgesDeg[b] - first) / 360;
      const end = b + 1 < this.beams ? (this.edgesDeg[b + 1] - first) / 360 : 1;
      assert(end >= start, "a layout's edges must rise, over less than a turn");
      this.starts[b] = <f32>start;
      this.centreTurns[b] = <f32>(first / 360 + (start + end) / 2);
      this.elements[b] = <f32>elementsForWidth(end - start, antenna.array.spacing, antenna.array.maxElements);
    }
    for (let b = 0; b < this.beams; b += LANES) {
      const centre = this.centreTurns.load4(b);
      this.centreSines.store4(b, Lanes.sinTurns(centre));
      this.centreCosines.store4(b, Lanes.cosTurns(centre));
    }
    this.patterns = this.repeatsAfterHalfATurn() ? this.beams / 2 : this.beams;
    this.rowLength = padded(this.patterns);
    this.firstEdgeTurns = <f32>first / 360;
    this.hasFootprint = false;
    this.known.clear(antenna.directions);
    this.unknownCount = antenna.directions;
    this.searchesLeft = <i32>min(<i64>SEARCHES_PER_DIRECTION * antenna.directions, i32.MAX_VALUE);
  }

  /** Works out every direction, which spares each later slot the search for new ones. */
  tabulate(): void {
    if (this.unknownCount == 0) return;
    const count = this.antenna.directions;
    const scratch = mark();
    const all = reserve<i32>(count);
    for (let d = 0; d < count; d++) all[d] = d;
    this.addDirections(all, count);
    rewind(scratch);
  }


  @inline patternOf(beam: i32): i32 {
    return beam - this.patterns * <i32>(beam >= this.patterns);
  }

  /**
   * The beam at which a base station counts a decoded device. Where any beam may decode it, the station cannot know
   * whose arc holds it, so it is the first of those at which the device is strongest.
   */
  @inline creditedBeam(direction: i32, anyBeam: bool): i32 {
    if (!anyBeam) return this.ownBeamIndex[direction];
    const gains = this.gains.from(direction * this.rowLength);
    let strongest = 0;
    for (let b = 1; b < this.patterns; b++) strongest = gains[b] > gains[strongest] ? b : strongest;
    return strongest;
  }

  private repeatsAfterHalfATurn(): bool {
    const half = this.beams / 2;
    let repeats = 2 * half == this.beams && this.antenna.array.backGain == 1;
    for (let b = 0; repeats && b < half; b++) {
      const apartDeg = this.edgesDeg[half + b] - this.edgesDeg[b];
      repeats = abs(apartDeg - 180) < 1e-9 && this.elements[half + b] == this.elements[b];
    }
    return repeats;
  }

  /** Makes `gains` and `ownBeam` valid for these directions. */
  cover(directions: Span<i32>, count: i32): void {
    if (this.unknownCount == 0) return;
    this.searchesLeft -= count;
    if (this.searchesLeft < 0) this.tabulate();
    else this.addDirections(directions, count);
  }

  private addDirections(directions: Span<i32>, count: i32): void {
    const known = this.known;
    const scratch = mark();
    const fresh = reserve<i32>(count);
    let freshCount = 0;
    for (let i = 0; i < count; i++) {
      const direction = directions[i];
      if (known[direction]) continue;
      known[direction] = true;
      fresh[freshCount++] = direction;
    }
    if (freshCount > 0) {
      this.findGains(fresh, freshCount);
      this.findOwnBeams(fresh, freshCount);
      this.unknownCount -= freshCount;
    }
    rewind(scratch);
  }

  /** Lanes are beams. */
  private findGains(directions: Span<i32>, count: i32): void {
    const sines = this.antenna.sines;
    const cosines = this.antenna.cosines;
    const array = this.antenna.array;
    const spacing = f32x4.splat(array.spacing);
    const rowLength = this.rowLength;
    for (let b = 0; b < this.patterns; b += LANES) {
      const real = within4(b, this.patterns);
      const centreSine = this.centreSines.load4(b);
      const centreCosine = this.centreCosines.load4(b);
      const elements = this.elements.load4(b);
      const column = this.gains.from(b);
      for (let i = 0; i < count; i++) {
        const d = directions[i];
        const sine = f32x4.sub(
          f32x4.mul(sines.splat4(d), centreCosine),
          f32x4.mul(cosines.splat4(d), centreSine),
        );
        column.store4(d * rowLength, v128.and(real, LinearArray.gain(sine, elements, spacing)));
      }
      if (!array.arrayGain && array.backGain == 1) continue;
      const front = array.arrayGain ? v128.and(real, elements) : f32x4.splat(1);
      const back = f32x4.mul(front, f32x4.splat(this.beams > 1 ? array.backGain : 1));
      for (let i = 0; i < count; i++) {
        const d = directions[i];
        const cosine = mulAdd4(cosines.splat4(d), centreCosine, f32x4.mul(sines.splat4(d), centreSine));
        const factor = v128.bitselect(back, front, f32x4.lt(cosine, f32x4.splat(0)));
        column.store4(d * rowLength, f32x4.mul(factor, column.load4(d * rowLength)));
      }
    }
  }

  /** A direction's beam is the number of later edges that it has passed. */
  private findOwnBeams(directions: Span<i32>, count: i32): void {
    const allTurns = this.antenna.turns;
    const scratch = mark();
    const turns = reserve<f32>(count);
    const beams = reserve<i32>(count);
    for (let i = 0; i < count; i++) turns[i] = allTurns[directions[i]];
    const firstEdge = f32x4.splat(this.firstEdgeTurns);
    for (let i = 0; i < count; i += LANES) {
      const offset = f32x4.sub(turns.load4(i), firstEdge);
      const pastFirstEdge = f32x4.sub(offset, f32x4.floor(offset));
      let beam = i32x4.splat(0);
      for (let b = 1; b < this.beams; b++)
        beam = i32x4.sub(beam, f32x4.le(this.starts.splat4(b), pastFirstEdge));
      beams.store4(i, beam);
    }
    for (let i = 0; i < count; i++) {
      const d = directions[i];
      const beam = beams[i];
      const column = this.patternOf(beam);
      this.ownBeamIndex[d] = <u8>beam;
      const entry = this.ownBeam.from(d);
      entry.as<f32>()[0] = this.gains[d * this.rowLength + column];
      entry.as<i32>()[1] = 4 * column;
    }
    rewind(scratch);
  }
}

export function createLayout(cell: Cell, edgesDeg: Span<f64>, beams: i32): Layout {
  const layout = new Layout(cell.antenna, beams);
  layout.steer(edgesDeg, beams);
  return layout;
}
