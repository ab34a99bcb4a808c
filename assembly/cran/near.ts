import { Grid, Span, allocate } from "../core";
import { LANES, counting4, mulAdd4 } from "../math/lanes";
import { toFront4 } from "../math/select";

/** Points that each have a range, and the answer to the last search among them. All are in grid order. */
@unmanaged
export class RangeSearch {
  grid: Grid;
  /** By point: the square of its range, which the caller fills in. */
  reachSq: Span<f32>;
  /** By point found: its place in the grid, and its squared distance. */
  index: Span<i32>;
  distanceSq: Span<f32>;

  /** The grid suits searches out to about `radius`. */
  constructor(x: Span<f32>, y: Span<f32>, count: i32, radius: f32) {
    this.grid = new Grid(x, y, count, radius / 2);
    this.reachSq = allocate<f32>(count);
    this.index = allocate<i32>(count);
    this.distanceSq = allocate<f32>(count);
  }

  /** Finds the points that reach (x, y), given that none reaches beyond `radius`. Returns how many there are. */
  find(x: f32, y: f32, radius: f32): i32 {
    const grid = this.grid;
    const pointX = grid.x;
    const pointY = grid.y;
    const reachSq = this.reachSq;
    const index = this.index;
    const distanceSq = this.distanceSq;
    const x4 = f32x4.splat(x);
    const y4 = f32x4.splat(y);
    const firstColumn = grid.column(x - radius);
    const endColumn = grid.column(x + radius) + 1;
    let found = 0;
    for (let strip = grid.strip(y - radius), last = grid.strip(y + radius); strip <= last; strip++) {
      const end = grid.start(strip, endColumn);
      const end4 = i32x4.splat(end);
      for (let i = grid.start(strip, firstColumn); i < end; i += LANES) {
        const i4 = counting4(i);
        const dx = f32x4.sub(pointX.load4(i), x4);
        const dy = f32x4.sub(pointY.load4(i), y4);
        const lengthSq = mulAdd4(dx, dx, f32x4.mul(dy, dy));
        const hits = i32x4.bitmask(v128.and(f32x4.le(lengthSq, reachSq.load4(i)), i32x4.gt_s(end4, i4)));
        index.store4(found, toFront4(i4, hits));
        distanceSq.store4(found, toFront4(lengthSq, hits));
        found += popcnt(hits);
      }
    }
    return found;
  }
}

/** Writes the points' indices in an order that keeps neighbours together, and so in the same cache. */
export function orderByPlace(order: Span<i32>, x: Span<f32>, y: Span<f32>, count: i32, stripM: f32): void {
  order.copy(new Grid(x, y, count, stripM).original, count);
}
