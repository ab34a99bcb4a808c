// Estimates the devices nⱼ that wait in each sector, from a layout and its `Reception` and from nothing else.
//
// With the means of footprint.ts and M preambles, a beam expects
//   to hear    Σ nⱼ audibleⱼ senders. If it hears H preambles, there were about -M ln(1 - H/M).
//   to decode  κ Σ nⱼ cⱼ devices, where 1/cⱼ = 1/loneⱼ + Σ nᵢ reachᵢ / (capture · M · ownReachⱼ).
// κ makes the decodings add up to those seen, so that they tell only where the devices are, whatever the receiver.
// Both are taken as Poisson counts. Expectation-maximisation shares each count among the sectors that could have
// caused it, mirror lobes included, and weighs the result against the earlier slots.
import { Span, allocate } from "../core";
import { LANES, mulAdd4, padded, sum4 } from "../math/lanes";
import { Cell } from "./cell";
import { Footprints, Kind } from "./footprint";
import { Layout } from "./layout";
import { Receiver } from "./receiver";
import { MAX_BEAMS, Reception } from "./reception";
import { OCTAVES_PER_DB } from "./shadowing";

/** The share of the evidence that is kept from one slot to the next. */
const EVIDENCE_KEPT: f32 = 0.25;
/** What a sender heard counts for, beside a device decoded. Several beams hear the same sender. */
const HEARD_WEIGHT: f32 = 0.7;
/** The pull towards even traffic, in devices seen. It also lets a sector that was taken for empty fill again. */
const EVEN_DEVICES: f32 = 0.1;
/** The share that is kept, from one slot to the next, of the devices that are no longer evident. */
const UNSEEN_KEPT: f32 = 0.9;
/** Rounds of expectation-maximisation: in the first slot, and in those that start from an estimate. */
const FIRST_ROUNDS = 48;
const LATER_ROUNDS = 2;
/** The chance that the strongest of many senders outweighs the rest: sinc(2/α), at α = 3.76. */
const CAPTURE_AT_0_DB: f32 = 0.6;

/** Keep the arithmetic finite, whatever the link budget. */
const TINY: f32 = 1e-9;
const FEWEST_DEVICES: f32 = 1e-3;
const MOST_DEVICES: f32 = 1e7;

/** One cell's estimate. */
@unmanaged
export class Estimate {
  /** By sector: the devices that wait. */
  waiting: Span<f32> = allocate<f32>(this.sectors);
  /** By sector: as many fresh devices as would give the same counts. */
  evident: Span<f32> = allocate<f32>(this.sectors);
  /** By sector: the counts that one device there would have caused, in the evidence that is kept. */
  exposure: Span<f32> = allocate<f32>(this.sectors);

  private total: f32;

  constructor(private sectors: i32) {}

  /** With no evidence, every sector is shown as busy. Were it shown empty, a learner would take the start for the end. */
  restart(preambles: i32): void {
    this.waiting.fill(<f32>preambles, this.sectors);
    this.evident.clear(this.sectors);
    this.exposure.clear(this.sectors);
    this.total = 0;
  }

  /**
   * Sets `waiting`. The strong get through first, so those who are left are fainter than fresh devices, and more than
   * they seem. A device leaves only by being decoded, so the total falls by little more than that.
   */
  count(decoded: f32): void {
    let evident = TINY;
    for (let j = 0; j < this.sectors; j++) evident += this.evident[j];
    this.total = evident + UNSEEN_KEPT * max<f32>(this.total - decoded - evident, 0);
    for (let j = 0; j < this.sectors; j++) this.waiting[j] = this.evident[j] * (this.total / evident);
  }
}

/** It serves any number of cells, and its arrays hold the slot in hand. Lanes are beams. */
@unmanaged
export class Estimator {
  private sectors: i32 = this.cell.sectors;
  private footprints: Footprints = new Footprints(this.cell, this.receiver.settings, this.edgeSnrDb);
  /** 1 / (capture · M). */
  private crowding: f32;
  /** By preambles heard: the senders that they stand for, and the weight of that count. */
  private sendersFor: Span<f32> = allocate<f32>(this.receiver.preambles + 1);
  private weightFor: Span<f32> = allocate<f32>(this.receiver.preambles + 1);

