// Belief propagation on the graph of a frame. Beliefs and messages are odds, so that no step needs exp or log.
import { at, get, mulAdd4, set, sum4 } from "../../math/lanes";
import { allocateArray, create, reserve } from "../../core/addresses";
import { ABSENT, BATCH_BYTES, Batch, CERTAIN, EDGES_BYTES, Edges, FIRST_LINK, Graph } from "./graph";

const LEAST_PRIOR: f32 = 1e-4;
const LEAST_MESSAGE: f32 = 1e-6;
const MOST_ODDS = 1e20;
/** In `Edges`: from the links to the slots, and from either to their messages. */
const SLOTS: usize = offsetof<Edges>("slot");
const MESSAGES: usize = offsetof<Edges>("toLink");

/** What the forward pass leaves for the backward pass, at each row of a batch. */
@unmanaged
class Step {
  link: v128;
  slot: v128;
  /** The chances that none, and exactly one, of the earlier edges is active. */
  none: v128;
  one: v128;
}


@unmanaged
class Propagation {
  graph: Graph;
  /** f32[variables]: the odds before any message, and with all of them. */
  prior: usize;
  odds: usize;
  /** f64[variables]: the product of each variable's messages, which can leave the range of f32. */
  product: usize;
  steps: usize;
  iterations: i32;
}

function oddsOf(probability: f32): f32 {
  const p = min(max(probability, LEAST_PRIOR), 1 - LEAST_PRIOR);
  return p / (1 - p);
}

export function createPropagation(graph: Graph, accessProbability: f32): Propagation {
  const bp = create<Propagation>();
  bp.graph = graph;
  bp.prior = allocateArray<f32>(graph.variables);
  bp.odds = allocateArray<f32>(graph.variables);
  bp.product = reserve(8.0 * graph.variables);
  const slotOdds = oddsOf(accessProbability);
  for (let n = 0; n < graph.variables; n++) {
    set<f32>(bp.prior, n, slotOdds);
    set<f64>(bp.product, n, 1);
  }
  for (let n = CERTAIN; n < ABSENT; n++) set<f32>(bp.odds, n, <f32>MOST_ODDS);
  let rows = 0;
  for (let n = 0; n < graph.batches.length; n++) rows = max(rows, get<Batch>(graph.batches.data, n).rows);
  bp.steps = reserve(<f64>offsetof<Step>() * rows);
  return bp;
}

/** Sets the prior of every unknown link, from f32[links]. The messages so far are kept. */
export function setLinkPriors(bp: Propagation, probability: usize): void {
  for (let n = 0; n < bp.graph.links; n++) {
    set<f32>(bp.prior, FIRST_LINK + n, oddsOf(get<f32>(probability, get<i32>(bp.graph.linkOrder, n))));
  }
}

function posteriorOdds(bp: Propagation, variable: i32): f32 {
  const odds = <f64>get<f32>(bp.prior, variable) * get<f64>(bp.product, variable);
  return <f32>(
    f64x2.extract_lane(
      f64x2.pmin(f64x2.pmax(f64x2.splat(odds), f64x2.splat(1 / MOST_ODDS)), f64x2.splat(MOST_ODDS)),
      0,
    )
  );
}

/** Writes the odds that each unknown link is strong to f32[links]. */
export function readLinkOdds(odds: usize, bp: Propagation): void {
  for (let n = 0; n < bp.graph.links; n++) {
    set<f32>(odds, get<i32>(bp.graph.linkOrder, n), posteriorOdds(bp, FIRST_LINK + n));
  }
}

/** The chance of each of four variables, leaving out the message that this cell sent it. */
function chanceWithout(odds: usize, variables: usize): v128 {
  let o = v128.load32_zero(odds + (get<usize>(variables, 0) << 2));
  o = v128.load32_lane(odds + (get<usize>(variables, 1) << 2), o, 1);
  o = v128.load32_lane(odds + (get<usize>(variables, 2) << 2), o, 2);
  o = v128.load32_lane(odds + (get<usize>(variables, 3) << 2), o, 3);
  return f32x4.div(o, f32x4.add(o, v128.load(variables, MESSAGES)));
}

function multiplyInto(product: usize, variables: usize, lane: i32): void {
  const n = get<i32>(variables, lane);
  set<f64>(product, n, get<f64>(product, n) * <f64>load<f32>(at<f32>(variables, lane), MESSAGES));
}

