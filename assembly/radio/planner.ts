// Places beam edges from the backlog per sector. Edges lie on a grid whose point 0, always an edge, is the
// centre of the busiest sector. Sectors are counted from that one, so one set of tables serves them all.
//
// A span scores Σ nⱼ uⱼ / (Σ nⱼ lⱼ + slack): lⱼ is the mean over sector j of g^(2/α), the share of its devices
// that can drown a signal in this beam, and uⱼ counts only the part of that inside the span.
import { Lanes } from "../math/elementary";
import { LANES, at, get, load4, mulAdd4, padded, set, splat4, store4, sum4, within4 } from "../math/lanes";
import { allocateArray, create, mark, rewind } from "../memory";
import { elementsForWidth, fillArrayFactor } from "./array-factor";
import { Cell, cellAntenna } from "./cell";
import { Layout, createLayout } from "./layout";
import { OCTAVES_PER_DB, normalQuantile4 } from "./shadowing";

/** Samples of a pattern over half a turn, which is its period. */
const SAMPLES = 1024;
/** Beams in all the layouts that a planner keeps. */
const KEPT_BEAMS = 512;
const IMPOSSIBLE: f32 = -1e30;


@unmanaged
export class Planner {
  cell: Cell;
  beams: i32;
  /** f64[beams]: the plan in hand. */
  edgesDeg: usize;
  /** Layout[kept], by a hash of their edges. Plans recur, and a layout keeps the gains it has worked out. */
  layouts: usize;
  kept: i32;
  points: i32;
  slack: f32;
  /** f32[tile][sector][u, l][lane]. A tile is the spans from one start to four ends; see `tileOf`. */
  shares: usize;
  /** f32[sectors]: the backlog, from the busiest sector on. */
  load: usize;
  /** f32[tile][lane]. */
  scores: usize;
  /** f32[beams][stride]: the best total of that many spans, by the point at which they end. */
  best: usize;
  stride: i32;

  /** The layout for `backlog`: i32[sectors], good until the next plan. */
  plan(backlog: usize): Layout {
    const sectors = this.cell.sectors;
    let busiest = 0;
    for (let j = 1; j < sectors; j++) if (get<i32>(backlog, j) > get<i32>(backlog, busiest)) busiest = j;
    for (let j = 0; j < sectors; j++) set<f32>(this.load, j, <f32>get<i32>(backlog, (busiest + j) % sectors));
    this.scoreSpans();
    this.chooseEdges((360.0 * busiest) / sectors);
    return this.layoutOfPlan();
  }

  private layoutOfPlan(): Layout {
    let hash: u32 = 0;
    for (let b = 0; b < this.beams; b++) hash = (hash + <u32>get<f64>(this.edgesDeg, b)) * 0x9e3779b1;
    const layout = changetype<Layout>(get<usize>(this.layouts, <i32>((<u64>hash * this.kept) >> 32)));
    let same = true;
    for (let b = 0; b < this.beams; b++) {
      same = same && get<f64>(layout.edgesDeg, b) == get<f64>(this.edgesDeg, b);
      set<f64>(layout.edgesDeg, b, get<f64>(this.edgesDeg, b));
    }
    if (!same) layout.steer();
    return layout;
  }

  private scoreSpans(): void {
    const sectors = this.cell.sectors;
    const load = this.load;
    const scores = this.scores;
    const slack = f32x4.splat(this.slack);
    const tileBytes = sectors * 2 * sizeof<v128>();
    let shares = this.shares;
    // Tiles come in fours, and two at a time share the loads of the backlog.
    for (let tile = 0, tiles = tileCount(this.points); tile < tiles; tile += 2, shares += tileBytes) {
      let useful = f32x4.splat(0);
      let heard = slack;
      let nextUseful = useful;
      let nextHeard = slack;
      for (let j = 0; j < sectors; j++, shares += 2 * sizeof<v128>()) {
        const n = splat4(load, j);
        useful = mulAdd4(n, v128.load(shares), useful);
        heard = mulAdd4(n, v128.load(shares, 16), heard);
        nextUseful = mulAdd4(n, v128.load(shares + tileBytes), nextUseful);
        nextHeard = mulAdd4(n, v128.load(shares + tileBytes, 16), nextHeard);
      }
      store4(scores, tile * LANES, f32x4.div(useful, heard));
      store4(scores, (tile + 1) * LANES, f32x4.div(nextUseful, nextHeard));
    }
    // A span cannot end at or before its start.
    for (let start = 0; start < this.points; start++) {
      const tile = LANES * tileOf(start, start + 1);
      const backwards = within4(0, start % LANES);
      store4(scores, tile, v128.bitselect(f32x4.splat(IMPOSSIBLE), load4(scores, tile), backwards));
    }
  }

