// Single-bounce paths (eq. 18). The leg from a scatterer to a site is the same for every device, so each scatterer
// keeps its legs, shortest first, and a device follows them only until the whole path falls below the floor.
import { Span, allocate, groupByKey, mark, reserve, rewind } from "../core";
import { LANES, mulAdd4 } from "../math/lanes";
import { RangeSearch } from "./near";
import { Sites } from "./sites";

/**
 * The items of a leg: a·g(d_zr), of which zero ends a scatterer's list; where its site's row starts in the sums (i32);
 * and from `PATTERN` on, that site's sector gains times the leg's own.
 */
const GAIN = 0;
const ROW = 1;
const PATTERN = 2;

/** Here a scatterer is known by its place in grid order. */
@unmanaged
export class Scatterers {
  near: RangeSearch;
  /** By scatterer: its legs, one after another. */
  legs: Span<Span<f32>>;
  /** By scatterer in reach of the device in hand: g(d_uz). */
  private deviceGain: Span<f32>;

  /** `floor` is γ_path, and `reachM` the length at which a·g falls to it. Add the legs next. */
  constructor(
    x: Span<f32>,
    y: Span<f32>,
    count: i32,
    private floor: f32,
    public reachM: f32,
  ) {
    this.near = new RangeSearch(x, y, count, reachM);
    this.legs = allocate<Span<f32>>(count);
    this.deviceGain = allocate<f32>(count);
  }

  /** Adds every scattered path of a device at (x, y) to `sums`, [site][stride]. */
  addPaths(sums: Span<f32>, x: f32, y: f32, sites: Sites): void {
    const found = this.near.find(x, y, this.reachM);
    const index = this.near.index;
    const deviceGain = this.deviceGain;
    const legs = this.legs;
    const floor = this.floor;
    const stride = sites.stride;
    sites.fillPathGains(deviceGain, this.near.distanceSq, found);
    for (let k = 0; k < found; k++) {
      const gain = deviceGain[k];
      const gain4 = f32x4.splat(gain);
      for (let leg = legs[index[k]]; gain * leg[GAIN] >= floor;) {
        const row = sums.from(leg.as<i32>()[ROW]);
        const pattern = leg.from(PATTERN);
        row.store4(0, mulAdd4(gain4, pattern.load4(0), row.load4(0)));
        for (let s = LANES; s < stride; s += LANES)
          row.store4(s, mulAdd4(gain4, pattern.load4(s), row.load4(s)));
        leg = pattern.from(stride);
      }
    }
  }
}

/** The indices of `count` non-negative `values`, by rising value: a sort into bins, tidied by insertion. */
function risingOrder(values: Span<f32>, count: i32): Span<i32> {
  let largest: f32 = 1e-20;
  for (let i = 0; i < count; i++) if (values[i] > largest) largest = values[i];
  const bins = 4 * count;
  const bin = reserve<i32>(count);
  for (let i = 0; i < count; i++) bin[i] = <i32>((values[i] / largest) * <f32>bins);
  const order = groupByKey(bin, count, bins + 1).item;
  for (let i = 1; i < count; i++) {
    const item = order[i];
    let place = i;
    for (; place > 0 && values[order[place - 1]] > values[item]; place--) {
      order[place] = order[place - 1];
    }
    order[place] = item;
  }
  return order;
}

export function createScatterers(
  x: Span<f32>,
  y: Span<f32>,
  count: i32,
  floor: f32,
  reachM: f32,
): Scatterers {
  return new Scatterers(x, y, count, floor, reachM);
}

/** Finds the legs of scatterers `first` to `end − 1`. */
export function addScattererLegs(
  scatterers: Scatterers,
  sites: Sites,
  coefficient: f32,
  first: i32,
  end: i32,
): void {
  const stride = sites.stride;
  for (let z = first; z < end; z++) {
    const x = scatterers.near.grid.x[z];
    const y = scatterers.near.grid.y[z];
    const found = sites.near.find(x, y, scatterers.reachM);
    let leg = reserve<f32>(found * (PATTERN + stride) + 1);
    scatterers.legs[z] = leg;

    const scratch = mark();
    const order = risingOrder(sites.near.distanceSq, found);
    const pathGain = reserve<f32>(found);
    sites.fillPathGains(pathGain, sites.near.distanceSq, found);
    sites.lookAt(x, y, order, found);
    for (let k = 0; k < found; k++) {
      const n = order[k];
      const pattern = leg.from(PATTERN);
      leg[GAIN] = coefficient * pathGain[n];
      leg.as<i32>()[ROW] = sites.near.index[n] * stride;
      for (let s = 0; s < stride; s += LANES) {
        pattern.store4(s, f32x4.mul(f32x4.splat(leg[GAIN]), sites.pattern.load4(k * stride + s)));
      }
      leg = pattern.from(stride);
    }
    leg[GAIN] = 0;

    // A path survives while (1 + d_uz/ε)(1 + d_zr/ε) ≤ 1 + reach/ε, so the shortest leg sets the scatterer's own reach.
    const shortest = found ? sqrt(sites.near.distanceSq[order[0]]) : scatterers.reachM;
    const reach = (scatterers.reachM - shortest) / (1 + shortest / sites.settings.breakpointM);
    scatterers.near.reachSq[z] = reach * abs(reach);
    rewind(scratch);
  }
}
