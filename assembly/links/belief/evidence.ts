import { get, set } from "../../math/lanes";
import { reserve } from "../../core/addresses";

/** One frame as the classifier sees it: a `Frame` of `src/links/frame.ts`, with the same layouts. */
@unmanaged
export class Evidence {
  sites: i32;
  sectorsPerSite: i32;
  sectors: i32;
  siteX: usize;
  siteY: usize;
  slots: i32;
  slotWords: i32;
  devices: i32;
  collisions: usize;
  sent: usize;
  measuredStart: usize;
  measuredSector: usize;
  /** f32[measured links] */
  signature: usize;
  unknownStart: usize;
  unknownSector: usize;
  /** f64[devices][x, y] */
  centroids: usize;


  @inline firstMeasured(device: i32): i32 {
    return get<i32>(this.measuredStart, device);
  }


  @inline firstUnknown(device: i32): i32 {
    return get<i32>(this.unknownStart, device);
  }
}

/** The device of each link, from the `start` of a set of links. */
export function devicesOfLinks(start: usize, devices: i32): usize {
  const device = reserve(4.0 * get<i32>(start, devices));
  for (let j = 0; j < devices; j++) {
    for (let k = get<i32>(start, j), end = get<i32>(start, j + 1); k < end; k++) set<i32>(device, k, j);
  }
  return device;
}
