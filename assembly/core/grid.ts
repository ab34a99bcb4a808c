import { get, set } from "../math/lanes";
import { create, reserve } from "./addresses";
import { Groups, gather, groupByKey } from "./groups";

/**
 * Points sorted into horizontal strips, and along each strip into cells of about one point.
 * The points of a strip between two values of x are then one run, which a loop can take four at a time.
 */
@unmanaged
export class Grid {
  left: f32;
  bottom: f32;
  columnsPerM: f32;
  stripsPerM: f32;
  columns: i32;
  strips: i32;
  cells: Groups;
  /** f32[count], in grid order. `cells.item` gives each point's original index. */
  x: usize;
  y: usize;


  @inline strip(y: f32): i32 {
    return min(max(<i32>((y - this.bottom) * this.stripsPerM), 0), this.strips - 1);
  }


  @inline column(x: f32): i32 {
    return min(max(<i32>((x - this.left) * this.columnsPerM), 0), this.columns - 1);
  }

  /** Where a column starts in a strip. The run of columns a to b is from `start(strip, a)` to before `start(strip, b + 1)`. */
  @inline start(strip: i32, column: i32): i32 {
    return this.cells.first(strip * this.columns + column);
  }
}

/** Sorts the points `x`, `y`: f32[count] into strips about `stripM` high. */
export function createGrid(x: usize, y: usize, count: i32, stripM: f32): Grid {
  let left: f32 = count ? get<f32>(x, 0) : 0;
  let bottom: f32 = count ? get<f32>(y, 0) : 0;
  let right = left;
  let top = bottom;
  for (let i = 1; i < count; i++) {
    const px = get<f32>(x, i);
    const py = get<f32>(y, i);
    if (px < left) left = px;
    if (px > right) right = px;
    if (py < bottom) bottom = py;
    if (py > top) top = py;
  }
  const grid = create<Grid>();
  grid.left = left;
  grid.bottom = bottom;
  grid.strips = max(min(<i32>((top - bottom) / stripM), count), 1);
  grid.columns = count / grid.strips + 1;
  grid.stripsPerM = <f32>grid.strips / (top - bottom + 1e-6);
  grid.columnsPerM = <f32>grid.columns / (right - left + 1e-6);

  const cell = reserve(4.0 * count);
  for (let i = 0; i < count; i++) {
    set<i32>(cell, i, grid.strip(get<f32>(y, i)) * grid.columns + grid.column(get<f32>(x, i)));
  }
  grid.cells = groupByKey(cell, count, grid.strips * grid.columns);
  grid.x = gather(x, grid.cells.item, count);
  grid.y = gather(y, grid.cells.item, count);
  return grid;
}
