// The prior that needs no memory: how often links of this frame are strong at each distance from the centroid.
import { get, set } from "../../math/lanes";
import { allocateArray, create, reserve } from "../../core/addresses";
import { gridOfSites } from "../known";
import { centroidDistances } from "./centroid";
import { Evidence } from "./evidence";

/** The last bin has no far edge. */
const BINS = 33;
/** Bins up to the mean distance of a measured link, so that they suit a network of any scale. */
const BINS_TO_MEAN = 6;


@unmanaged
class DistanceBins {
  /** f64[BINS]: all links, and those measured. */
  all: usize;
  measured: usize;
  /** i32[unknown links] */
  bin: usize;
  links: i32;
}

function add(counts: usize, bin: i32, amount: f64): void {
  set<f64>(counts, bin, get<f64>(counts, bin) + amount);
}

function binOf(distanceM: f32, binsPerM: f32): i32 {
  return min(<i32>(distanceM * binsPerM), BINS - 1);
}

function distancesOf(frame: Evidence, start: usize, sector: usize): usize {
  const distanceM = reserve(4.0 * get<i32>(start, frame.devices));
  // prettier-ignore
  centroidDistances(
    distanceM, frame.devices, start, sector, frame.centroids, frame.siteX, frame.siteY, frame.sectorsPerSite,
  );
  return distanceM;
}

function countAllLinks(counts: usize, frame: Evidence, binsPerM: f32): void {
  const reachM = <f32>(BINS - 1) / binsPerM;
  const grid = gridOfSites(frame.siteX, frame.siteY, frame.sites, reachM / 2);
  const sites = allocateArray<i32>(BINS);
  for (let j = 0; j < frame.devices; j++) {
    const x = <f32>get<f64>(frame.centroids, 2 * j);
    const y = <f32>get<f64>(frame.centroids, 2 * j + 1);
    for (let strip = grid.strip(y - reachM), last = grid.strip(y + reachM); strip <= last; strip++) {
      const end = grid.start(strip, grid.column(x + reachM) + 1);
      for (let n = grid.start(strip, grid.column(x - reachM)); n < end; n++) {
        const dx = get<f32>(grid.x, n) - x;
        const dy = get<f32>(grid.y, n) - y;
        const bin = binOf(sqrt<f32>(dx * dx + dy * dy), binsPerM);
        set<u32>(sites, bin, get<u32>(sites, bin) + 1);
      }
    }
  }
  add(counts, BINS - 1, <f64>frame.sectors * frame.devices);
  for (let bin = 0; bin < BINS - 1; bin++) {
    const links = <f64>get<u32>(sites, bin) * frame.sectorsPerSite;
    add(counts, bin, links);
    add(counts, BINS - 1, -links);
  }
}

export function binByDistance(frame: Evidence): DistanceBins {
  const bins = create<DistanceBins>();
  bins.all = allocateArray<f64>(BINS);
  bins.measured = allocateArray<f64>(BINS);
  const measured = frame.firstMeasured(frame.devices);
  const measuredM = distancesOf(frame, frame.measuredStart, frame.measuredSector);
  let totalM = 0.0;
  for (let k = 0; k < measured; k++) totalM += get<f32>(measuredM, k);
  const binsPerM = <f32>((<f64>BINS_TO_MEAN * (measured + 1)) / (totalM + 1));

  countAllLinks(bins.all, frame, binsPerM);
  for (let k = 0; k < measured; k++) add(bins.measured, binOf(get<f32>(measuredM, k), binsPerM), 1);
  bins.links = frame.firstUnknown(frame.devices);
  bins.bin = distancesOf(frame, frame.unknownStart, frame.unknownSector);
  for (let k = 0; k < bins.links; k++) set<i32>(bins.bin, k, binOf(get<f32>(bins.bin, k), binsPerM));
  return bins;
}

/**
 * Writes `prior`, f32[unknown links]: the share of strong links in the bin of each. Unknown links count with
 * their `chance`, f32[unknown links], or not at all if that is 0.
 */
export function distancePrior(prior: usize, bins: DistanceBins, chance: usize): void {
  const strong = allocateArray<f64>(BINS);
  const left = allocateArray<f64>(BINS);
  for (let k = 0; k < bins.links; k++) {
    add(chance ? strong : left, get<i32>(bins.bin, k), chance ? get<f32>(chance, k) : 1);
  }
  for (let bin = 0; bin < BINS; bin++) {
    const hits = get<f64>(bins.measured, bin) + get<f64>(strong, bin);
    set<f64>(strong, bin, (hits + 0.5) / (max(get<f64>(bins.all, bin) - get<f64>(left, bin), hits) + 1));
  }
  for (let k = 0; k < bins.links; k++) set<f32>(prior, k, <f32>get<f64>(strong, get<i32>(bins.bin, k)));
}
