// Places beam edges from the backlog n per sector. Edges lie on a grid whose point 0, always an edge, lies
// `offsetDeg` past the centre of the busiest sector. Sectors are counted from that one, so one table of arcs serves them all.
// An arc scores Σ nⱼ uⱼ / (Σ nⱼ lⱼ + slack), with the u and l of arcs.ts, and a layout the sum of its arcs.
import { Span, allocate, reserve } from "../core";
import { LANES, padded, within4 } from "../math/lanes";
import { Cell } from "./cell";
import {
  HEARD,
  PAIR_ITEMS,
  WHOLE,
  arcAt,
  arcCount,
  firstEqualArc,
  tabulateArcs,
  tabulateSlacks,
  tileItems,
} from "./arcs";

const IMPOSSIBLE: f32 = -1e30;

function dotAdd(pair: v128, shares: v128, sum: v128): v128 {
  return i32x4.add(sum, i32x4.dot_i16x8_s(pair, shares));
}

/** `scale` turns devices into shares. */
function scoreOf(useful: v128, heard: v128, slackDevices: v128, scale: v128): v128 {
  const slack = f32x4.mul(f32x4.mul(slackDevices, scale), f32x4.splat(WHOLE));
  return f32x4.div(f32x4.convert_i32x4_s(useful), f32x4.add(f32x4.convert_i32x4_s(heard), slack));
}

/** Plans layouts of `beams` beams with edges on a grid of `points`, which is a multiple of `beams`. */
@unmanaged
export class Planner {
  private sectors: i32;
  private tiles: Span<i16>;
  /** By arc. */
  private slacks: Span<f32>;
  private scores: Span<f32> = allocate<f32>(arcCount(this.points, this.beams));
  /** By sector: its share of the backlog, in units of 1/WHOLE. */
  private shares: Span<i16>;
  /** [arcs][stride]: the best total of that many arcs, by the point at which they end. */
  private stride: i32 = padded(this.points + LANES);
  private best: Span<f32> = reserve<f32>(this.beams, this.stride).fill(IMPOSSIBLE, this.beams * this.stride);
  /** By sector: the devices to plan for. Write them, then call `plan`. */
  backlog: Span<f32> = allocate<f32>(this.cell.sectors);
  /** The last plan. */
  edgesDeg: Span<f64> = allocate<f64>(this.beams);

  /** `minGain` is the share by which a plan must outscore equal beams with beam 0 centred on 0°. */
  constructor(
    private cell: Cell,
    public beams: i32,
    private points: i32,
    private offsetDeg: f64,
    slackByElements: Span<f32>,
    private minGain: f32,
  ) {
    this.sectors = cell.sectors;
    this.tiles = tabulateArcs(cell, beams, points, offsetDeg / 360);
    this.slacks = tabulateSlacks(cell, beams, points, slackByElements);
    this.shares = allocate<i16>(cell.sectors);
    this.best[0] = 0;
  }

  plan(): void {
    const backlog = this.backlog;
    const sectors = this.sectors;
    let busiest = 0;
    for (let j = 1; j < sectors; j++) if (backlog[j] > backlog[busiest]) busiest = j;
    this.scoreArcs(busiest, 0, firstEqualArc(this.points));
    this.addUpArcs();
    const centreDeg = (360.0 * busiest) / sectors;
    const planned = this.traceEdges(centreDeg + this.offsetDeg);
    // The grid cannot centre a beam on the busiest sector, and the score is too rough to trust for a small gain.
    const centred = this.scoreEqualBeams(busiest);
    if (max(planned, centred) <= (1 + this.minGain) * this.scoreEqualBeams(0)) this.equalEdges(0);
    else if (centred > planned) this.equalEdges(centreDeg);
  }

  /** The score of equal beams with beam 0 centred on `sector`. */
  private scoreEqualBeams(sector: i32): f32 {
    const first = firstEqualArc(this.points);
    this.scoreArcs(sector, first, arcCount(this.points, this.beams));
    let score: f32 = 0;
    for (let b = 0; b < this.beams; b++) score += this.scores[first + b];
    return score;
  }

  private equalEdges(centreDeg: f64): void {
    for (let b = 0; b < this.beams; b++) this.edgesDeg[b] = centreDeg + ((<f64>b - 0.5) * 360) / this.beams;
  }

