// Single-bounce paths (eq. 18). The leg from a scatterer to a site is the same for every device, so each scatterer
// keeps its legs, shortest first, and a device follows them only until the whole path falls below the floor.
import { groupByKey } from "../core/groups";
import { LANES, at, get, load4, mulAdd4, set, store4 } from "../math/lanes";
import { allocateArray, create, mark, reserve, rewind } from "../core/addresses";
import { Reachers, createReachers } from "./near";
import { Sites } from "./sites";

/** Its site's sector gains follow it in memory, f32[lanes], already multiplied by `gain`. */
@unmanaged
class Leg {
  /** a·g(d_zr). Zero ends a scatterer's list. */
  gain: f32;
  /** The site's row in the sums, in bytes. */
  row: usize;
}


@unmanaged
export class Scatterers {
  near: Reachers;
  reachM: f32;
  /** γ_path. */
  floor: f32;
  /** usize[count]: the address of each scatterer's first leg. */
  legs: usize;
  deviceGain: usize;

  /** Adds every scattered path of a device at (x, y) to `sums`: f32[site][lanes]. */
  addPaths(sums: usize, x: f32, y: f32, sites: Sites): void {
    const found = this.near.find(x, y, this.reachM);
    const index = this.near.index;
    const deviceGain = this.deviceGain;
    const legs = this.legs;
    const floor = this.floor;
    const lanes = sites.lanes;
    sites.fillPathGains(deviceGain, this.near.distanceSq, found);
    for (let k = 0; k < found; k++) {
      const gain = get<f32>(deviceGain, k);
      const gain4 = f32x4.splat(gain);
      for (let leg = get<Leg>(legs, get<i32>(index, k)); gain * leg.gain >= floor;) {
        const row = sums + leg.row;
        const pattern = changetype<usize>(leg) + offsetof<Leg>();
        store4(row, 0, mulAdd4(gain4, load4(pattern, 0), load4(row, 0)));
        for (let s = LANES; s < lanes; s += LANES)
          store4(row, s, mulAdd4(gain4, load4(pattern, s), load4(row, s)));
        leg = changetype<Leg>(at<f32>(pattern, lanes));
      }
    }
  }
}

/** The indices of f32[count] non-negative `values`, by rising value: a sort into bins, tidied by insertion. */
function risingOrder(values: usize, count: i32): usize {
  let largest: f32 = 1e-20;
  for (let i = 0; i < count; i++) if (get<f32>(values, i) > largest) largest = get<f32>(values, i);
  const bins = 4 * count;
  const bin = reserve(4.0 * count);
  for (let i = 0; i < count; i++) set<i32>(bin, i, <i32>((get<f32>(values, i) / largest) * <f32>bins));
  const order = groupByKey(bin, count, bins + 1).item;
  for (let i = 1; i < count; i++) {
    const item = get<i32>(order, i);
    let place = i;
    for (; place > 0 && get<f32>(values, get<i32>(order, place - 1)) > get<f32>(values, item); place--) {
      set<i32>(order, place, get<i32>(order, place - 1));
    }
    set<i32>(order, place, item);
  }
  return order;
}

/** `x`, `y`: f32[count]. `reachM` is the length at which a·g falls to `floor`. Add the legs next. */
export function createScatterers(x: usize, y: usize, count: i32, floor: f32, reachM: f32): usize {
  const scatterers = create<Scatterers>();
  scatterers.near = createReachers(x, y, count, reachM);
  scatterers.reachM = reachM;
  scatterers.floor = floor;
  scatterers.legs = allocateArray<usize>(count);
  scatterers.deviceGain = allocateArray<f32>(count);
  return changetype<usize>(scatterers);
}

/** Finds the legs of scatterers `first` to `end − 1`. */
export function addScattererLegs(
  address: usize,
  sitesAddress: usize,
  coefficient: f32,
  first: i32,
  end: i32,
): void {
  const scatterers = changetype<Scatterers>(address);
  const sites = changetype<Sites>(sitesAddress);
  const lanes = sites.lanes;
  for (let z = first; z < end; z++) {
    const x = get<f32>(scatterers.near.grid.x, z);
    const y = get<f32>(scatterers.near.grid.y, z);
    const found = sites.near.find(x, y, scatterers.reachM);
    let leg = changetype<Leg>(reserve(<f64>found * <f64>(offsetof<Leg>() + 4 * lanes)));
    set<Leg>(scatterers.legs, z, leg);

    const scratch = mark();
    const order = risingOrder(sites.near.distanceSq, found);
    const pathGain = reserve(4.0 * found);
    sites.fillPathGains(pathGain, sites.near.distanceSq, found);
    sites.lookAt(x, y, order, found);
    for (let k = 0; k < found; k++) {
      const n = get<i32>(order, k);
      const pattern = changetype<usize>(leg) + offsetof<Leg>();
      leg.gain = coefficient * get<f32>(pathGain, n);
      leg.row = at<f32>(0, get<i32>(sites.near.index, n) * lanes);
      for (let s = 0; s < lanes; s += LANES) {
        store4(pattern, s, f32x4.mul(f32x4.splat(leg.gain), load4(sites.pattern, k * lanes + s)));
      }
      leg = changetype<Leg>(at<f32>(pattern, lanes));
    }
    leg.gain = 0; // in the block's spare vector

    // A path survives while (1 + d_uz/ε)(1 + d_zr/ε) ≤ 1 + reach/ε, so the shortest leg sets the scatterer's own reach.
    const shortest = found ? sqrt(get<f32>(sites.near.distanceSq, get<i32>(order, 0))) : scatterers.reachM;
    const reach = (scatterers.reachM - shortest) / (1 + shortest / sites.breakpointM);
    set<f32>(scatterers.near.reachSq, z, reach * abs(reach));
    rewind(scratch);
  }
}
