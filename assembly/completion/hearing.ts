// A network with one hidden layer that judges each cell of a row from the row's other cells:
//   hidden = ReLU(b + Σ (uⱼ + yⱼ vⱼ)), summed over the measured cells j;
//   log-odds that cell j is measured = offsetⱼ + hidden · hⱼ;   its value if so = hidden · pⱼ.
// A gap adds nothing to the sum, and a measured cell is judged with its own term taken out. So no cell sees itself.
import { Span, allocate, mark, reserve, rewind } from "../core";
import { Adam, AdamSettings, adamStep } from "../learn/adam";
import { Positions } from "../links/factor/positions";
import { Lanes } from "../math/elementary";
import { gemm } from "../math/gemm";
import { LANES, mulAdd4, padded } from "../math/lanes";
import { dot, scaleInto } from "../math/rows";
import { transpose } from "../math/transpose";
import { fillNormal } from "../random/distributions";
import { Stream } from "../random/stream";

/** Hidden units. The first is held at 1, which gives the outputs their biases. */
const UNITS = 64;

/** What a network learns from. */
@unmanaged
export class Survey {
  columns: i32;
  known: Positions;
  /** At each of `known`: centred, with unit variance. */
  values: Span<f32>;
  /** For each column. */
  offsets: Span<f32>;
  /** Gaps that teach nothing. */
  ignored: Positions;
}

/** The weights, or their gradient. */
@unmanaged
class Layers {
  count: i32 = (4 * this.columns + 1) * UNITS;
  /** b comes first. Then u, v, h and p, each [columns][UNITS]. */
  all: Span<f32> = allocate<f32>(this.count);
  u: Span<f32> = this.all.from(UNITS);
  v: Span<f32> = this.u.from(this.columns * UNITS);
  h: Span<f32> = this.v.from(this.columns * UNITS);
  p: Span<f32> = this.h.from(this.columns * UNITS);

  constructor(private columns: i32) {}
}

/** to += factor · from, over the units. */
function addUnits(to: Span<f32>, from: Span<f32>, factor: f32): void {
  const factors = f32x4.splat(factor);
  for (let n = 0; n < UNITS; n += LANES) to.store4(n, mulAdd4(factors, from.load4(n), to.load4(n)));
}

function activate(hidden: Span<f32>, sums: Span<f32>): void {
  for (let n = 0; n < UNITS; n += LANES) hidden.store4(n, f32x4.pmax(sums.load4(n), f32x4.splat(0)));
  hidden[0] = 1;
}

/** Takes a gradient back through `activate`. */
function gate(gradient: Span<f32>, hidden: Span<f32>): void {
  for (let n = 0; n < UNITS; n += LANES)
    gradient.store4(n, v128.and(gradient.load4(n), f32x4.gt(hidden.load4(n), f32x4.splat(0))));
  gradient[0] = 0;
}

function clearAt(cells: Span<f32>, positions: Positions, row: i32): void {
  for (let k = positions.start[row], end = positions.start[row + 1]; k < end; k++)
    cells[positions.index[k]] = 0;
}

/** Log-odds are kept above −30, so that no product of a chance becomes a slow, denormal number. */
function chance4(logOdds: v128): v128 {
  const bounded = f32x4.pmax(logOdds, f32x4.splat(-30));
  const one = f32x4.splat(1);
  return f32x4.div(one, f32x4.add(one, Lanes.exp2(f32x4.mul(bounded, f32x4.splat(-Mathf.LOG2E)))));
}


@unmanaged
export class Hearing {
  private weights: Layers = new Layers(this.survey.columns);
  private gradient: Layers = new Layers(this.survey.columns);
  private adam: Adam = new Adam(this.settings, this.weights.count);
  private stride: i32 = padded(this.survey.columns);
  /** Scratch: the hidden layer without one cell, and the gradient there. */
  private without: Span<f32> = reserve<f32>(UNITS);
  private back: Span<f32> = reserve<f32>(UNITS);

  /** The weights of the outputs start at zero. */
  constructor(
    private survey: Survey,
    private settings: AdamSettings,
    random: Stream,
    deviation: f32,
  ) {
    fillNormal(this.weights.u, 2 * survey.columns * UNITS, random, deviation);
  }

  /** Writes the sums and the hidden layer of whole rows, each [count][UNITS]. */
  private encode(sums: Span<f32>, hidden: Span<f32>, rows: Span<i32>, count: i32): void {
    const known = this.survey.known;
    for (let i = 0; i < count; i++) {
      const sum = sums.from(i * UNITS);
      sum.copy(this.weights.all, UNITS);
      for (let k = known.start[rows[i]], end = known.start[rows[i] + 1]; k < end; k++)
        this.addCell(sum, k, 1);
      activate(hidden.from(i * UNITS), sum);
    }
  }

  private addCell(sum: Span<f32>, entry: i32, sign: f32): void {
    const place = this.survey.known.index[entry] * UNITS;
    addUnits(sum, this.weights.u.from(place), sign);
    addUnits(sum, this.weights.v.from(place), sign * this.survey.values[entry]);
  }

  /** Sets `without` for one of the row's entries. */
  private leaveOut(sum: Span<f32>, entry: i32): void {
    scaleInto(this.without, sum, UNITS, 1);
    this.addCell(this.without, entry, -1);
    activate(this.without, this.without);
  }

