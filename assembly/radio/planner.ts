// Places beam edges from the backlog n per sector. Edges lie on a grid whose point 0, always an edge, is the
// centre of the busiest sector. Sectors are counted from that one, so one table of spans serves them all.
// A span scores Σ nⱼ uⱼ / (Σ nⱼ lⱼ + slack), and a layout the sum of its spans.
import { LANES, at, get, load4, padded, set, store4, within4 } from "../math/lanes";
import { allocateArray, create } from "../core/arena";
import { Cell, cellAntenna } from "./cell";
import { Layout, createLayout } from "./layout";
import { PAIR_BYTES, WHOLE, firstEqualSpan, spanAt, spanCount, tabulateSpans, tileBytes } from "./spans";

/** Beams in all the layouts that a planner keeps. */
const KEPT_BEAMS = 512;
const IMPOSSIBLE: f32 = -1e30;

function dotAdd(pair: v128, shares: usize, sum: v128): v128 {
  return i32x4.add(sum, i32x4.dot_i16x8_s(pair, v128.load(shares)));
}

function scoreOf(useful: v128, heard: v128, slack: v128): v128 {
  return f32x4.div(f32x4.convert_i32x4_s(useful), f32x4.add(f32x4.convert_i32x4_s(heard), slack));
}


@unmanaged
export class Planner {
  sectors: i32;
  beams: i32;
  points: i32;
  slack: f32;
  /** The share by which a plan must outscore equal beams with beam 0 centred on 0°. */
  minGain: f32;
  /** From `tabulateSpans`, and an f32 for each span. */
  tiles: usize;
  scores: usize;
  /** i16[sectors]: each sector's share of the backlog, in units of 1/WHOLE. */
  load: usize;
  /** f32[beams][stride]: the best total of that many spans, by the point at which they end. */
  best: usize;
  stride: i32;
  /** f64[beams]: the plan in hand. */
  edgesDeg: usize;
  /** Layout[kept], by a hash of their edges. Plans recur, and a layout keeps the gains that it has worked out. */
  layouts: usize;
  kept: i32;

  /** The layout for `backlog`: i32[sectors], good until the next plan. */
  plan(backlog: usize): Layout {
    const sectors = this.sectors;
    let busiest = 0;
    for (let j = 1; j < sectors; j++) if (get<i32>(backlog, j) > get<i32>(backlog, busiest)) busiest = j;
    this.scoreSpans(backlog, busiest, 0, firstEqualSpan(this.points));
    this.addUpSpans();
    const centreDeg = (360.0 * busiest) / sectors;
    const planned = this.traceEdges(centreDeg);
    // The grid cannot centre a beam on the busiest sector, and the score is too rough to trust for a small gain.
    const centred = this.scoreEqualBeams(backlog, busiest);
    if (max(planned, centred) <= (1 + this.minGain) * this.scoreEqualBeams(backlog, 0)) this.equalEdges(0);
    else if (centred > planned) this.equalEdges(centreDeg);
    return this.layoutOfPlan();
  }

  /** The score of equal beams with beam 0 centred on `sector`. */
  private scoreEqualBeams(backlog: usize, sector: i32): f32 {
    const first = firstEqualSpan(this.points);
    this.scoreSpans(backlog, sector, first, spanCount(this.points, this.beams));
    let score: f32 = 0;
    for (let b = 0; b < this.beams; b++) score += get<f32>(this.scores, first + b);
    return score;
  }

  private equalEdges(centreDeg: f64): void {
    for (let b = 0; b < this.beams; b++)
      set<f64>(this.edgesDeg, b, centreDeg + ((<f64>b - 0.5) * 360) / this.beams);
  }

  /** Scores spans `first` to before `end`, with sectors counted from `origin`. */
  private scoreSpans(backlog: usize, origin: i32, first: i32, end: i32): void {
    const sectors = this.sectors;
    const load = this.load;
    let devices = 0;
    for (let j = 0; j < sectors; j++) devices += get<i32>(backlog, j);
    const scale = WHOLE / <f32>max(devices, 1);
    for (let j = 0, k = origin; j < sectors; j++, k = k + 1 < sectors ? k + 1 : 0) {
      set<i16>(load, j, <i16>(scale * <f32>get<i32>(backlog, k)));
    }

    const scores = this.scores;
    const slack = f32x4.splat(this.slack * scale * WHOLE);
    const bytes = tileBytes(sectors);
    // Two tiles at a time share the loads of the backlog.
    for (
      let span = first, tile = this.tiles + (first / LANES) * bytes;
      span < end;
      span += 2 * LANES, tile += bytes
    ) {
      let useful = i32x4.splat(0);
      let heard = useful;
      let nextUseful = useful;
      let nextHeard = useful;
      for (let pair = load, last = tile + bytes; tile < last; pair += 4, tile += PAIR_BYTES) {
        const n = v128.load32_splat(pair);
        useful = dotAdd(n, tile, useful);
        heard = dotAdd(n, tile + 16, heard);
        nextUseful = dotAdd(n, tile + bytes, nextUseful);
        nextHeard = dotAdd(n, tile + bytes + 16, nextHeard);
      }
      store4(scores, span, scoreOf(useful, heard, slack));
      store4(scores, span + LANES, scoreOf(nextUseful, nextHeard, slack));
    }
  }