  /** The beams, padded to whole vectors. */
  private row: i32;
  /** By beam: the weight of its senders heard, their weighted count, and the devices decoded. Then the last two summed. */
  private weight: Span<f32> = allocate<f32>(MAX_BEAMS);
  private heard: Span<f32> = allocate<f32>(MAX_BEAMS);
  private decoded: Span<f32> = allocate<f32>(MAX_BEAMS);
  private allHeard: f32;
  private allDecoded: f32;
  /** By beam: each count over what is expected. */
  private heardRatio: Span<f32> = allocate<f32>(MAX_BEAMS);
  private decodedRatio: Span<f32> = allocate<f32>(MAX_BEAMS);
  /** [sector][row]: cⱼ. */
  private chances: Span<f32> = allocate<f32>(this.sectors, MAX_BEAMS);
  /** By sector: nⱼ; the exposure to being heard, with that of earlier slots; and the chance of being decoded. */
  private sent: Span<f32> = allocate<f32>(this.sectors);
  private exposure: Span<f32> = allocate<f32>(this.sectors);
  private success: Span<f32> = allocate<f32>(this.sectors);

  constructor(
    private cell: Cell,
    private receiver: Receiver,
    private edgeSnrDb: f32,
  ) {
    const octaves = (<f32>receiver.settings.sinrDb * OCTAVES_PER_DB * 2) / cell.settings.pathLossExponent;
    this.crowding = Mathf.pow(2, octaves) / (CAPTURE_AT_0_DB * <f32>receiver.preambles);
    // With half a preamble more, so that hearing them all gives a finite load.
    const preambles = <f64>receiver.preambles + 0.5;
    for (let heard = 0; heard < preambles; heard++) {
      const load = -Math.log(1 - <f64>heard / preambles);
      this.sendersFor[heard] = <f32>(load * preambles);
      // The variance of a Poisson count over that of this one.
      this.weightFor[heard] = HEARD_WEIGHT * <f32>(heard > 0 ? load / Math.expm1(load) : 1);
    }
  }

  /** Takes in one slot. */
  update(estimate: Estimate, layout: Layout, reception: Reception): void {
    const footprint = this.footprints.of(layout);
    this.readCounts(reception, layout.beams);
    let earlierCounts: f32 = 0;
    for (let j = 0; j < this.sectors; j++) {
      const audible = footprint.from((j * Kind.count + Kind.audible) * this.row);
      this.exposure[j] = estimate.exposure[j] + this.dot(this.weight, audible);
      this.sent[j] = max(estimate.evident[j], FEWEST_DEVICES);
      earlierCounts += estimate.exposure[j] * estimate.evident[j];
    }
    for (let rounds = earlierCounts > 0 ? LATER_ROUNDS : FIRST_ROUNDS; rounds > 0; rounds--) {
      const total = this.rescale(earlierCounts);
      this.shareCounts(estimate, footprint, this.expect(footprint), total);
    }
    for (let j = 0; j < this.sectors; j++) {
      estimate.evident[j] = this.sent[j] * max<f32>(1 - this.success[j], 0);
      estimate.exposure[j] = EVIDENCE_KEPT * (this.exposure[j] + this.success[j]);
    }
    estimate.count(this.allDecoded);
  }

  private readCounts(reception: Reception, beams: i32): void {
    this.row = padded(beams);
    let allHeard: f32 = 0;
    let allDecoded: f32 = 0;
    for (let b = beams; b < this.row; b++) this.weight[b] = this.heard[b] = this.decoded[b] = 0;
    for (let b = 0; b < beams; b++) {
      const preambles = reception.heard[b];
      this.weight[b] = this.weightFor[preambles];
      allHeard += this.heard[b] = this.weightFor[preambles] * this.sendersFor[preambles];
      allDecoded += this.decoded[b] = <f32>reception.decoded[b];
    }
    this.allHeard = allHeard;
    this.allDecoded = allDecoded;
  }

