// The belief classifier: a prior from distance and then from similar devices, each followed by propagation.
import { Span, allocate, mark, reserve, rewind } from "../../core";
import { LANES } from "../../math/lanes";
import { Lanes } from "../../math/elementary";
import { Archive, HEADER_WORDS, extendArchive, forget, remember } from "./archive";
import { Decoded } from "../capture";
import { chancesBelowCeiling } from "./ceilings";
import { DistanceBins } from "./distance";
import { Frame } from "../frame";
import { Graph, buildGraph } from "./graph";
import { addNeighbourPrior } from "./neighbours";
import { Propagation } from "./propagation";

/** One pass on the distance prior, then the rest on the neighbours' too. */
const PASSES = 3;
/** Devices of the frame in hand that each sector lists. */
const PRESENT_DEPTH = 64;

const LEAST_STRAY_RATE = 0.002;
const STRAY_SQUARE_WEIGHT: f64 = 12;

/**
 * The stray rate to work with, given the expected number of stray collisions. Frequent strays are mostly caused by
 * nearby weak senders, so they fall in those senders' own slots and pass for genuine: the share that can be seen
 * understates them. The square term makes up for that, and costs little where strays really are independent.
 */
function strayRateFor(strays: f64, graph: Graph): f32 {
  const seen = strays / (strays + graph.quietReports + 1);
  return <f32>min(LEAST_STRAY_RATE + seen + STRAY_SQUARE_WEIGHT * seen * seen, 0.7);
}

/** The most words that the devices of a frame take in an archive. */
function wordsFor(devices: i32, links: i32): i32 {
  return HEADER_WORDS * devices + links;
}

/** Frees the last frame and makes room to remember the next. Call it before that frame is copied in. */
export function prepareBelief(past: Archive, devices: i32, links: i32): void {
  if (past.length > past.kept + past.kept / 2) forget(past);
  extendArchive(past, wordsFor(devices, links));
}

/** The options of src/links/classifiers/belief.ts, and its limit on the edges of a graph. */
@unmanaged
export class BeliefSettings {
  accessProbability: f32;
  /** Used unless `estimatesStrays`. */
  strayRate: f32;
  estimatesStrays: bool;
  iterations: i32;
  neighbours: i32;
  edgeLimit: i32;
}

/** The log-odds that each unknown link is strong, and the rate of stray collisions that was used. */
@unmanaged
export class Beliefs {
  logOdds: Span<f32>;
  strayRate: f32;
}

/** Also adds the frame to `past`. Returns null, with nothing changed, if the graph has too many edges. */
export function classifyByBelief(frame: Frame, past: Archive, settings: BeliefSettings): Beliefs | null {
  const detections = frame.detections;
  const decoded = detections ? new Decoded(frame.network, detections) : null;
  const graph = buildGraph(frame, decoded, settings.edgeLimit);
  if (!graph) return null;
  const links = graph.links;
  const propagation = new Propagation(graph, settings.accessProbability);
  const bins = new DistanceBins(frame);
  const belowCeiling = decoded ? chancesBelowCeiling(frame, decoded) : null;
  const prior = reserve<f32>(links);
  const odds = allocate<f32>(links);
  const chance = reserve<f32>(links);
  let strays = <f64>graph.strays;
  let strayRate = settings.strayRate;

  for (let pass = 0; pass < PASSES; pass++) {
    const scratch = mark();
    bins.fillPrior(prior, pass ? chance : null);
    if (pass) {
      const present = new Archive(frame.network.sectors, PRESENT_DEPTH);
      extendArchive(present, wordsFor(frame.devices, frame.measured.start[frame.devices] + links));
      remember(present, frame, chance);
      addNeighbourPrior(prior, frame, past, present, settings.neighbours);
    }
    rewind(scratch);
    propagation.setLinkPriors(prior);
    if (belowCeiling) propagation.weighLinkPriors(belowCeiling);
    for (let i = 0; i < settings.iterations; i++) {
      if (settings.estimatesStrays) strayRate = strayRateFor(strays, graph);
      strays = propagation.iterate(strayRate);
    }
    propagation.readLinkOdds(odds);
    for (let k = 0; k < links; k += LANES)
      chance.store4(k, f32x4.div(odds.load4(k), f32x4.add(odds.load4(k), f32x4.splat(1))));
  }
  remember(past, frame, chance);
  const logOdds = reserve<f32>(links);
  for (let k = 0; k < links; k += LANES)
    logOdds.store4(k, f32x4.mul(Lanes.log2(odds.load4(k)), f32x4.splat(<f32>Math.LN2)));
  return { logOdds, strayRate };
}
