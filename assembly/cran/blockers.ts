import { Grid, Span } from "../core";
import { LANES, mulAdd4 } from "../math/lanes";

/** Discs of one radius, which stop direct paths. */
@unmanaged
export class Blockers {
  grid: Grid;
  radius: f32;

  /** Whether a disc cuts the path from (x, y) to (toX, toY): the path's nearest point to its centre lies inside it. */
  cut(x: f32, y: f32, toX: f32, toY: f32): bool {
    const grid = this.grid;
    const radius = this.radius;
    const pathX = f32x4.splat(toX - x);
    const pathY = f32x4.splat(toY - y);
    const perLengthSq = f32x4.splat(1 / ((toX - x) * (toX - x) + (toY - y) * (toY - y) + 1e-20));
    const halfWidth = abs(toX - x) / 2 + radius;
    const halfHeight = abs(toY - y) / 2 + radius;
    const firstColumn = grid.column((x + toX) / 2 - halfWidth);
    const endColumn = grid.column((x + toX) / 2 + halfWidth) + 1;
    const last = grid.strip((y + toY) / 2 + halfHeight);
    for (let strip = grid.strip((y + toY) / 2 - halfHeight); strip <= last; strip++) {
      // Lanes past the end of a run hold other real discs, or the far-away padding, so they need no mask.
      const end = grid.start(strip, endColumn);
      let i = grid.start(strip, firstColumn);
      let inside = i32x4.splat(0);
      do {
        const centreX = f32x4.sub(grid.x.load4(i), f32x4.splat(x));
        const centreY = f32x4.sub(grid.y.load4(i), f32x4.splat(y));
        const along = f32x4.mul(mulAdd4(centreX, pathX, f32x4.mul(centreY, pathY)), perLengthSq);
        const t = f32x4.pmin(f32x4.pmax(along, f32x4.splat(0)), f32x4.splat(1));
        const dx = f32x4.sub(f32x4.mul(t, pathX), centreX);
        const dy = f32x4.sub(f32x4.mul(t, pathY), centreY);
        inside = v128.or(inside, f32x4.lt(mulAdd4(dx, dx, f32x4.mul(dy, dy)), f32x4.splat(radius * radius)));
      } while ((i += LANES) < end);
      if (v128.any_true(inside)) return true;
    }
    return false;
  }
}

/** `stripM` should be near the length of a typical path. */
export function createBlockers(x: Span<f32>, y: Span<f32>, count: i32, radius: f32, stripM: f32): Blockers {
  const grid = new Grid(x, y, count, stripM);
  grid.x.store4(count, f32x4.splat(1e18));
  grid.y.store4(count, f32x4.splat(1e18));
  return { grid, radius };
}