  /** out[count][stride] = hidden · layerᵀ, which is right for the gaps. */
  private decode(out: Span<f32>, hidden: Span<f32>, layer: Span<f32>, count: i32): void {
    const turned = reserve<f32>(UNITS, this.stride);
    transpose(turned, this.stride, layer, UNITS, this.survey.columns, UNITS);
    gemm(out, this.stride, hidden, UNITS, 1, turned, this.stride, count, this.survey.columns, UNITS);
  }

  predict(logOdds: Span<f32>, values: Span<f32>, rows: Span<i32>, count: i32): void {
    const known = this.survey.known;
    const sums = reserve<f32>(count, UNITS);
    const hidden = reserve<f32>(count, UNITS);
    this.encode(sums, hidden, rows, count);
    this.decode(logOdds, hidden, this.weights.h, count);
    this.decode(values, hidden, this.weights.p, count);
    for (let i = 0; i < count; i++) {
      for (let k = known.start[rows[i]], end = known.start[rows[i] + 1]; k < end; k++) {
        const j = known.index[k];
        this.leaveOut(sums.from(i * UNITS), k);
        logOdds[i * this.stride + j] = dot(this.without, this.weights.h.from(j * UNITS), UNITS);
        values[i * this.stride + j] = dot(this.without, this.weights.p.from(j * UNITS), UNITS);
      }
    }
  }

  /** Adds to the gradient of a cell's u and v. */
  private blameCell(entry: i32, back: Span<f32>, sign: f32): void {
    const place = this.survey.known.index[entry] * UNITS;
    addUnits(this.gradient.u.from(place), back, sign);
    addUnits(this.gradient.v.from(place), back, sign * this.survey.values[entry]);
  }

  /** The measured cells' part of the gradient. `backSum` comes with the gaps' part of that of `sum`. */
  private learnMeasured(row: i32, sum: Span<f32>, backSum: Span<f32>): void {
    const survey = this.survey;
    const offsets = survey.offsets;
    const first = survey.known.start[row];
    const end = survey.known.start[row + 1];
    for (let k = first; k < end; k++) {
      const j = survey.known.index[k];
      const h = this.weights.h.from(j * UNITS);
      const p = this.weights.p.from(j * UNITS);
      this.leaveOut(sum, k);
      const miss = f32x4.extract_lane(chance4(f32x4.splat(offsets[j] + dot(this.without, h, UNITS))), 0) - 1;
      const error = dot(this.without, p, UNITS) - survey.values[k];
      addUnits(this.gradient.h.from(j * UNITS), this.without, miss);
      addUnits(this.gradient.p.from(j * UNITS), this.without, error);
      scaleInto(this.back, h, UNITS, miss);
      addUnits(this.back, p, error);
      gate(this.back, this.without);
      addUnits(backSum, this.back, 1);
      this.blameCell(k, this.back, -1);
    }
    addUnits(this.gradient.all, backSum, 1);
    for (let k = first; k < end; k++) this.blameCell(k, backSum, 1);
  }

  /** The loss is the cross-entropy of every cell, plus half the squared error of each measured value. */
  train(rows: Span<i32>, count: i32, rate: f32, decay: f32): void {
    const survey = this.survey;
    const columns = survey.columns;
    const sums = reserve<f32>(count, UNITS);
    const hidden = reserve<f32>(count, UNITS);
    const backSums = reserve<f32>(count, UNITS);
    const misses = reserve<f32>(count, this.stride);
    this.encode(sums, hidden, rows, count);
    this.decode(misses, hidden, this.weights.h, count);
    for (let i = 0; i < count; i++) {
      const miss = misses.from(i * this.stride);
      for (let j = 0; j < columns; j += LANES)
        miss.store4(j, chance4(f32x4.add(miss.load4(j), survey.offsets.load4(j))));
      clearAt(miss, survey.known, rows[i]);
      clearAt(miss, survey.ignored, rows[i]);
    }
    this.gradient.all.clear(this.gradient.count);
    gemm(this.gradient.h, UNITS, misses, 1, this.stride, hidden, UNITS, columns, UNITS, count);
    gemm(backSums, UNITS, misses, this.stride, 1, this.weights.h, UNITS, count, UNITS, columns);
    for (let i = 0; i < count; i++) {
      gate(backSums.from(i * UNITS), hidden.from(i * UNITS));
      this.learnMeasured(rows[i], sums.from(i * UNITS), backSums.from(i * UNITS));
    }
    this.settings.learningRate = rate;
    scaleInto(this.weights.all, this.weights.all, this.weights.count, 1 - rate * decay);
    adamStep(this.adam, this.weights.all, this.gradient.all);
  }
}

/** u and v start from normal numbers of this deviation. */
export function createHearing(survey: Survey, random: Stream, deviation: f32): Hearing {
  return new Hearing(survey, { learningRate: 0, beta1: 0.9, beta2: 0.999, epsilon: 1e-3 }, random, deviation);
}

/** One step of Adam on these rows, in which every weight also shrinks by `rate · decay` of itself. */
export function trainHearing(network: Hearing, rows: Span<i32>, count: i32, rate: f32, decay: f32): void {
  const scratch = mark();
  network.train(rows, count, rate, decay);
  rewind(scratch);
}

/** Writes the log-odds, less their offsets, and the values. Each is [count][padded(columns)]. */
export function predictHearing(
  logOdds: Span<f32>,
  values: Span<f32>,
  network: Hearing,
  rows: Span<i32>,
  count: i32,
): void {
  const scratch = mark();
  network.predict(logOdds, values, rows, count);
  rewind(scratch);
}