  /** Dynamic programming over the number of spans, then back from the full circle. Lanes are ends. */
  private chooseEdges(firstEdgeDeg: f64): void {
    const beams = this.beams;
    const stride = this.stride;
    for (let spans = 1; spans < beams; spans++) {
      const before = at<f32>(this.best, (spans - 1) * stride);
      const firstStart = (spans - 1) & -LANES;
      for (let end = firstStart + 1; end <= this.points - beams + spans; end += LANES) {
        let top = f32x4.splat(IMPOSSIBLE);
        let scores = at<v128>(this.scores, tileOf(firstStart, end));
        // The first span starts at point 0.
        const last = at<f32>(before, spans == 1 ? 0 : end - 1);
        for (let from = at<f32>(before, firstStart); from <= last; from += 16, scores += 64) {
          const a = f32x4.add(v128.load32_splat(from, 0), v128.load(scores, 0));
          const b = f32x4.add(v128.load32_splat(from, 4), v128.load(scores, 16));
          const c = f32x4.add(v128.load32_splat(from, 8), v128.load(scores, 32));
          const d = f32x4.add(v128.load32_splat(from, 12), v128.load(scores, 48));
          top = f32x4.pmax(top, f32x4.pmax(f32x4.pmax(a, b), f32x4.pmax(c, d)));
        }
        store4(before, stride + end, top);
      }
    }
    for (let beam = beams - 1, end = this.points; beam >= 0; beam--) {
      let chosen = beam;
      let top = IMPOSSIBLE;
      const scores = at<f32>(this.scores, LANES * tileOf(0, end) + laneOf(end));
      for (let start = beam; start < end; start++) {
        const total = get<f32>(this.best, beam * stride + start) + get<f32>(scores, LANES * start);
        if (total > top) {
          top = total;
          chosen = start;
        }
      }
      set<f64>(this.edgesDeg, beam, firstEdgeDeg + (360.0 * chosen) / this.points);
      end = chosen;
    }
  }
}

/** Writes f32[SAMPLES + 1]: the integral of g^(2/α) from a beam's centre to each sample, in turns. */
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

/** Ends 1-4 have a tile for each of starts 0-3, then ends 5-8 one for each of starts 0-7, and so on. */
function tileOf(start: i32, end: i32): i32 {
  const group = (end - 1) >> 2;
  return 2 * group * (group + 1) + start;
}

function laneOf(end: i32): i32 {
  return (end - 1) & 3;
}

function tileCount(points: i32): i32 {
  return tileOf(0, padded(points) + 1);
}

function tabulateShares(planner: Planner): void {
  const cell = planner.cell;
  const sectors = cell.sectors;
  const points = planner.points;
  const scratch = mark();
  const integral = allocateArray<f32>(SAMPLES + 1);
  for (let width = 1, integrated = 0; width <= points; width++) {
    const half = <f64>width / points / 2;
    const elements = elementsForWidth(2 * half, cell.antenna.spacing, cell.antenna.maxElements);
    if (elements != integrated) integratePattern(integral, cell, (integrated = elements));
    for (let start = 0; start + width <= points; start++) {
      const centre = <f64>start / points + half;
      const tile = tileOf(start, start + width);
      // Sector 0 straddles point 0, so it comes round again as sector `sectors`.
      for (let j = 0; j <= sectors; j++) {
        const from = max(<f64>j - 0.5, 0) / sectors - centre;
        const to = min((<f64>j + 0.5) / sectors, 1) - centre;
        const inside = integralTo(integral, min(to, half)) - integralTo(integral, max(from, -half));
        const whole = integralTo(integral, to) - integralTo(integral, from);
        const entry = at<f32>(
          planner.shares,
          (tile * sectors + (j % sectors)) * 2 * LANES + laneOf(start + width),
        );
        set<f32>(entry, 0, get<f32>(entry, 0) + <f32>(max(inside, 0) * sectors));
        set<f32>(entry, LANES, get<f32>(entry, LANES) + <f32>(whole * sectors));
      }
    }
  }
  rewind(scratch);
}

/** `points` is at least `beams`, and `slack` is positive. */
export function createPlanner(cell: usize, beams: i32, points: i32, slack: f32): usize {
  const planner = create<Planner>();
  planner.cell = changetype<Cell>(cell);
  planner.beams = beams;
  planner.edgesDeg = allocateArray<f64>(beams);
  planner.kept = KEPT_BEAMS / max(beams, 8);
  planner.layouts = allocateArray<usize>(planner.kept);
  for (let i = 0; i < planner.kept; i++)
    set<usize>(planner.layouts, i, createLayout(cellAntenna(cell), beams));
  planner.points = points;
  planner.slack = slack;
  planner.stride = padded(points + LANES);
  planner.shares = allocateArray<f32>(tileCount(points), planner.cell.sectors * 2 * LANES);
  planner.load = allocateArray<f32>(planner.cell.sectors);
  planner.scores = allocateArray<f32>(tileCount(points), LANES);
  planner.best = allocateArray<f32>(beams, planner.stride);
  for (let i = 1; i < beams * planner.stride; i++) set<f32>(planner.best, i, IMPOSSIBLE);
  tabulateShares(planner);
  return changetype<usize>(planner);
}

export function planLayout(planner: usize, backlog: usize): usize {
  return changetype<usize>(changetype<Planner>(planner).plan(backlog));
}

/**
 * The chance that a lone device is decoded at unit gain: the mean, over shadowing, of the share of the
 * disc in range. `edgeMarginDb` is by how much the median SNR at the edge exceeds the threshold.
 */
export function loneSuccess(edgeMarginDb: f32, deviationDb: f32, pathLossExponent: f32): f32 {
  const quantiles = 128;
  const slope = f32x4.splat((2 * OCTAVES_PER_DB) / pathLossExponent);
  let sum = f32x4.splat(0);
  for (let i = 0; i < quantiles; i += LANES) {
    const tail = f32x4.div(
      f32x4.add(f32x4.splat(<f32>i), f32x4(0.5, 1.5, 2.5, 3.5)),
      f32x4.splat(2 * <f32>quantiles),
    );
    for (let side: f32 = -1; side <= 1; side += 2) {
      const marginDb = mulAdd4(
        f32x4.splat(side * deviationDb),
        normalQuantile4(tail),
        f32x4.splat(edgeMarginDb),
      );
      sum = f32x4.add(sum, Lanes.exp2(f32x4.pmin(f32x4.mul(slope, marginDb), f32x4.splat(0))));
    }
  }
  return sum4(sum) / (2 * <f32>quantiles);
}
