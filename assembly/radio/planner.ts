// Places beam edges from the backlog per sector. Edges lie on a grid whose point 0, always an edge, is the
// centre of the busiest sector. Sectors are counted from that one, so one set of tables serves them all.
//
// A span scores Σ nⱼ uⱼ / (Σ nⱼ lⱼ + slack): lⱼ is the mean over sector j of g^(2/α), the share of its devices
// that can drown a signal in this beam, and uⱼ counts only the part of that inside the span.
import { Lanes } from "../math/elementary";
import { LANES, at, get, load4, mulAdd4, padded, set, splat4, store4, sum4 } from "../math/lanes";
import { allocateArray, create, mark, rewind } from "../memory";
import { elementsForWidth, fillArrayFactor } from "./array-factor";
import { Cell } from "./cell";
import { Layout, createLayout } from "./layout";
import { OCTAVES_PER_DB, normalQuantile4 } from "./shadowing";

/** Samples of a pattern over half a turn, which is its period. */
const SAMPLES = 1024;
const IMPOSSIBLE: f32 = -1e30;


@unmanaged
export class Planner {
  cell: Cell;
  layout: Layout;
  points: i32;
  slack: f32;
  /** f32[end 1..points][start / 4, below end][sector][u, l][start % 4]. */
  shares: usize;
  /** f32[sectors]: the backlog, from the busiest sector on. */
  load: usize;
  /** f32[end][stride], by start. */
  scores: usize;
  /** f32[beams][stride]: the best total of that many spans, by the point at which they end. */
  best: usize;
  stride: i32;

  /** Steers `layout` for `backlog`: i32[sectors], and returns it. */
  plan(backlog: usize): Layout {
    const sectors = this.cell.sectors;
    let busiest = 0;
    for (let j = 1; j < sectors; j++) if (get<i32>(backlog, j) > get<i32>(backlog, busiest)) busiest = j;
    for (let j = 0; j < sectors; j++) set<f32>(this.load, j, <f32>get<i32>(backlog, (busiest + j) % sectors));
    this.scoreSpans();
    this.chooseEdges((360.0 * busiest) / sectors);
    this.layout.steer();
    return this.layout;
  }

  private scoreSpans(): void {
    const sectors = this.cell.sectors;
    const load = this.load;
    let shares = this.shares;
    for (let end = 1; end <= this.points; end++) {
      const scores = at<f32>(this.scores, end * this.stride);
      for (let start = 0; start < end; start += LANES) {
        let useful = f32x4.splat(0);
        let heard = f32x4.splat(this.slack);
        for (let j = 0; j < sectors; j++, shares += 2 * sizeof<v128>()) {
          useful = mulAdd4(splat4(load, j), load4(shares, 0), useful);
          heard = mulAdd4(splat4(load, j), load4(shares, LANES), heard);
        }
        store4(scores, start, f32x4.div(useful, heard));
      }
      store4(scores, end, f32x4.splat(IMPOSSIBLE));
    }
  }

  /** Dynamic programming over the number of spans, then back from the full circle. */
  private chooseEdges(firstEdgeDeg: f64): void {
    const beams = this.layout.beams;
    const stride = this.stride;
    for (let spans = 1; spans < beams; spans++) {
      const before = at<f32>(this.best, (spans - 1) * stride);
      for (let end = spans; end <= this.points - beams + spans; end++) {
        const scores = at<f32>(this.scores, end * stride);
        let top = f32x4.splat(IMPOSSIBLE);
        for (let start = (spans - 1) & -LANES; start < end; start += LANES) {
          top = f32x4.pmax(top, f32x4.add(load4(before, start), load4(scores, start)));
        }
        top = f32x4.pmax(top, f32x4.shuffle(top, top, 2, 3, 0, 1));
        top = f32x4.pmax(top, f32x4.shuffle(top, top, 1, 0, 3, 2));
        set<f32>(before, stride + end, f32x4.extract_lane(top, 0));
      }
    }
    for (let beam = beams - 1, end = this.points; beam >= 0; beam--) {
      let chosen = beam;
      let top = IMPOSSIBLE;
      for (let start = beam; start < end; start++) {
        const total =
          get<f32>(this.best, beam * stride + start) + get<f32>(this.scores, end * stride + start);
        chosen = select(start, chosen, total > top);
        top = select(total, top, total > top);
      }
      set<f64>(this.layout.edgesDeg, beam, firstEdgeDeg + (360.0 * chosen) / this.points);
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

/** The vectors of four starts that come before those of `end`. */
function vectorsBefore(end: i32): i32 {
  const groups = (end - 1) / LANES;
  return (groups + 1) * (2 * groups + ((end - 1) % LANES));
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
      const vector = vectorsBefore(start + width) + start / LANES;
      // Sector 0 straddles point 0, so it comes round again as sector `sectors`.
      for (let j = 0; j <= sectors; j++) {
        const from = max(<f64>j - 0.5, 0) / sectors - centre;
        const to = min((<f64>j + 0.5) / sectors, 1) - centre;
        const inside = integralTo(integral, min(to, half)) - integralTo(integral, max(from, -half));
        const whole = integralTo(integral, to) - integralTo(integral, from);
        const entry = at<f32>(
          planner.shares,
          (vector * sectors + (j % sectors)) * 2 * LANES + (start % LANES),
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
  planner.layout = changetype<Layout>(createLayout(changetype<usize>(planner.cell.antenna), beams));
  planner.points = points;
  planner.slack = slack;
  planner.stride = padded(points + LANES);
  planner.shares = allocateArray<f32>(vectorsBefore(points + 1), planner.cell.sectors * 2 * LANES);
  planner.load = allocateArray<f32>(planner.cell.sectors);
  planner.scores = allocateArray<f32>(points + 1, planner.stride);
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
