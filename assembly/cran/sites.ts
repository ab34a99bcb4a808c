import { Span, allocate, gather } from "../core";
import { LANES, mulAdd4, padded } from "../math/lanes";
import { Lanes } from "../math/elementary";
import { RangeSearch } from "./near";
import { createSectorTable, fillSectorGains } from "./pattern";

/** The keys of the same names in src/cran/scenario.ts, and the sites. */
@unmanaged
export class SiteSettings {
  count: i32;
  /** By site: where it is, and the unit vector along its array. */
  x: Span<f32>;
  y: Span<f32>;
  axisX: Span<f32>;
  axisY: Span<f32>;
  sectors: i32;
  antennas: i32;
  antennaSpacing: f32;
  breakpointM: f32;
  exponent: f32;
  /** No path that matters is longer. */
  reachM: f32;
}

/** The sites, their arrays and the path loss to them. Here a site is known by its place in grid order. */
@unmanaged
export class Sites {
  count: i32 = this.settings.count;
  /** The length of a row with a value for each sector of a site: whole vectors. */
  stride: i32 = padded(this.settings.sectors);
  near: RangeSearch = new RangeSearch(this.settings.x, this.settings.y, this.count, this.settings.reachM);
  private axisX: Span<f32> = gather(this.settings.axisX, this.near.grid.original, this.count);
  private axisY: Span<f32> = gather(this.settings.axisY, this.near.grid.original, this.count);
  private table: Span<f32> = createSectorTable(this.settings.antennas, this.settings.sectors);
  /** By site of the last `lookAt`: the cosine of the path's angle to its array, and a row of its sectors' gains. */
  private cosine: Span<f32> = allocate<f32>(this.count);
  pattern: Span<f32> = allocate<f32>(this.count, this.stride);

  constructor(public settings: SiteSettings) {
    this.near.reachSq.fill(settings.reachM * settings.reachM, this.count);
  }

  /** Eq. 17, g(d) = (1 + d/ε)^−α, for values of d². */
  fillPathGains(out: Span<f32>, distanceSq: Span<f32>, count: i32): void {
    const perBreakpoint = f32x4.splat(1 / this.settings.breakpointM);
    const power = f32x4.splat(-this.settings.exponent);
    const one = f32x4.splat(1);
    if (this.settings.exponent == 4) {
      // The usual exponent needs no logarithm.
      for (let i = 0; i < count; i += LANES) {
        const root = f32x4.div(one, mulAdd4(f32x4.sqrt(distanceSq.load4(i)), perBreakpoint, one));
        const square = f32x4.mul(root, root);
        out.store4(i, f32x4.mul(square, square));
      }
      return;
    }
    for (let i = 0; i < count; i += LANES) {
      const stretch = mulAdd4(f32x4.sqrt(distanceSq.load4(i)), perBreakpoint, one);
      out.store4(i, Lanes.exp2(f32x4.mul(power, Lanes.log2(stretch))));
    }
  }

  /**
   * Fills `pattern` for paths from (x, y) to some of the sites last found: `chosen` has their places in
   * `near`'s answer. A point on top of a site counts as broadside.
   */
  lookAt(x: f32, y: f32, chosen: Span<i32>, count: i32): void {
    const near = this.near;
    for (let k = 0; k < count; k++) {
      const n = chosen[k];
      const b = near.index[n];
      const along = (x - near.grid.x[b]) * this.axisX[b] + (y - near.grid.y[b]) * this.axisY[b];
      this.cosine[k] = along / sqrt<f32>(near.distanceSq[n] + 1e-20);
    }
    const settings = this.settings;
    fillSectorGains(
      this.pattern,
      this.stride,
      this.cosine,
      count,
      this.table,
      settings.antennas,
      settings.sectors,
      settings.antennaSpacing,
    );
  }
}

export function createSites(settings: SiteSettings): Sites {
  return new Sites(settings);
}
