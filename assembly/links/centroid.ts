// Where each device seems to be: the mean of the sites that heard it, weighted by the square of their signatures.
import { Span, reserve } from "../core";
import { Frame, Links } from "./frame";

/** By device. */
@unmanaged
export class Centroids {
  x: Span<f64> = reserve<f64>(this.frame.devices);
  y: Span<f64> = reserve<f64>(this.frame.devices);

  constructor(private frame: Frame) {
    const network = frame.network;
    for (let j = 0; j < frame.devices; j++) {
      let x = 0.0;
      let y = 0.0;
      let total = 0.0;
      for (let k = frame.measured.start[j], end = frame.measured.start[j + 1]; k < end; k++) {
        const signature = <f64>frame.signature(k);
        const weight = signature * signature;
        const site = frame.measured.sector[k] / network.sectorsPerSite;
        x += weight * network.siteX[site];
        y += weight * network.siteY[site];
        total += weight;
      }
      this.x[j] = x / total;
      this.y[j] = y / total;
    }
  }

  /** How far the site of each link lies from the centroid of its device. */
  distancesM(links: Links): Span<f32> {
    const network = this.frame.network;
    const distanceM = reserve<f32>(links.start[this.frame.devices]);
    for (let j = 0; j < this.frame.devices; j++) {
      const x = this.x[j];
      const y = this.y[j];
      for (let k = links.start[j], end = links.start[j + 1]; k < end; k++) {
        const site = links.sector[k] / network.sectorsPerSite;
        const dx = network.siteX[site] - x;
        const dy = network.siteY[site] - y;
        distanceM[k] = <f32>Math.sqrt(dx * dx + dy * dy);
      }
    }
    return distanceM;
  }
}

export function linkDistances(frame: Frame, links: Links): Span<f32> {
  return new Centroids(frame).distancesM(links);
}
