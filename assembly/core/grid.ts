import { gather, groupByKey } from "./groups";
import { Span, reserve } from "./span";

/**
 * Points sorted into horizontal strips, and along each strip into columns of about one point.
 * The points of a strip between two values of x are then one run, which a loop can take four at a time.
 */
@unmanaged
export class Grid {
  private left: f32;
  private bottom: f32;
  private columnsPerM: f32;
  private stripsPerM: f32;
  private columns: i32;
  private strips: i32;
  /** [strip][column]: the place of the first point there. */
  private starts: Span<i32>;
  /** By place in grid order: the point, and its index as given. */
  x: Span<f32>;
  y: Span<f32>;
  original: Span<i32>;

  /** Strips are about `stripM` high. */
  constructor(x: Span<f32>, y: Span<f32>, count: i32, stripM: f32) {
    this.x = x;
    this.y = y;
    this.starts = this.original = reserve<i32>(0);
    this.cover(count, stripM);
    const keys = reserve<i32>(count);
    for (let i = 0; i < count; i++) keys[i] = this.strip(y[i]) * this.columns + this.column(x[i]);
    const groups = groupByKey(keys, count, this.strips * this.columns);
    this.starts = groups.start;
    this.original = groups.item;
    this.x = gather(x, groups.item, count);
    this.y = gather(y, groups.item, count);
  }

  /** Lays strips and columns over the points' bounding box. */
  private cover(count: i32, stripM: f32): void {
    let left: f32 = count ? this.x[0] : 0;
    let bottom: f32 = count ? this.y[0] : 0;
    let right = left;
    let top = bottom;
    for (let i = 1; i < count; i++) {
      const x = this.x[i];
      const y = this.y[i];
      if (x < left) left = x;
      if (x > right) right = x;
      if (y < bottom) bottom = y;
      if (y > top) top = y;
    }
    this.left = left;
    this.bottom = bottom;
    this.strips = max(min(<i32>((top - bottom) / stripM), count), 1);
    this.columns = count / this.strips + 1;
    this.stripsPerM = <f32>this.strips / (top - bottom + 1e-6);
    this.columnsPerM = <f32>this.columns / (right - left + 1e-6);
  }

  /** The strip that holds this y, or the nearest. */
  @inline strip(y: f32): i32 {
    return min(max(<i32>((y - this.bottom) * this.stripsPerM), 0), this.strips - 1);
  }

  /** The column that holds this x, or the nearest. */
  @inline column(x: f32): i32 {
    return min(max(<i32>((x - this.left) * this.columnsPerM), 0), this.columns - 1);
  }

  /** Where a column starts in a strip. The run of columns a to b is from `start(strip, a)` to before `start(strip, b + 1)`. */
  @inline start(strip: i32, column: i32): i32 {
    return this.starts[strip * this.columns + column];
  }
}