  /** Scores arcs `first` to before `end`, with sectors counted from `origin`. */
  private scoreArcs(origin: i32, first: i32, end: i32): void {
    const sectors = this.sectors;
    const shares = this.shares;
    const backlog = this.backlog;
    let devices: f32 = 0;
    for (let j = 0; j < sectors; j++) devices += backlog[j];
    const scale = WHOLE / max(devices, 1);
    for (let j = 0, k = origin; j < sectors; j++, k = k + 1 < sectors ? k + 1 : 0) {
      shares[j] = <i16>(scale * backlog[k]);
    }

    const scores = this.scores;
    const slacks = this.slacks;
    const scale4 = f32x4.splat(scale);
    const items = tileItems(sectors);
    // Two tiles at a time share the loads of the backlog.
    let tile = this.tiles.from((first / LANES) * items);
    for (let arc = first; arc < end; arc += 2 * LANES, tile = tile.from(items)) {
      let useful = i32x4.splat(0);
      let heard = useful;
      let nextUseful = useful;
      let nextHeard = useful;
      for (let pair = shares.as<i32>(), last = tile.from(items); tile < last; tile = tile.from(PAIR_ITEMS)) {
        const n = pair.splat4(0);
        const nextTile = tile.from(items);
        useful = dotAdd(n, tile.load4(0), useful);
        heard = dotAdd(n, tile.load4(HEARD), heard);
        nextUseful = dotAdd(n, nextTile.load4(0), nextUseful);
        nextHeard = dotAdd(n, nextTile.load4(HEARD), nextHeard);
        pair = pair.from(1);
      }
      scores.store4(arc, scoreOf(useful, heard, slacks.load4(arc), scale4));
      scores.store4(arc + LANES, scoreOf(nextUseful, nextHeard, slacks.load4(arc + LANES), scale4));
    }
  }

  /** Fills `best`, by dynamic programming over the number of arcs. Lanes are ends. */
  private addUpArcs(): void {
    const grid = this.scores;
    // An arc cannot end at or before its start.
    for (let start = 0; start < this.points; start++) {
      const arc = arcAt(start, start + 1) & -LANES;
      grid.store4(arc, v128.bitselect(f32x4.splat(IMPOSSIBLE), grid.load4(arc), within4(0, start & 3)));
    }
    for (let arcs = 1; arcs < this.beams; arcs++) {
      const before = this.best.from((arcs - 1) * this.stride);
      const firstStart = (arcs - 1) & -LANES;
      for (let end = firstStart + 1; end <= this.points - this.beams + arcs; end += LANES) {
        let top = f32x4.splat(IMPOSSIBLE);
        let scores = this.scores.from(arcAt(firstStart, end));
        // The first arc starts at point 0.
        const stop = before.from(arcs == 1 ? 1 : end);
        for (
          let from = before.from(firstStart);
          from < stop;
          from = from.from(4), scores = scores.from(4 * LANES)
        ) {
          const a = f32x4.add(from.splatLane(0), scores.load4(0));
          const b = f32x4.add(from.splatLane(1), scores.load4(LANES));
          const c = f32x4.add(from.splatLane(2), scores.load4(2 * LANES));
          const d = f32x4.add(from.splatLane(3), scores.load4(3 * LANES));
          top = f32x4.pmax(top, f32x4.pmax(f32x4.pmax(a, b), f32x4.pmax(c, d)));
        }
        before.store4(this.stride + end, top);
      }
    }
  }

  /** Writes the edges of the best layout, back from the full circle, and returns its score. */
  private traceEdges(firstEdgeDeg: f64): f32 {
    let score: f32 = 0;
    for (let beam = this.beams - 1, end = this.points; beam >= 0; beam--) {
      const before = this.best.from(beam * this.stride);
      const scores = this.scores.from(arcAt(0, end));
      let chosen = beam;
      let top = IMPOSSIBLE;
      for (let start = beam; start < end; start++) {
        const total = before[start] + scores[LANES * start];
        if (total <= top) continue;
        top = total;
        chosen = start;
      }
      this.edgesDeg[beam] = firstEdgeDeg + (360.0 * chosen) / this.points;
      score = max(score, top);
      end = chosen;
    }
    return score;
  }
}

export function createPlanner(
  cell: Cell,
  beams: i32,
  points: i32,
  offsetDeg: f64,
  slackByElements: Span<f32>,
  minGain: f32,
): Planner {
  return new Planner(cell, beams, points, offsetDeg, slackByElements, minGain);
}

export function planEdges(planner: Planner): void {
  planner.plan();
}
