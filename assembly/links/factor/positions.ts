import { Groups, Span, gather, groupByKey, ownersOf, reserve } from "../../core";

/** Some positions in a matrix, by line (row or column): line i has entries `start[i]` to `start[i + 1] - 1`. */
@unmanaged
export class Positions {
  lines: i32;
  start: Span<i32>;
  /** Each entry's place in its line. */
  index: Span<i32>;

  /** The entries of all lines. */
  @inline total(): i32 {
    return this.start[this.lines];
  }

  /** The entries of one. */
  @inline count(line: i32): i32 {
    return this.start[line + 1] - this.start[line];
  }

  /** Their places. */
  @inline indices(line: i32): Span<i32> {
    return this.index.from(this.start[line]);
  }

  /** The entries of rows, grouped by column. */
  groupByColumn(columns: i32): Groups {
    return groupByKey(this.index, this.total(), columns);
  }

  /** The same positions with columns as lines, given those groups. */
  transposed(byColumn: Groups, columns: i32): Positions {
    const index = gather(ownersOf(this.start, this.lines), byColumn.item, this.total());
    return { lines: columns, start: byColumn.start, index };
  }
}

/** The `count` positions at which a dense mask is not zero, or with `wanted` false those at which it is. */
export function positionsOf(mask: Span<u8>, rows: i32, columns: i32, wanted: bool, count: i32): Positions {
  const start = reserve<i32>(rows + 1);
  const index = reserve<i32>(count + 1);
  let n = 0;
  for (let i = 0; i < rows; i++, mask = mask.from(columns)) {
    start[i] = n;
    // Every position is written and only the wanted ones are kept: a branch on a random mask is far slower.
    for (let j = 0; j < columns; j++) {
      index[n] = j;
      n += <i32>((mask[j] != 0) == wanted);
    }
  }
  start[rows] = n;
  return { lines: rows, start, index };
}
