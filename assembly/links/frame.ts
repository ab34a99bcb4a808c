// What a central unit knows about a frame. src/links/frame.ts describes each field.
import { Grid, Span, groupByKey, reserve } from "../core";

/** A link's signature is its margin over the threshold plus this, so that a barely strong link still counts. */
export const SIGNATURE_OFFSET_DB: f32 = 4;

/** Sector v is sector `v % sectorsPerSite` of site `v / sectorsPerSite`. */
@unmanaged
export class Network {
  siteX: Span<f64>;
  siteY: Span<f64>;
  sites: i32;
  sectorsPerSite: i32;
  sectors: i32;
  slots: i32;
  /** The 32-bit words of a set of slots, which fill whole vectors. */
  slotWords: i32;
  thresholdDb: f32;
  farM: f64;

  /** The sites, in strips about `stripM` high. */
  grid(stripM: f64): Grid {
    const x = reserve<f32>(this.sites);
    const y = reserve<f32>(this.sites);
    for (let site = 0; site < this.sites; site++) {
      x[site] = <f32>this.siteX[site];
      y[site] = <f32>this.siteY[site];
    }
    return new Grid(x, y, this.sites, <f32>stripM);
  }
}

/** One entry for each time that a sector decoded a device, by sector and then slot. */
@unmanaged
export class Detections {
  count: i32;
  sector: Span<i32>;
  slot: Span<i32>;
  device: Span<i32>;
  gainDb: Span<f32>;
}

/** The links of device j are entries `start[j]` to `start[j + 1] - 1`. */
@unmanaged
export class Links {
  start: Span<i32>;
  sector: Span<i32>;
}

/** The reports, with what follows from them. */
@unmanaged
export class Frame {
  network: Network;
  devices: i32;
  /** Sets of slots: by sector, and by device. */
  collisions: Span<u32>;
  sent: Span<u32>;
  /** By sector: the slots in which a strong sender may have gone unreported, though there was no collision. */
  open: Span<u32>;
  /** Under capture: the margin c, and the detections. Otherwise those are null. */
  captureDb: f32;
  detections: Detections | null;
  measured: Links;
  /** By measured link. */
  gainDb: Span<f32>;
  unknown: Links;

  /** A detection shows that its link is strong, even where noise puts the reported gain below the threshold. */
  @inline signature(link: i32): f32 {
    const marginDb = this.gainDb[link] - this.network.thresholdDb;
    return (marginDb > 0 ? marginDb : 0) + SIGNATURE_OFFSET_DB;
  }
}

/** Writes the members of a set of slots to `out` in rising order, and returns how many there are. */
export function listSlots(out: Span<i32>, slots: Span<u32>, slotWords: i32): i32 {
  let count = 0;
  for (let w = 0; 2 * w < slotWords; w++) {
    for (let bits = slots.as<u64>()[w]; bits; bits &= bits - 1) out[count++] = 64 * w + <i32>ctz(bits);
  }
  return count;
}

/**
 * Puts the links of each device in rising order of sector. `device` gives the device of each link.
 * It takes linear time, by dealing all links out again sector by sector.
 */
export function sortLinks(links: Links, device: Span<i32>, devices: i32, sectors: i32): void {
  const sector = links.sector;
  const bySector = groupByKey(sector, links.start[devices], sectors);
  const cursor = reserve<i32>(devices);
  cursor.copy(links.start, devices);
  for (let v = 0; v < sectors; v++) {
    for (let k = bySector.start[v], end = bySector.start[v + 1]; k < end; k++) {
      const j = device[bySector.item[k]];
      const place = cursor[j];
      cursor[j] = place + 1;
      sector[place] = v;
    }
  }
}
