import { at, get, set } from "../../math/lanes";
import { create, reserve } from "../../core/addresses";
import { gather, groupByKey } from "../../core/groups";

/** Some cells of a matrix, by line (row or column): line i has entries `start[i]` to `start[i + 1] - 1`. */
@unmanaged
export class Sparse {
  start: usize;
  /** i32: each entry's place in its line. */
  index: usize;
  /** f32, or 0 where the cells have no values. */
  value: usize;
  /** i32, in a list by column: where each entry is in the list by row. */
  origin: usize;


  @inline first(line: i32): i32 {
    return get<i32>(this.start, line);
  }


  @inline count(line: i32): i32 {
    return this.first(line + 1) - this.first(line);
  }


  @inline indices(line: i32): usize {
    return at<i32>(this.index, this.first(line));
  }


  @inline values(line: i32): usize {
    return at<f32>(this.value, this.first(line));
  }
}

export function createSparse(start: usize, index: usize, value: usize): Sparse {
  const sparse = create<Sparse>();
  sparse.start = start;
  sparse.index = index;
  sparse.value = value;
  return sparse;
}

/** The same cells, listed by column. */
export function byColumn(cells: Sparse, rows: i32, columns: i32): Sparse {
  const count = cells.first(rows);
  const rowOf = reserve(4.0 * count);
  for (let i = 0; i < rows; i++) {
    for (let k = cells.first(i), end = cells.first(i + 1); k < end; k++) set<i32>(rowOf, k, i);
  }
  const groups = groupByKey(cells.index, count, columns);
  const value = cells.value ? gather(cells.value, groups.item, count) : 0;
  const turned = createSparse(groups.start, gather(rowOf, groups.item, count), value);
  turned.origin = groups.item;
  return turned;
}

/** The `count` cells of a dense matrix that are known, or with `wanted` false those that are not. `known` is u8. */
export function maskedCells(
  values: usize,
  known: usize,
  rows: i32,
  columns: i32,
  wanted: bool,
  count: i32,
): Sparse {
  const start = reserve(4.0 * rows + 4);
  const index = reserve(4.0 * count);
  const value = reserve(4.0 * count);
  let n = 0;
  for (let i = 0, cell = 0; i < rows; i++) {
    set<i32>(start, i, n);
    // Every cell is written and only the wanted ones are kept: a branch on a random mask is far slower.
    for (let j = 0; j < columns; j++, cell++) {
      set<i32>(index, n, j);
      set<f32>(value, n, get<f32>(values, cell));
      n += <i32>((get<u8>(known, cell) != 0) == wanted);
    }
  }
  set<i32>(start, rows, n);
  return createSparse(start, index, wanted ? value : 0);
}
