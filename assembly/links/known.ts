// What the reports of a frame say about each link (eqs. 5-6). Layouts are those of `src/links/frame.ts`.
import { at, get, set } from "../math/lanes";
import { allocateArray, reserve } from "../core/addresses";
import { Grid, createGrid } from "../core/grid";
import { groupByKey } from "../core/groups";
import { createList } from "../core/list";

/**
 * Ω¹: merges the detections of each link, and marks the slots in which each device was heard.
 * `sent` must be zero. `linkSector` and `linkGainDb` need room for one entry a detection.
 */
export function findMeasuredLinks(
  sent: usize,
  linkStart: usize,
  linkSector: usize,
  linkGainDb: usize,
  devices: i32,
  slotWords: i32,
  sector: usize,
  slot: usize,
  device: usize,
  gainDb: usize,
  detections: i32,
): void {
  const byDevice = groupByKey(device, detections, devices);
  let links = 0;
  for (let j = 0; j < devices; j++) {
    const slots = at<u32>(sent, j * slotWords);
    let previous = -1;
    let sum = 0.0;
    let repeats = 0.0;
    for (let k = byDevice.first(j), end = byDevice.first(j + 1); k < end; k++) {
      const d = get<i32>(byDevice.item, k);
      const t = get<i32>(slot, d);
      set<u32>(slots, t >> 5, get<u32>(slots, t >> 5) | (1 << t));
      const v = get<i32>(sector, d);
      const same = <f64>(v == previous);
      links += <i32>(v != previous);
      sum = same * sum + <f64>get<f32>(gainDb, d);
      repeats = same * repeats + 1;
      previous = v;
      set<i32>(linkSector, links - 1, v);
      set<f32>(linkGainDb, links - 1, <f32>(sum / repeats));
    }
    set<i32>(linkStart, j + 1, links);
  }
}

/** Writes the members of a set of slots to `out` in rising order, and returns how many there are. */
export function listSlots(out: usize, slots: usize, slotWords: i32): i32 {
  let count = 0;
  for (let w = 0; 2 * w < slotWords; w++) {
    for (let bits = get<u64>(slots, w); bits; bits &= bits - 1)
      set<i32>(out, count++, 64 * w + <i32>ctz(bits));
  }
  return count;
}

export function gridOfSites(siteX: usize, siteY: usize, sites: i32, stripM: f64): Grid {
  const x = reserve(4.0 * sites);
  const y = reserve(4.0 * sites);
  for (let b = 0; b < sites; b++) {
    set<f32>(x, b, <f32>get<f64>(siteX, b));
    set<f32>(y, b, <f32>get<f64>(siteY, b));
  }
  return createGrid(x, y, sites, <f32>stripM);
}

function lengthSq(step: v128): f64 {
  const squares = f64x2.mul(step, step);
  return f64x2.extract_lane(squares, 0) + f64x2.extract_lane(squares, 1);
}

/** Whether `point` is within √farSq of all of `points`, which lie in a box. A point is f64[x, y]. */
function nearAll(point: v128, points: usize, count: i32, lowest: v128, highest: v128, farSq: f64): bool {
  const toFarCorner = f64x2.pmax(f64x2.sub(point, lowest), f64x2.sub(highest, point));
  if (lengthSq(toFarCorner) <= farSq) return true;
  for (let k = 0; k < count; k++) {
    if (lengthSq(f64x2.sub(v128.load(at<f64>(points, 2 * k)), point)) > farSq) return false;
  }
  return true;
}

/**
 * The unknown links: sectors that collided in every slot in which the device was heard (else eq. 5 applies)
 * and lie within `farM` of every site that heard it (else eq. 6 does).
 * Writes `unknownStart` and returns the address of the sectors, or 0 if there are more than `limit`.
 */