/** Replaces four messages, by their geometric mean with the old ones if `damped`, and hands them to their variables. */
function send(product: usize, variables: usize, fresh: v128, damped: bool): void {
  v128.store(
    variables,
    damped ? f32x4.sqrt(f32x4.mul(fresh, v128.load(variables, MESSAGES))) : fresh,
    MESSAGES,
  );
  inline.always(multiplyInto(product, variables, 0));
  inline.always(multiplyInto(product, variables, 1));
  inline.always(multiplyInto(product, variables, 2));
  inline.always(multiplyInto(product, variables, 3));
}

/**
 * Updates every message once. With P0 and P1 the chances that none and one of a cell's other edges are active, and
 * η = `strayRate` the chance that fewer than two senders are reported as a collision, an active edge is likelier by
 *
 *   R = 0                                              in a cell without a collision,
 *   R = 1 / (1 − (1 − η) P0)                           where one sender is missing,
 *   R = (1 − (1 − η) P0) / (1 − (1 − η)(P0 + P1))      where two are.
 *
 * The link is told 1 + P(slot)(R − 1), and the slot 1 + P(link)(R − 1). Returns the expected number of stray collisions.
 */
export function propagate(bp: Propagation, strayRate: f32): f64 {
  const graph = bp.graph;
  const odds = bp.odds;
  const product = bp.product;
  for (let n = FIRST_LINK; n < graph.variables; n++) {
    set<f32>(odds, n, inline.always(posteriorOdds(bp, n)));
    set<f64>(product, n, 1);
  }
  const damped = bp.iterations++ > 0;
  const ones = f32x4.splat(1);
  const zeros = f32x4.splat(0);
  const least = f32x4.splat(LEAST_MESSAGE);
  const genuine = f32x4.splat(1 - strayRate);
  let strays = <f64>graph.strays;

  for (let n = 0; n < graph.batches.length; n++) {
    const batch = get<Batch>(graph.batches.data, n);
    const first = changetype<usize>(batch) + BATCH_BYTES;
    const end = first + EDGES_BYTES * batch.rows;
    let none = ones;
    let one = zeros;
    let stepAt = bp.steps;
    for (let row = first; row < end; row += EDGES_BYTES, stepAt += offsetof<Step>()) {
      const step = changetype<Step>(stepAt);
      const link = inline.always(chanceWithout(odds, row));
      const slot = inline.always(chanceWithout(odds, row + SLOTS));
      step.link = link;
      step.slot = slot;
      step.none = none;
      step.one = one;
      const active = f32x4.mul(link, slot);
      one = mulAdd4(active, f32x4.sub(none, one), one);
      none = f32x4.mul(none, f32x4.sub(ones, active));
    }
    const needsOne = batch.needsOne;
    const needsTwo = batch.needsTwo;
    const short = f32x4.mul(needsOne, mulAdd4(needsTwo, one, none));
    strays += strayRate * sum4(f32x4.div(short, f32x4.sub(ones, f32x4.mul(genuine, short))));

    // From here `none` and `one` cover the later edges, and carry the factor 1 − η.
    none = genuine;
    one = zeros;
    for (let row = end - EDGES_BYTES; row >= first; row -= EDGES_BYTES) {
      stepAt -= offsetof<Step>();
      const step = changetype<Step>(stepAt);
      const p0 = f32x4.mul(step.none, none);
      const p1 = mulAdd4(step.none, one, f32x4.mul(step.one, none));
      const withEdge = f32x4.sub(needsOne, f32x4.mul(needsTwo, p0));
      const without = f32x4.sub(ones, mulAdd4(needsTwo, p1, p0));
      const gain = f32x4.sub(f32x4.div(withEdge, without), ones);
      const toLink = f32x4.pmax(mulAdd4(step.slot, gain, ones), least);
      const toSlot = f32x4.pmax(mulAdd4(step.link, gain, ones), least);
      inline.always(send(product, row, toLink, damped));
      inline.always(send(product, row + SLOTS, toSlot, damped));
      const active = f32x4.mul(step.link, step.slot);
      one = mulAdd4(active, f32x4.sub(none, one), one);
      none = f32x4.mul(none, f32x4.sub(ones, active));
    }
  }
  return strays;
}
