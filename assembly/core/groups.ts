import { Span, allocate, reserve } from "./span";

/** Items in order of a key: those with key k are `item[start[k]]` to `item[start[k + 1] - 1]`. */
@unmanaged
export class Groups {
  start: Span<i32>;
  item: Span<i32>;
}

/** Groups the indices of `count` keys in [0, bound), by a counting sort. Each group is in rising order. */
export function groupByKey(keys: Span<i32>, count: i32, bound: i32): Groups {
  const start = allocate<i32>(bound + 2);
  const item = reserve<i32>(count);
  // Counts go two places up and cursors one, so that each cursor ends on the start of the next group.
  const counts = start.from(2);
  const cursors = start.from(1);
  for (let i = 0; i < count; i++) {
    const key = keys[i];
    counts[key]++;
  }
  for (let key = 0, total = 0; key < bound; key++) counts[key] = total += counts[key];
  for (let i = 0; i < count; i++) {
    const key = keys[i];
    const place = cursors[key];
    cursors[key] = place + 1;
    item[place] = i;
  }
  return { start, item };
}

/** The group of each place, where group g has the places from `start[g]` to before `start[g + 1]`. */
export function ownersOf(start: Span<i32>, groups: i32): Span<i32> {
  const owner = reserve<i32>(start[groups]);
  for (let g = 0; g < groups; g++) {
    for (let k = start[g], end = start[g + 1]; k < end; k += 4) owner.store4(k, i32x4.splat(g));
  }
  return owner;
}

/** A new span of `values[index[i]]`. */
export function gather<T>(values: Span<T>, index: Span<i32>, count: i32): Span<T> {
  const out = reserve<T>(count);
  for (let i = 0; i < count; i++) out[i] = values[index[i]];
  return out;
}