  /** Fills `best`, by dynamic programming over the number of spans. Lanes are ends. */
  private addUpSpans(): void {
    const grid = this.scores;
    // A span cannot end at or before its start.
    for (let start = 0; start < this.points; start++) {
      const span = spanAt(start, start + 1) & -LANES;
      store4(grid, span, v128.bitselect(f32x4.splat(IMPOSSIBLE), load4(grid, span), within4(0, start & 3)));
    }
    for (let spans = 1; spans < this.beams; spans++) {
      const before = at<f32>(this.best, (spans - 1) * this.stride);
      const firstStart = (spans - 1) & -LANES;
      for (let end = firstStart + 1; end <= this.points - this.beams + spans; end += LANES) {
        let top = f32x4.splat(IMPOSSIBLE);
        let scores = at<f32>(this.scores, spanAt(firstStart, end));
        // The first span starts at point 0.
        const last = at<f32>(before, spans == 1 ? 0 : end - 1);
        for (let from = at<f32>(before, firstStart); from <= last; from += 16, scores += 64) {
          const a = f32x4.add(v128.load32_splat(from, 0), v128.load(scores, 0));
          const b = f32x4.add(v128.load32_splat(from, 4), v128.load(scores, 16));
          const c = f32x4.add(v128.load32_splat(from, 8), v128.load(scores, 32));
          const d = f32x4.add(v128.load32_splat(from, 12), v128.load(scores, 48));
          top = f32x4.pmax(top, f32x4.pmax(f32x4.pmax(a, b), f32x4.pmax(c, d)));
        }
        store4(before, this.stride + end, top);
      }
    }
  }

  /** Writes the edges of the best layout, back from the full circle, and returns its score. */
  private traceEdges(firstEdgeDeg: f64): f32 {
    let score: f32 = 0;
    for (let beam = this.beams - 1, end = this.points; beam >= 0; beam--) {
      const before = at<f32>(this.best, beam * this.stride);
      const scores = at<f32>(this.scores, spanAt(0, end));
      let chosen = beam;
      let top = IMPOSSIBLE;
      for (let start = beam; start < end; start++) {
        const total = get<f32>(before, start) + get<f32>(scores, LANES * start);
        if (total <= top) continue;
        top = total;
        chosen = start;
      }
      set<f64>(this.edgesDeg, beam, firstEdgeDeg + (360.0 * chosen) / this.points);
      score = max(score, top);
      end = chosen;
    }
    return score;
  }

  private layoutOfPlan(): Layout {
    let hash: u32 = 0;
    for (let b = 0; b < this.beams; b++) hash = (hash + <i32>get<f64>(this.edgesDeg, b)) * 0x9e3779b1;
    const layout = changetype<Layout>(get<usize>(this.layouts, <i32>((<u64>hash * this.kept) >> 32)));
    let same = true;
    for (let b = 0; b < this.beams; b++) {
      same = same && get<f64>(layout.edgesDeg, b) == get<f64>(this.edgesDeg, b);
      set<f64>(layout.edgesDeg, b, get<f64>(this.edgesDeg, b));
    }
    if (!same) layout.steer();
    return layout;
  }
}

/** `points` is a multiple of `beams`, and `slack` is positive. */
export function createPlanner(cell: usize, beams: i32, points: i32, slack: f32, minGain: f32): usize {
  const planner = create<Planner>();
  planner.sectors = changetype<Cell>(cell).sectors;
  planner.beams = beams;
  planner.points = points;
  planner.slack = slack;
  planner.minGain = minGain;
  planner.tiles = tabulateSpans(changetype<Cell>(cell), beams, points);
  planner.scores = allocateArray<f32>(spanCount(points, beams));
  planner.load = allocateArray<i16>(planner.sectors);
  planner.stride = padded(points + LANES);
  planner.best = allocateArray<f32>(beams, planner.stride);
  for (let i = 1; i < beams * planner.stride; i++) set<f32>(planner.best, i, IMPOSSIBLE);
  planner.edgesDeg = allocateArray<f64>(beams);
  planner.kept = KEPT_BEAMS / max(beams, 8);
  planner.layouts = allocateArray<usize>(planner.kept);
  for (let i = 0; i < planner.kept; i++)
    set<usize>(planner.layouts, i, createLayout(cellAntenna(cell), beams));
  return changetype<usize>(planner);
}

export function planLayout(planner: usize, backlog: usize): usize {
  return changetype<usize>(changetype<Planner>(planner).plan(backlog));
}