export function findUnknownLinks(
  unknownStart: usize,
  sent: usize,
  linkStart: usize,
  linkSector: usize,
  devices: i32,
  slotWords: i32,
  collisions: usize,
  siteX: usize,
  siteY: usize,
  sites: i32,
  sectorsPerSite: i32,
  farM: f64,
  limit: i32,
): usize {
  const sectors = sites * sectorsPerSite;
  const slotRoom = 32 * slotWords;
  const slots = reserve(4.0 * slotRoom);
  const grid = gridOfSites(siteX, siteY, sites, farM / 2);

  // Collisions turned on their side, u64[sectors / 64][slot] with sectors in grid order: one AND tests 64 sectors.
  const collided = allocateArray<u64>((sectors >> 6) + 1, slotRoom);
  const sectorAt = reserve(4.0 * sectors);
  const siteOf = reserve(4.0 * sectors);
  for (let place = 0; place < sectors; place++) {
    const b = get<i32>(grid.cells.item, place / sectorsPerSite);
    const v = b * sectorsPerSite + (place % sectorsPerSite);
    set<i32>(sectorAt, place, v);
    set<i32>(siteOf, v, b);
    const block = at<u64>(collided, (place >> 6) * slotRoom);
    for (let k = listSlots(slots, at<u32>(collisions, v * slotWords), slotWords) - 1; k >= 0; k--) {
      const t = get<i32>(slots, k);
      set<u64>(block, t, get<u64>(block, t) | ((<u64>1) << place));
    }
  }

  const heardAt = reserve(16.0 * sectors);
  const foundSector = createList(16 * devices);
  const foundDevice = createList(16 * devices);
  for (let j = 0; j < devices; j++) {
    // The box that holds every point within `farM` of all the sites that heard the device.
    let lowest = f64x2.splat(Infinity);
    let highest = f64x2.splat(-Infinity);
    let heard = 0;
    for (let k = get<i32>(linkStart, j), end = get<i32>(linkStart, j + 1); k < end; k++) {
      const b = get<i32>(siteOf, get<i32>(linkSector, k));
      const point = f64x2(get<f64>(siteX, b), get<f64>(siteY, b));
      lowest = f64x2.pmin(lowest, point);
      highest = f64x2.pmax(highest, point);
      v128.store(at<f64>(heardAt, 2 * heard++), point);
    }
    const firstColumn = grid.column(<f32>(f64x2.extract_lane(highest, 0) - farM));
    const lastColumn = grid.column(<f32>(f64x2.extract_lane(lowest, 0) + farM));
    const firstStrip = grid.strip(<f32>(f64x2.extract_lane(highest, 1) - farM));
    const lastStrip = grid.strip(<f32>(f64x2.extract_lane(lowest, 1) + farM));

    const slotCount = listSlots(slots, at<u32>(sent, j * slotWords), slotWords);
    foundSector.makeRoom(sectors);
    foundDevice.makeRoom(sectors);
    for (let strip = firstStrip; strip <= lastStrip; strip++) {
      const end = sectorsPerSite * grid.start(strip, lastColumn + 1);
      for (
        let place = sectorsPerSite * grid.start(strip, firstColumn);
        place < end;
        place = (place | 63) + 1
      ) {
        const block = at<u64>(collided, (place >> 6) * slotRoom);
        let always: u64 = (<u64>-1) << place;
        if (end <= (place | 63)) always &= ~((<u64>-1) << end);
        for (let k = 0; k < slotCount; k++) always &= get<u64>(block, get<i32>(slots, k));
        for (; always; always &= always - 1) {
          const v = get<i32>(sectorAt, (place & ~63) + <i32>ctz(always));
          const b = get<i32>(siteOf, v);
          const point = f64x2(get<f64>(siteX, b), get<f64>(siteY, b));
          if (!nearAll(point, heardAt, heard, lowest, highest, farM * farM)) continue;
          foundSector.push(v);
          foundDevice.push(j);
        }
      }
    }
    if (foundSector.length > limit) return 0;
    set<i32>(unknownStart, j + 1, foundSector.length);
  }
  sortLinks(foundSector.data, foundDevice.data, foundSector.length, unknownStart, devices, sectors);
  return foundSector.data;
}

/**
 * Reorders `sector`: i32[count] so that each device's links are together, from `start[device]`, in rising order.
 * It takes linear time, by dealing all links out again sector by sector.
 */
export function sortLinks(
  sector: usize,
  device: usize,
  count: i32,
  start: usize,
  devices: i32,
  sectors: i32,
): void {
  const bySector = groupByKey(sector, count, sectors);
  const cursor = reserve(4.0 * devices);
  memory.copy(cursor, start, (<usize>devices) << 2);
  for (let v = 0; v < sectors; v++) {
    for (let k = bySector.first(v), end = bySector.first(v + 1); k < end; k++) {
      const j = get<i32>(device, get<i32>(bySector.item, k));
      const place = get<i32>(cursor, j);
      set<i32>(cursor, j, place + 1);
      set<i32>(sector, place, v);
    }
  }
}
