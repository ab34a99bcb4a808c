// The sector gains of devices (eqs. 15-18): exact for every link at or above a floor, and not worked out for the rest.
import { List, Span, allocate, reserve } from "../core";
import { LANES, counting4, mulAdd4 } from "../math/lanes";
import { Lanes } from "../math/elementary";
import { fillNormal } from "../random/distributions";
import { Stream, seedStream } from "../random/stream";
import { Blockers } from "./blockers";
import { Scatterers } from "./scatterers";
import { toFront4 } from "../math/select";
import { Sites } from "./sites";

/** Links as they are found, device after device. */
@unmanaged
export class FoundLinks {
  sector: List<i32>;
  gain: List<f32>;
}

/** By device: where it is, and the key that picks its shadowing. */
@unmanaged
export class PlacedDevices {
  x: Span<f32>;
  y: Span<f32>;
  key: Span<i32>;
}

/** Finds the links of one device at a time. */
@unmanaged
export class Channel {
  private random: Stream = new Stream();
  /** [site][stride]: scattered gains. Zero between devices. */
  private sums: Span<f32> = allocate<f32>(this.sites.count, this.sites.stride);
  /** By site in reach: a row of shadowing (all ones without it), and g(d) of the direct path. */
  private shadow: Span<f32> = reserve<f32>(this.sites.count, this.sites.stride).fill(
    1,
    this.sites.count * this.sites.stride,
  );
  private direct: Span<f32> = allocate<f32>(this.sites.count);
  /** By site that may have a link: its place among those in reach, and a row of scattered gains. */
  private chosen: Span<i32> = allocate<i32>(this.sites.count);
  private scattered: Span<f32> = allocate<f32>(this.sites.count, this.sites.stride);

  /** `shadowing` is the deviation of shadowing and `shadowingLimit` the most that it may be, as powers of two. */
  constructor(
    private sites: Sites,
    private scatterers: Scatterers,
    private blockers: Blockers,
    private floor: f32,
    private shadowing: f32,
    private shadowingLimit: f32,
  ) {}

  /** A device draws from a stream of its own, so that it meets the same shadowing in every frame that it waits. */
  private drawShadowing(count: i32, key: i32): void {
    seedStream(this.random, <f64>key, 0, 0);
    // The exponents wait in place of the result.
    const exponents = this.shadow;
    fillNormal(exponents, count, this.random, this.shadowing);
    const limit = f32x4.splat(this.shadowingLimit);
    for (let i = 0; i < count; i += LANES) {
      this.shadow.store4(i, Lanes.exp2(f32x4.pmin(f32x4.pmax(exponents.load4(i), f32x4.neg(limit)), limit)));
    }
  }

  /** Keeps the sites at which a clear direct path on the array's peak would lift a sector to the floor. Clears `sums`. */
  private chooseSites(found: i32): i32 {
    const stride = this.sites.stride;
    const index = this.sites.near.index;
    const peak = f32x4.splat(<f32>this.sites.settings.antennas * 1.001);
    const floor = f32x4.splat(this.floor);
    let count = 0;
    for (let n = 0; n < found; n++) {
      const row = this.sums.from(index[n] * stride);
      const direct = this.direct.splat4(n);
      let reaches = i32x4.splat(0);
      let s = 0;
      do {
        const scattered = row.load4(s);
        row.store4(s, f32x4.splat(0));
        this.scattered.store4(count * stride + s, scattered);
        const most = f32x4.mul(mulAdd4(peak, direct, scattered), this.shadow.load4(n * stride + s));
        reaches = v128.or(reaches, f32x4.ge(most, floor));
      } while ((s += LANES) < stride);
      this.chosen[count] = n;
      count += <i32>v128.any_true(reaches);
    }
    return count;
  }

  addLinks(links: FoundLinks, x: f32, y: f32, key: i32): void {
    const sites = this.sites;
    const near = sites.near;
    const stride = sites.stride;
    this.scatterers.addPaths(this.sums, x, y, sites);
    const found = near.find(x, y, sites.settings.reachM);
    sites.fillPathGains(this.direct, near.distanceSq, found);
    if (this.shadowing > 0) this.drawShadowing(found * stride, key);
    const count = this.chooseSites(found);
    sites.lookAt(x, y, this.chosen, count);

    links.sector.makeRoom(count * stride);
    links.gain.makeRoom(count * stride);
    const floor = f32x4.splat(this.floor);
    let length = links.sector.length;
    for (let k = 0; k < count; k++) {
      const n = this.chosen[k];
      const b = near.index[n];
      const clear = !this.blockers.cut(x, y, near.grid.x[b], near.grid.y[b]);
      const direct = f32x4.splat(<f32>clear * this.direct[n]);
      const firstSector = near.grid.original[b] * sites.settings.sectors;
      for (let s = 0; s < stride; s += LANES) {
        const paths = mulAdd4(
          direct,
          sites.pattern.load4(k * stride + s),
          this.scattered.load4(k * stride + s),
        );
        const gain = f32x4.mul(paths, this.shadow.load4(n * stride + s));
        const kept = i32x4.bitmask(f32x4.ge(gain, floor));
        links.sector.data.store4(length, toFront4(counting4(firstSector + s), kept));
        links.gain.data.store4(length, toFront4(gain, kept));
        length += popcnt(kept);
      }
    }
    links.sector.length = links.gain.length = length;
  }
}

/** `floor` is the least gain of a link that is wanted, above zero. The sites' reach must cover all such links. */
export function createChannel(
  sites: Sites,
  scatterers: Scatterers,
  blockers: Blockers,
  floor: f32,
  shadowingDb: f32,
  shadowingLimitDb: f32,
): Channel {
  assert(floor > 0);
  const doublingsPerDb: f32 = 0.33219281;
  return new Channel(
    sites,
    scatterers,
    blockers,
    floor,
    doublingsPerDb * shadowingDb,
    doublingsPerDb * shadowingLimitDb,
  );
}

export function createFoundLinks(capacity: i32): FoundLinks {
  return { sector: new List<i32>(capacity), gain: new List<f32>(capacity) };
}

/** Appends the links of devices `first` to `end − 1`, writes where they end to `start[j + 1]`, and returns the links so far. */
export function addDeviceLinks(
  links: FoundLinks,
  start: Span<i32>,
  channel: Channel,
  devices: PlacedDevices,
  first: i32,
  end: i32,
): i32 {
  for (let j = first; j < end; j++) {
    channel.addLinks(links, devices.x[j], devices.y[j], devices.key[j]);
    start[j + 1] = links.sector.length;
  }
  return links.sector.length;
}
