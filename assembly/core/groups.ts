import { get, set } from "../math/lanes";
import { allocateArray, create, reserve } from "./addresses";

/** Items in order of a key: those with key k are `item[start[k]]` to `item[start[k + 1] - 1]`. */
@unmanaged
export class Groups {
  start: usize;
  item: usize;


  @inline first(key: i32): i32 {
    return get<i32>(this.start, key);
  }
}

/** Groups the indices of `keys`, i32[count] in [0, bound), by a counting sort. Each group is in rising order. */
export function groupByKey(keys: usize, count: i32, bound: i32): Groups {
  const groups = create<Groups>();
  const start = allocateArray<i32>(bound + 2);
  const item = reserve(4.0 * count);
  // Counts go two places up and cursors one, so that each cursor ends on the start of the next group.
  const counts = start + 8;
  const cursors = start + 4;
  for (let i = 0; i < count; i++) {
    const key = get<i32>(keys, i);
    set<i32>(counts, key, get<i32>(counts, key) + 1);
  }
  for (let key = 0, total = 0; key < bound; key++) {
    total += get<i32>(counts, key);
    set<i32>(counts, key, total);
  }
  for (let i = 0; i < count; i++) {
    const key = get<i32>(keys, i);
    const place = get<i32>(cursors, key);
    set<i32>(cursors, key, place + 1);
    set<i32>(item, place, i);
  }
  groups.start = start;
  groups.item = item;
  return groups;
}

/** A new array of `values[index[i]]`, for values of 32 bits. */
export function gather(values: usize, index: usize, count: i32): usize {
  const out = reserve(4.0 * count);
  for (let i = 0; i < count; i++) set<i32>(out, i, get<i32>(values, get<i32>(index, i)));
  return out;
}
