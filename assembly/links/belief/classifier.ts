// The belief classifier: a prior from distance and then from similar devices, each followed by propagation.
import { Lanes } from "../../math/elementary";
import { LANES, get, load4, set, store4 } from "../../math/lanes";
import { create, mark, reserve, rewind } from "../../core/addresses";
import { Archive, HEADER_WORDS, createArchive, extendArchive, forget, remember } from "./archive";
import { findCentroids, signature } from "./centroid";
import { binByDistance, distancePrior } from "./distance";
import { Evidence } from "./evidence";
import { Graph, buildGraph } from "./graph";
import { addNeighbourPrior } from "./neighbours";
import { createPropagation, propagate, readLinkOdds, setLinkPriors } from "./propagation";

/** One pass on the distance prior, then the rest on the neighbours' too. */
const PASSES = 3;
/** Devices of the frame in hand that each sector lists. */
const PRESENT_DEPTH = 64;

/**
 * The stray rate to work with, given the expected number of stray collisions. Frequent strays are mostly caused by
 * nearby weak senders, so they fall in those senders' own slots and pass for genuine: the share that can be seen
 * understates them. The square term makes up for that, and costs little where strays really are independent.
 */
function strayRateFor(strays: f64, graph: Graph): f32 {
  const seen = strays / (strays + graph.quietCells + 1);
  return <f32>min(0.002 + seen + 12 * seen * seen, 0.7);
}

/** The most words that the devices of a frame take in an archive. */
function wordsFor(devices: i32, links: i32): i32 {
  return HEADER_WORDS * devices + links;
}

/** Frees the last frame and makes room to remember the next. Call it before that frame is copied in. */
export function prepareBelief(archive: usize, devices: i32, links: i32): void {
  const past = changetype<Archive>(archive);
  if (past.length > past.kept + past.kept / 2) forget(past);
  extendArchive(past, wordsFor(devices, links));
}

/** A `Frame` of `src/links/frame.ts`, from its arrays. `gainDb` is overwritten. */
// prettier-ignore
export function createEvidence(
  siteX: usize, siteY: usize, sites: i32, sectorsPerSite: i32, slots: i32, slotWords: i32, thresholdDb: f32,
  devices: i32, collisions: usize, sent: usize,
  measuredStart: usize, measuredSector: usize, gainDb: usize, unknownStart: usize, unknownSector: usize,
): usize {
  const frame = create<Evidence>();
  frame.siteX = siteX;
  frame.siteY = siteY;
  frame.sites = sites;
  frame.sectorsPerSite = sectorsPerSite;
  frame.sectors = sites * sectorsPerSite;
  frame.slots = slots;
  frame.slotWords = slotWords;
  frame.devices = devices;
  frame.collisions = collisions;
  frame.sent = sent;
  frame.measuredStart = measuredStart;
  frame.measuredSector = measuredSector;
  frame.unknownStart = unknownStart;
  frame.unknownSector = unknownSector;
  frame.centroids = reserve(16.0 * devices);
  findCentroids(frame.centroids, devices, measuredStart, measuredSector, gainDb, thresholdDb, siteX, siteY, sectorsPerSite);
  frame.signature = gainDb;
  for (let k = frame.firstMeasured(devices) - 1; k >= 0; k--) set<f32>(gainDb, k, signature(get<f32>(gainDb, k), thresholdDb));
  return changetype<usize>(frame);
}

/**
 * Writes `logOdds`, f32[unknown links], and adds the frame to the archive. A negative `givenStrayRate` is estimated.
 * Returns the stray-collision rate used, or −1, with nothing changed, if the graph has more than `edgeLimit` edges.
 */
// prettier-ignore
export function classifyByBelief(
  logOdds: usize, archive: usize, evidence: usize,
  accessProbability: f32, givenStrayRate: f32, iterations: i32, neighbours: i32, edgeLimit: i32,
): f32 {
  const past = changetype<Archive>(archive);
  const frame = changetype<Evidence>(evidence);
  const graph = buildGraph(frame, edgeLimit);
  if (!graph) return -1;
  const links = graph.links;
  const bp = createPropagation(graph, accessProbability);
  const bins = binByDistance(frame);
  const prior = reserve(4.0 * links);
  const chance = reserve(4.0 * links);
  let strays = <f64>graph.strays;
  let strayRate = givenStrayRate;

  for (let pass = 0; pass < PASSES; pass++) {
    const scratch = mark();
    distancePrior(prior, bins, pass ? chance : 0);
    if (pass) {
      const present = createArchive(frame.sectors, PRESENT_DEPTH);
      extendArchive(present, wordsFor(frame.devices, frame.firstMeasured(frame.devices) + links));
      remember(present, frame, chance);
      addNeighbourPrior(prior, frame, past, present, neighbours);
    }
    rewind(scratch);
    setLinkPriors(bp, prior);
    for (let i = 0; i < iterations; i++) {
      if (givenStrayRate < 0) strayRate = strayRateFor(strays, graph);
      strays = propagate(bp, strayRate);
    }
    readLinkOdds(logOdds, bp);
    for (let k = 0; k < links; k += LANES) {
      const odds = load4(logOdds, k);
      store4(chance, k, f32x4.div(odds, f32x4.add(odds, f32x4.splat(1))));
      store4(logOdds, k, f32x4.mul(Lanes.log2(odds), f32x4.splat(<f32>Math.LN2)));
    }
  }
  remember(past, frame, chance);
  return strayRate;
}