  /** Scales every nⱼ to fit the senders heard, and returns their sum, which is at least the devices decoded. */
  private rescale(earlierCounts: f32): f32 {
    const sent = this.sent;
    let expected = TINY;
    let before = TINY;
    for (let j = 0; j < this.sectors; j++) {
      expected += sent[j] * this.exposure[j];
      before += sent[j];
    }
    const fitted = (before * (this.allHeard + earlierCounts)) / expected;
    const total = min(max(fitted, max(this.allDecoded, FEWEST_DEVICES)), MOST_DEVICES);
    for (let j = 0; j < this.sectors; j++) sent[j] *= total / before;
    return total;
  }

  /** Fills `chances` and the ratios from nⱼ, and returns κ. */
  private expect(footprint: Span<f32>): f32 {
    const row = this.row;
    const sent = this.sent;
    const tiny = f32x4.splat(TINY);
    let allExpected = tiny;
    for (let b = 0; b < row; b += LANES) {
      let heard = tiny;
      let reach = tiny;
      for (let j = 0; j < this.sectors; j++) {
        const means = footprint.from(j * Kind.count * row + b);
        heard = mulAdd4(sent.splat4(j), means.load4(Kind.audible * row), heard);
        reach = mulAdd4(sent.splat4(j), means.load4(Kind.reach * row), reach);
      }
      const rivals = f32x4.mul(reach, f32x4.splat(this.crowding));
      let decoded = tiny;
      for (let j = 0; j < this.sectors; j++) {
        const means = footprint.from(j * Kind.count * row + b);
        const lone = means.load4(Kind.lone * row);
        const ownReach = means.load4(Kind.ownReach * row);
        const chance = f32x4.div(f32x4.mul(lone, ownReach), f32x4.add(mulAdd4(lone, rivals, ownReach), tiny));
        this.chances.store4(j * row + b, chance);
        decoded = mulAdd4(sent.splat4(j), chance, decoded);
      }
      this.heardRatio.store4(b, f32x4.div(this.heard.load4(b), heard));
      this.decodedRatio.store4(b, f32x4.div(this.decoded.load4(b), decoded));
      allExpected = f32x4.add(allExpected, decoded);
    }
    return this.allDecoded / sum4(allExpected);
  }

  /** Gives each sector its share of the counts. Its nⱼ is then all its counts over all its exposure. */
  private shareCounts(earlier: Estimate, footprint: Span<f32>, kappa: f32, total: f32): void {
    const row = this.row;
    const evenExposure = (EVEN_DEVICES * <f32>this.sectors) / total;
    for (let j = 0; j < this.sectors; j++) {
      const audible = footprint.from((j * Kind.count + Kind.audible) * row);
      let share = f32x4.splat(0);
      let chances = share;
      for (let b = 0; b < row; b += LANES) {
        const chance = this.chances.load4(j * row + b);
        share = mulAdd4(this.heardRatio.load4(b), audible.load4(b), share);
        share = mulAdd4(this.decodedRatio.load4(b), chance, share);
        chances = f32x4.add(chances, chance);
      }
      const success = (this.success[j] = kappa * sum4(chances));
      const counts = this.sent[j] * sum4(share) + earlier.exposure[j] * earlier.evident[j] + EVEN_DEVICES;
      this.sent[j] = counts / (this.exposure[j] + success + evenExposure);
    }
  }

  /** Over the beams. */
  private dot(a: Span<f32>, b: Span<f32>): f32 {
    let sum = f32x4.splat(0);
    for (let i = 0; i < this.row; i += LANES) sum = mulAdd4(a.load4(i), b.load4(i), sum);
    return sum4(sum);
  }
}

export function createEstimator(cell: Cell, receiver: Receiver, edgeSnrDb: f32): Estimator {
  return new Estimator(cell, receiver, edgeSnrDb);
}
