// Belief propagation on the graph of a frame. Beliefs and messages are odds, so that no step needs exp or log.
import { Span, allocate, reserve } from "../../core";
import { mulAdd4, sum4 } from "../../math/lanes";
import { ABSENT, CERTAIN, FIRST_LINK, LINKS, MESSAGES, ROW, SLOTS } from "./batch";
import { Graph } from "./graph";

const LEAST_PRIOR: f32 = 1e-4;
const LEAST_MESSAGE: f32 = 1e-6;
const MOST_ODDS = 1e20;

/**
 * What the forward pass leaves for the backward pass at each row of a batch: the chances of its link and of its slot,
 * and the chances that none, and exactly one, of the earlier edges is active.
 */
const enum Forward {
  Link,
  Slot,
  None,
  One,
  Count,
}

function oddsOf(probability: f32): f32 {
  const p = min(max(probability, LEAST_PRIOR), 1 - LEAST_PRIOR);
  return p / (1 - p);
}

function mostRows(graph: Graph): i32 {
  let rows = 0;
  for (let n = 0; n < graph.batches.length; n++) rows = max(rows, graph.batches.data[n].rows);
  return rows;
}

/** The chance of each of four variables of a row, leaving out the message that this factor sent it. */
function chanceWithout(odds: Span<f32>, variables: Span<i32>): v128 {
  const all = odds.pick4(variables[0], variables[1], variables[2], variables[3]);
  return f32x4.div(all, f32x4.add(all, variables.load4(MESSAGES)));
}

function multiplyInto(product: Span<f64>, variables: Span<i32>, lane: i32): void {
  const variable = variables[lane];
  product[variable] *= <f64>variables.as<f32>()[MESSAGES + lane];
}

/** Replaces four messages, by their geometric mean with the old ones if `damped`, and hands them to their variables. */
function send(product: Span<f64>, variables: Span<i32>, fresh: v128, damped: bool): void {
  variables.store4(MESSAGES, damped ? f32x4.sqrt(f32x4.mul(fresh, variables.load4(MESSAGES))) : fresh);
  inline.always(multiplyInto(product, variables, 0));
  inline.always(multiplyInto(product, variables, 1));
  inline.always(multiplyInto(product, variables, 2));
  inline.always(multiplyInto(product, variables, 3));
}

/** The beliefs about the variables of a graph. Its batches hold the messages. */
@unmanaged
export class Propagation {
  /** By variable: the odds before any message, and with all of them. */
  private prior: Span<f32> = reserve<f32>(this.graph.variables);
  private odds: Span<f32> = allocate<f32>(this.graph.variables);
  /** By variable: the product of its messages, which can leave the range of f32. */
  private product: Span<f64> = reserve<f64>(this.graph.variables).fill(1, this.graph.variables);
  private forward: Span<v128> = reserve<v128>(mostRows(this.graph), Forward.Count);
  private iterations: i32;

  constructor(
    private graph: Graph,
    accessProbability: f32,
  ) {
    this.prior.fill(oddsOf(accessProbability), graph.variables);
    this.odds.from(CERTAIN).fill(<f32>MOST_ODDS, ABSENT - CERTAIN);
  }

  /** Sets the prior of every unknown link. The messages so far are kept. */
  setLinkPriors(probability: Span<f32>): void {
    for (let n = 0; n < this.graph.links; n++)
      this.prior[FIRST_LINK + n] = oddsOf(probability[this.graph.linkOrder[n]]);
  }

  /** Multiplies the odds of those priors by a likelihood ratio. */
  weighLinkPriors(ratio: Span<f32>): void {
    for (let n = 0; n < this.graph.links; n++) this.prior[FIRST_LINK + n] *= ratio[this.graph.linkOrder[n]];
  }

  /** Writes the odds that each unknown link is strong. */
  readLinkOdds(odds: Span<f32>): void {
    for (let n = 0; n < this.graph.links; n++)
      odds[this.graph.linkOrder[n]] = this.posteriorOdds(FIRST_LINK + n);
  }

