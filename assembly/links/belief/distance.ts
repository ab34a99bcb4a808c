// The prior that needs no memory: how often links of this frame are strong at each distance from the centroid.
import { Span, allocate, mark, reserve, rewind } from "../../core";
import { Centroids } from "../centroid";
import { Frame } from "../frame";

/** The last bin has no far edge. */
const BINS = 33;
/** Bins up to the mean distance of a measured link, so that they suit a network of any scale. */
const BINS_TO_MEAN = 6;

function binOf(distanceM: f32, binsPerM: f32): i32 {
  return min(<i32>(distanceM * binsPerM), BINS - 1);
}

/** The links of a frame, by the distance from their site to the centroid of their device. */
@unmanaged
export class DistanceBins {
  /** By bin: all links, and those measured. */
  private all: Span<f64> = allocate<f64>(BINS);
  private measured: Span<f64> = allocate<f64>(BINS);
  private unknownLinks: i32 = this.frame.unknown.start[this.frame.devices];
  /** By unknown link. */
  private bin: Span<i32> = reserve<i32>(this.unknownLinks);

  constructor(private frame: Frame) {
    const scratch = mark();
    const centroids = new Centroids(frame);
    const measuredLinks = frame.measured.start[frame.devices];
    const measuredM = centroids.distancesM(frame.measured);
    let totalM = 0.0;
    for (let k = 0; k < measuredLinks; k++) totalM += measuredM[k];
    const binsPerM = <f32>((<f64>BINS_TO_MEAN * (measuredLinks + 1)) / (totalM + 1));

    this.countAllLinks(centroids, binsPerM);
    for (let k = 0; k < measuredLinks; k++) {
      const bin = binOf(measuredM[k], binsPerM);
      this.measured[bin]++;
    }
    const unknownM = centroids.distancesM(frame.unknown);
    for (let k = 0; k < this.unknownLinks; k++) this.bin[k] = binOf(unknownM[k], binsPerM);
    rewind(scratch);
  }

  /** Only the sites in reach of the bins with a far edge are visited. The last bin takes all other links. */
  private countAllLinks(centroids: Centroids, binsPerM: f32): void {
    const network = this.frame.network;
    const reachM = <f32>(BINS - 1) / binsPerM;
    const grid = network.grid(reachM / 2);
    const sites = allocate<u32>(BINS);
    for (let j = 0; j < this.frame.devices; j++) {
      const x = <f32>centroids.x[j];
      const y = <f32>centroids.y[j];
      for (let strip = grid.strip(y - reachM), last = grid.strip(y + reachM); strip <= last; strip++) {
        const end = grid.start(strip, grid.column(x + reachM) + 1);
        for (let n = grid.start(strip, grid.column(x - reachM)); n < end; n++) {
          const dx = grid.x[n] - x;
          const dy = grid.y[n] - y;
          const bin = binOf(sqrt<f32>(dx * dx + dy * dy), binsPerM);
          sites[bin]++;
        }
      }
    }
    this.all[BINS - 1] = <f64>network.sectors * this.frame.devices;
    for (let bin = 0; bin < BINS - 1; bin++) {
      this.all[bin] = <f64>sites[bin] * network.sectorsPerSite;
      this.all[BINS - 1] -= this.all[bin];
    }
  }

  /**
   * Writes, for each unknown link, the share of strong links in its bin.
   * Unknown links count with their `chance` of being strong, or are left out if that is null.
   */
  fillPrior(prior: Span<f32>, chance: Span<f32> | null): void {
    const expectedStrong = allocate<f64>(BINS);
    const leftOut = allocate<f64>(BINS);
    const share = reserve<f32>(BINS);
    for (let k = 0; k < this.unknownLinks; k++) {
      const bin = this.bin[k];
      if (chance) expectedStrong[bin] += chance[k];
      else leftOut[bin]++;
    }
    for (let bin = 0; bin < BINS; bin++) {
      const strong = this.measured[bin] + expectedStrong[bin];
      share[bin] = <f32>((strong + 0.5) / (max(this.all[bin] - leftOut[bin], strong) + 1));
    }
    for (let k = 0; k < this.unknownLinks; k++) prior[k] = share[this.bin[k]];
  }
}
