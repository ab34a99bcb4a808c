// What the reports of a frame say about each link (eqs. 5-6).
import { List, Span, allocate, groupByKey, reserve } from "../core";
import { LANES } from "../math/lanes";
import { Detections, Frame, listSlots, sortLinks } from "./frame";

/**
 * Ω¹: fills `measured` and `gainDb` by merging the detections of each link, and `sent` with the slots in which each
 * device was heard. `sent` and `measured.start` must be zero, and the links need room for one entry a detection.
 */
export function findMeasuredLinks(frame: Frame, detections: Detections): void {
  const byDevice = groupByKey(detections.device, detections.count, frame.devices);
  const linkSector = frame.measured.sector;
  const linkGainDb = frame.gainDb;
  let links = 0;
  for (let j = 0; j < frame.devices; j++) {
    const sent = frame.sent.from(j * frame.network.slotWords);
    let previous = -1;
    let sumDb = 0.0;
    let repeats = 0.0;
    for (let k = byDevice.start[j], end = byDevice.start[j + 1]; k < end; k++) {
      const detection = byDevice.item[k];
      const slot = detections.slot[detection];
      sent[slot >> 5] |= 1 << slot;
      // A new sector starts a new link, with no branch to mispredict.
      const sector = detections.sector[detection];
      const same = <f64>(sector == previous);
      links += <i32>(sector != previous);
      sumDb = same * sumDb + <f64>detections.gainDb[detection];
      repeats = same * repeats + 1;
      previous = sector;
      linkSector[links - 1] = sector;
      linkGainDb[links - 1] = <f32>(sumDb / repeats);
    }
    frame.measured.start[j + 1] = links;
  }
}

/** A point or a step is a vector of f64: x, then y. */
function lengthSq(step: v128): f64 {
  const squares = f64x2.mul(step, step);
  return f64x2.extract_lane(squares, 0) + f64x2.extract_lane(squares, 1);
}

/** Whether `point` is within √farSq of all of `points`, which lie in the box from `lowest` to `highest`. */
function nearAll(point: v128, points: Span<v128>, count: i32, lowest: v128, highest: v128, farSq: f64): bool {
  const toFarCorner = f64x2.pmax(f64x2.sub(point, lowest), f64x2.sub(highest, point));
  if (lengthSq(toFarCorner) <= farSq) return true;
  for (let k = 0; k < count; k++) if (lengthSq(f64x2.sub(points[k], point)) > farSq) return false;
  return true;
}

/**
 * Fills `unknown`, whose `start` must be zero, with the sectors that collided or were open in every slot in which the
 * device was heard (else eq. 5 applies) and lie within `farM` of every site that heard it (else eq. 6 does).
 * Returns false if there are more than `limit`.
 */
export function findUnknownLinks(frame: Frame, limit: i32): bool {
  const network = frame.network;
  const sectors = network.sectors;
  const sectorsPerSite = network.sectorsPerSite;
  const slotWords = network.slotWords;
  const farM = network.farM;
  const slotRoom = 32 * slotWords;
  const slots = reserve<i32>(slotRoom);
  const unclear = reserve<u32>(slotWords);
  const grid = network.grid(farM / 2);

  // A sector's place is its number in grid order. `unclearAt` is [place / 64][slot], with a bit for each place,
  // so that one AND tests 64 sectors.
  const unclearAt = allocate<u64>((sectors >> 6) + 1, slotRoom);
  const sectorAt = reserve<i32>(sectors);
  const pointOf = reserve<v128>(sectors);
  for (let place = 0; place < sectors; place++) {
    const site = grid.original[place / sectorsPerSite];
    const sector = site * sectorsPerSite + (place % sectorsPerSite);
    sectorAt[place] = sector;
    pointOf[sector] = f64x2(network.siteX[site], network.siteY[site]);
    const bySlot = unclearAt.from((place >> 6) * slotRoom);
    for (let w = 0, word = sector * slotWords; w < slotWords; w += LANES, word += LANES)
      unclear.store4(w, v128.or(frame.collisions.load4(word), frame.open.load4(word)));
    for (let k = listSlots(slots, unclear, slotWords) - 1; k >= 0; k--) {
      const slot = slots[k];
      bySlot[slot] |= (<u64>1) << place;
    }
  }

  const heardAt = reserve<v128>(sectors);
  // By sector: the last device so far that is measured there. The cells that decoded a device may be open themselves.
  const lastHeard = reserve<i32>(sectors).fill(-1, sectors);
  const foundSector = new List<i32>(16 * frame.devices);
  const foundDevice = new List<i32>(16 * frame.devices);
  for (let j = 0; j < frame.devices; j++) {
    // The box around the sites that heard the device, and from it the part of the grid within `farM` of them all.
    let lowest = f64x2.splat(Infinity);
    let highest = f64x2.splat(-Infinity);
    let heard = 0;
    for (let k = frame.measured.start[j], end = frame.measured.start[j + 1]; k < end; k++) {
      const point = pointOf[frame.measured.sector[k]];
      lastHeard[frame.measured.sector[k]] = j;
      lowest = f64x2.pmin(lowest, point);
      highest = f64x2.pmax(highest, point);
      heardAt[heard++] = point;
    }
    const firstColumn = grid.column(<f32>(f64x2.extract_lane(highest, 0) - farM));
    const lastColumn = grid.column(<f32>(f64x2.extract_lane(lowest, 0) + farM));
    const firstStrip = grid.strip(<f32>(f64x2.extract_lane(highest, 1) - farM));
    const lastStrip = grid.strip(<f32>(f64x2.extract_lane(lowest, 1) + farM));

    const slotCount = listSlots(slots, frame.sent.from(j * slotWords), slotWords);
    foundSector.makeRoom(sectors);
    foundDevice.makeRoom(sectors);
    for (let strip = firstStrip; strip <= lastStrip; strip++) {
      const first = sectorsPerSite * grid.start(strip, firstColumn);
      const end = sectorsPerSite * grid.start(strip, lastColumn + 1);
      for (let place = first; place < end; place = (place | 63) + 1) {
        const bySlot = unclearAt.from((place >> 6) * slotRoom);
        let alwaysUnclear: u64 = (<u64>-1) << place;
        if (end <= (place | 63)) alwaysUnclear &= ~((<u64>-1) << end);
        for (let k = 0; k < slotCount; k++) alwaysUnclear &= bySlot[slots[k]];
        for (; alwaysUnclear; alwaysUnclear &= alwaysUnclear - 1) {
          const sector = sectorAt[(place & ~63) + <i32>ctz(alwaysUnclear)];
          if (lastHeard[sector] == j) continue;
          if (!nearAll(pointOf[sector], heardAt, heard, lowest, highest, farM * farM)) continue;
          foundSector.push(sector);
          foundDevice.push(j);
        }
      }
    }
    if (foundSector.length > limit) return false;
    frame.unknown.start[j + 1] = foundSector.length;
  }
  frame.unknown.sector = foundSector.data;
  sortLinks(frame.unknown, foundDevice.data, frame.devices, sectors);
  return true;
}