  /** Clamped as a vector, since the scalar `min` and `max` spend time on NaN. */
  @inline private posteriorOdds(variable: i32): f32 {
    const odds = f64x2.splat(<f64>this.prior[variable] * this.product[variable]);
    const clamped = f64x2.pmin(f64x2.pmax(odds, f64x2.splat(1 / MOST_ODDS)), f64x2.splat(MOST_ODDS));
    return <f32>f64x2.extract_lane(clamped, 0);
  }

  /**
   * Updates every message once. With P0 and P1 the chances that none and one of a factor's other edges are active, and
   * η = `strayRate` the chance that fewer than two senders are reported as a collision, an active edge is likelier by
   *
   *   R = 0                                              where no collision was reported,
   *   R = 1 / (1 − (1 − η) P0)                           where one sender is missing,
   *   R = (1 − (1 − η) P0) / (1 − (1 − η)(P0 + P1))      where two are.
   *
   * The link is told 1 + P(slot)(R − 1), and the slot 1 + P(link)(R − 1). Returns the expected number of stray collisions.
   */
  iterate(strayRate: f32): f64 {
    const graph = this.graph;
    const odds = this.odds;
    const product = this.product;
    for (let n = FIRST_LINK; n < graph.variables; n++) {
      odds[n] = this.posteriorOdds(n);
      product[n] = 1;
    }
    const damped = this.iterations++ > 0;
    const ones = f32x4.splat(1);
    const zeros = f32x4.splat(0);
    const least = f32x4.splat(LEAST_MESSAGE);
    const genuine = f32x4.splat(1 - strayRate);
    let strays = <f64>graph.strays;

    for (let n = 0; n < graph.batches.length; n++) {
      const batch = graph.batches.data[n];
      const first = batch.edges;
      let row = first;
      let step = this.forward;
      let none = ones;
      let one = zeros;
      for (
        const end = first.from(ROW * batch.rows);
        row < end;
        row = row.from(ROW), step = step.from(Forward.Count)
      ) {
        const link = inline.always(chanceWithout(odds, row.from(LINKS)));
        const slot = inline.always(chanceWithout(odds, row.from(SLOTS)));
        step[Forward.Link] = link;
        step[Forward.Slot] = slot;
        step[Forward.None] = none;
        step[Forward.One] = one;
        const active = f32x4.mul(link, slot);
        one = mulAdd4(active, f32x4.sub(none, one), one);
        none = f32x4.mul(none, f32x4.sub(ones, active));
      }
      const needsOne = batch.needsOne;
      const needsTwo = batch.needsTwo;
      const short = f32x4.mul(needsOne, mulAdd4(needsTwo, one, none));
      strays += strayRate * sum4(f32x4.div(short, f32x4.sub(ones, f32x4.mul(genuine, short))));

      // The same chances over the later edges, times 1 − η.
      let noneLater = genuine;
      let oneLater = zeros;
      while (first < row) {
        row = row.from(-ROW);
        step = step.from(-Forward.Count);
        const link = step[Forward.Link];
        const slot = step[Forward.Slot];
        const p0 = f32x4.mul(step[Forward.None], noneLater);
        const p1 = mulAdd4(step[Forward.None], oneLater, f32x4.mul(step[Forward.One], noneLater));
        const withEdge = f32x4.sub(needsOne, f32x4.mul(needsTwo, p0));
        const without = f32x4.sub(ones, mulAdd4(needsTwo, p1, p0));
        const gain = f32x4.sub(f32x4.div(withEdge, without), ones);
        inline.always(send(product, row.from(LINKS), f32x4.pmax(mulAdd4(slot, gain, ones), least), damped));
        inline.always(send(product, row.from(SLOTS), f32x4.pmax(mulAdd4(link, gain, ones), least), damped));
        const active = f32x4.mul(link, slot);
        oneLater = mulAdd4(active, f32x4.sub(noneLater, oneLater), oneLater);
        noneLater = f32x4.mul(noneLater, f32x4.sub(ones, active));
      }
    }
    return strays;
  }
}
