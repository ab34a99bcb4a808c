// Where a device seems to be. Layouts are those of `src/links/frame.ts`.
import { get, set } from "../../math/lanes";

/** A link's signature is its margin over the threshold plus this, so that a barely strong link still counts. */
export const SIGNATURE_OFFSET_DB: f32 = 4;

/** Writes `centroids`, f64[devices][x, y]: the mean of the sites that heard each device, weighted by signature². */
export function findCentroids(
  centroids: usize,
  devices: i32,
  start: usize,
  sector: usize,
  gainDb: usize,
  thresholdDb: f32,
  siteX: usize,
  siteY: usize,
  sectorsPerSite: i32,
): void {
  for (let j = 0; j < devices; j++) {
    let x = 0.0;
    let y = 0.0;
    let total = 0.0;
    for (let k = get<i32>(start, j), end = get<i32>(start, j + 1); k < end; k++) {
      const e = <f64>signature(get<f32>(gainDb, k), thresholdDb);
      const b = get<i32>(sector, k) / sectorsPerSite;
      x += e * e * get<f64>(siteX, b);
      y += e * e * get<f64>(siteY, b);
      total += e * e;
    }
    set<f64>(centroids, 2 * j, x / total);
    set<f64>(centroids, 2 * j + 1, y / total);
  }
}

/** A detection shows that its link is strong, even where noise puts the reported gain below the threshold. */
export function signature(gainDb: f32, thresholdDb: f32): f32 {
  return max<f32>(gainDb - thresholdDb, 0) + SIGNATURE_OFFSET_DB;
}

/** Writes `distanceM`, f32[links]: how far the site of each link lies from the centroid of its device. */
export function centroidDistances(
  distanceM: usize,
  devices: i32,
  start: usize,
  sector: usize,
  centroids: usize,
  siteX: usize,
  siteY: usize,
  sectorsPerSite: i32,
): void {
  for (let j = 0; j < devices; j++) {
    for (let k = get<i32>(start, j), end = get<i32>(start, j + 1); k < end; k++) {
      const b = get<i32>(sector, k) / sectorsPerSite;
      const dx = get<f64>(siteX, b) - get<f64>(centroids, 2 * j);
      const dy = get<f64>(siteY, b) - get<f64>(centroids, 2 * j + 1);
      set<f32>(distanceM, k, <f32>Math.sqrt(dx * dx + dy * dy));
    }
  }
}
