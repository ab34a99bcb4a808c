import { Grid, createGrid } from "../core/grid";
import { LANES, counting4, load4, mulAdd4, store4 } from "../math/lanes";
import { allocateArray, create } from "../core/addresses";
import { toFront4 } from "../math/select";

/** Points that each reach some distance, and the answer to the last search among them. All are in grid order. */
@unmanaged
export class Reachers {
  grid: Grid;
  /** f32[count]: the square of each point's reach. */
  reachSq: usize;
  /** i32[found] and f32[found]. */
  index: usize;
  distanceSq: usize;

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
        const dx = f32x4.sub(load4(pointX, i), x4);
        const dy = f32x4.sub(load4(pointY, i), y4);
        const lengthSq = mulAdd4(dx, dx, f32x4.mul(dy, dy));
        const hits = i32x4.bitmask(v128.and(f32x4.le(lengthSq, load4(reachSq, i)), i32x4.gt_s(end4, i4)));
        store4(index, found, toFront4(i4, hits));
        store4(distanceSq, found, toFront4(lengthSq, hits));
        found += popcnt(hits);
      }
    }
    return found;
  }
}

/** The caller fills in `reachSq`. */
export function createReachers(x: usize, y: usize, count: i32, radius: f32): Reachers {
  const reachers = create<Reachers>();
  reachers.grid = createGrid(x, y, count, radius / 2);
  reachers.reachSq = allocateArray<f32>(count);
  reachers.index = allocateArray<i32>(count);
  reachers.distanceSq = allocateArray<f32>(count);
  return reachers;
}

/** Writes i32[count]: the points' indices in an order that keeps neighbours together, and so in the same cache. */
export function orderByPlace(order: usize, x: usize, y: usize, count: i32, stripM: f32): void {
  memory.copy(order, createGrid(x, y, count, stripM).cells.item, (<usize>count) << 2);
}
