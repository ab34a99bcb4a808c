// The sector gains of devices (eqs. 15-18): exact for every link at or above a floor, and not worked out for the rest.
import { List, createList } from "../core/list";
import { Span } from "../core";
import { Lanes } from "../math/elementary";
import { LANES, counting4, at, get, load4, mulAdd4, set, splat4, store4 } from "../math/lanes";
import { allocateArray, create } from "../core/addresses";
import { fillNormal } from "../random/distributions";
import { Stream, createStream, seedStream } from "../random/stream";
import { Blockers } from "./blockers";
import { Scatterers } from "./scatterers";
import { toFront4 } from "../math/select";
import { Sites } from "./sites";

/** Links as they are found, device after device. */
@unmanaged
class FoundLinks {
  sector: List;
  gain: List;
}


@unmanaged
class Channel {
  sites: Sites;
  scatterers: Scatterers;
  blockers: Blockers;
  floor: f32;
  /** The deviation of shadowing and the most it may be, as powers of two. */
  shadowing: f32;
  shadowingLimit: f32;
  stream: Stream;
  /** f32[site][lanes]: scattered gains. Zero between devices. */
  sums: usize;
  /** By site in reach: f32[lanes] of shadowing (all ones without it), and g(d) of the direct path. */
  shadow: usize;
  direct: usize;
  /** By site that may have a link: its place among those in reach, and f32[lanes] of scattered gains. */
  chosen: usize;
  scattered: usize;

  /** A device draws from a stream of its own, so that it meets the same shadowing in every frame that it waits. */
  drawShadowing(count: i32, key: i32): void {
    seedStream(this.stream, <f64>key, 0, 0);
    fillNormal(changetype<Span<f32>>(this.shadow), count, this.stream, this.shadowing);
    const limit = f32x4.splat(this.shadowingLimit);
    for (let i = 0; i < count; i += LANES) {
      store4(
        this.shadow,
        i,
        Lanes.exp2(f32x4.pmin(f32x4.pmax(load4(this.shadow, i), f32x4.neg(limit)), limit)),
      );
    }
  }

  /** Keeps the sites at which a clear direct path on the array's peak would lift a sector to the floor. Clears `sums`. */
  chooseSites(found: i32): i32 {
    const lanes = this.sites.lanes;
    const index = this.sites.near.index;
    const peak = f32x4.splat(<f32>this.sites.antennas * 1.001);
    const floor = f32x4.splat(this.floor);
    let count = 0;
    for (let n = 0; n < found; n++) {
      const row = at<f32>(this.sums, get<i32>(index, n) * lanes);
      const direct = splat4(this.direct, n);
      let reaches = i32x4.splat(0);
      let s = 0;
      do {
        const scattered = load4(row, s);
        store4(row, s, f32x4.splat(0));
        store4(this.scattered, count * lanes + s, scattered);
        const most = f32x4.mul(mulAdd4(peak, direct, scattered), load4(this.shadow, n * lanes + s));
        reaches = v128.or(reaches, f32x4.ge(most, floor));
      } while ((s += LANES) < lanes);
      set<i32>(this.chosen, count, n);
      count += <i32>v128.any_true(reaches);
    }
    return count;
  }

  addLinks(links: FoundLinks, x: f32, y: f32, key: i32): void {
    const sites = this.sites;
    const near = sites.near;
    const lanes = sites.lanes;
    this.scatterers.addPaths(this.sums, x, y, sites);
    const found = near.find(x, y, sites.reachM);
    sites.fillPathGains(this.direct, near.distanceSq, found);
    if (this.shadowing > 0) this.drawShadowing(found * lanes, key);
    const count = this.chooseSites(found);
    sites.lookAt(x, y, this.chosen, count);

    links.sector.makeRoom(count * lanes);
    links.gain.makeRoom(count * lanes);
    const floor = f32x4.splat(this.floor);
    let length = links.sector.length;
    for (let k = 0; k < count; k++) {
      const n = get<i32>(this.chosen, k);
      const b = get<i32>(near.index, n);
      const clear = !this.blockers.cut(x, y, get<f32>(near.grid.x, b), get<f32>(near.grid.y, b));
      const direct = f32x4.splat(<f32>clear * get<f32>(this.direct, n));
      const firstSector = get<i32>(near.grid.cells.item, b) * sites.sectors;
      for (let s = 0; s < lanes; s += LANES) {
        const paths = mulAdd4(
          direct,
          load4(sites.pattern, k * lanes + s),
          load4(this.scattered, k * lanes + s),
        );
        const gain = f32x4.mul(paths, load4(this.shadow, n * lanes + s));
        const kept = i32x4.bitmask(f32x4.ge(gain, floor));
        store4(links.sector.data, length, toFront4(counting4(firstSector + s), kept));
        store4(links.gain.data, length, toFront4(gain, kept));
        length += popcnt(kept);
      }
    }
    links.sector.length = links.gain.length = length;
  }
}

/** `floor` is the least gain of a link that is wanted, above zero. The sites' reach must cover all such links. */
export function createChannel(
  sitesAddress: usize,
  scatterers: usize,
  blockers: usize,
  floor: f32,
  shadowingDb: f32,
  shadowingLimitDb: f32,
): usize {
  const doublingsPerDb: f32 = 0.33219281;
  const sites = changetype<Sites>(sitesAddress);
  const channel = create<Channel>();
  channel.sites = sites;
  channel.scatterers = changetype<Scatterers>(scatterers);
  channel.blockers = changetype<Blockers>(blockers);
  channel.floor = floor;
  channel.shadowing = doublingsPerDb * shadowingDb;
  channel.shadowingLimit = doublingsPerDb * shadowingLimitDb;
  channel.stream = createStream();
  channel.sums = allocateArray<f32>(sites.count, sites.lanes);
  channel.shadow = allocateArray<f32>(sites.count, sites.lanes);
  for (let i = 0; i < sites.count * sites.lanes; i++) set<f32>(channel.shadow, i, 1);
  channel.direct = allocateArray<f32>(sites.count);
  channel.chosen = allocateArray<i32>(sites.count);
  channel.scattered = allocateArray<f32>(sites.count, sites.lanes);
  return changetype<usize>(channel);
}

export function createFoundLinks(capacity: i32): usize {
  const links = create<FoundLinks>();
  links.sector = createList(capacity);
  links.gain = createList(capacity);
  return changetype<usize>(links);
}

export function foundSectors(links: usize): usize {
  return changetype<FoundLinks>(links).sector.data;
}

export function foundGains(links: usize): usize {
  return changetype<FoundLinks>(links).gain.data;
}

/**
 * Appends the links of devices `first` to `end − 1`, writes where each one's links end to `start[j + 1]`,
 * and returns the number of links so far. `x`, `y`: f32[devices]. `key`: i32[devices], which picks the shadowing.
 */
export function addDeviceLinks(
  linksAddress: usize,
  start: usize,
  channel: usize,
  x: usize,
  y: usize,
  key: usize,
  first: i32,
  end: i32,
): i32 {
  const links = changetype<FoundLinks>(linksAddress);
  for (let j = first; j < end; j++) {
    changetype<Channel>(channel).addLinks(links, get<f32>(x, j), get<f32>(y, j), get<i32>(key, j));
    set<i32>(start, j + 1, links.sector.length);
  }
  return links.sector.length;
}
