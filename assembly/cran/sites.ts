import { gather } from "../core/groups";
import { Lanes } from "../math/elementary";
import { LANES, get, load4, mulAdd4, padded, set, store4 } from "../math/lanes";
import { allocateArray, create } from "../core/addresses";
import { Reachers, createReachers } from "./near";
import { createSectorTable, fillSectorGains } from "./pattern";

/** The sites, their arrays and the path loss to them. Here a site is known by its place in grid order. */
@unmanaged
export class Sites {
  count: i32;
  sectors: i32;
  /** `sectors`, padded to whole vectors. */
  lanes: i32;
  antennas: i32;
  spacing: f32;
  breakpointM: f32;
  exponent: f32;
  /** No path that matters is longer. */
  reachM: f32;
  near: Reachers;
  /** f32[count]: the unit vector along each array. */
  axisX: usize;
  axisY: usize;
  table: usize;
  cosine: usize;
  /** f32[count][lanes]: the answer of the last `lookAt`. */
  pattern: usize;

  /** Eq. 17, g(d) = (1 + d/ε)^−α, for f32[count] values of d². */
  fillPathGains(out: usize, distanceSq: usize, count: i32): void {
    const perBreakpoint = f32x4.splat(1 / this.breakpointM);
    const power = f32x4.splat(-this.exponent);
    const one = f32x4.splat(1);
    if (this.exponent == 4) {
      // The usual exponent needs no logarithm.
      for (let i = 0; i < count; i += LANES) {
        const root = f32x4.div(one, mulAdd4(f32x4.sqrt(load4(distanceSq, i)), perBreakpoint, one));
        const square = f32x4.mul(root, root);
        store4(out, i, f32x4.mul(square, square));
      }
      return;
    }
    for (let i = 0; i < count; i += LANES) {
      const stretch = mulAdd4(f32x4.sqrt(load4(distanceSq, i)), perBreakpoint, one);
      store4(out, i, Lanes.exp2(f32x4.mul(power, Lanes.log2(stretch))));
    }
  }

  /**
   * Fills `pattern` for paths from (x, y) to some of the sites last found: `chosen` is i32[count] of places in
   * `near`'s answer. A point on top of a site counts as broadside.
   */
  lookAt(x: f32, y: f32, chosen: usize, count: i32): void {
    const near = this.near;
    for (let k = 0; k < count; k++) {
      const n = get<i32>(chosen, k);
      const b = get<i32>(near.index, n);
      const along =
        (x - get<f32>(near.grid.x, b)) * get<f32>(this.axisX, b) +
        (y - get<f32>(near.grid.y, b)) * get<f32>(this.axisY, b);
      set<f32>(this.cosine, k, along / sqrt<f32>(get<f32>(near.distanceSq, n) + 1e-20));
    }
    fillSectorGains(
      this.pattern,
      this.lanes,
      this.cosine,
      count,
      this.table,
      this.antennas,
      this.sectors,
      this.spacing,
    );
  }
}

/** `x`, `y`, `axisX`, `axisY`: f32[count]. */
export function createSites(
  x: usize,
  y: usize,
  axisX: usize,
  axisY: usize,
  count: i32,
  sectors: i32,
  antennas: i32,
  spacing: f32,
  breakpointM: f32,
  exponent: f32,
  reachM: f32,
): usize {
  const sites = create<Sites>();
  sites.count = count;
  sites.sectors = sectors;
  sites.lanes = padded(sectors);
  sites.antennas = antennas;
  sites.spacing = spacing;
  sites.breakpointM = breakpointM;
  sites.exponent = exponent;
  sites.reachM = reachM;
  sites.near = createReachers(x, y, count, reachM);
  for (let b = 0; b < count; b++) set<f32>(sites.near.reachSq, b, reachM * reachM);
  sites.axisX = gather(axisX, sites.near.grid.cells.item, count);
  sites.axisY = gather(axisY, sites.near.grid.cells.item, count);
  sites.cosine = allocateArray<f32>(count);
  sites.pattern = allocateArray<f32>(count, sites.lanes);
  sites.table = createSectorTable(antennas, sectors);
  return changetype<usize>(sites);
}
