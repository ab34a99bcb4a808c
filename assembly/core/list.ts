import { set } from "../math/lanes";
import { create, reserve } from "./addresses";

/** A growing array of 32-bit values. Blocks that it outgrows stay in the arena until the next rewind. */
@unmanaged
export class List {
  data: usize;
  length: i32;
  capacity: i32;

  /** Makes sure that `extra` more values fit. It may move `data`. */
  @inline makeRoom(extra: i32): void {
    if (this.length + extra > this.capacity) this.grow(extra);
  }

  grow(extra: i32): void {
    this.capacity = max(2 * this.capacity, this.length + extra);
    const data = reserve(4.0 * this.capacity);
    memory.copy(data, this.data, (<usize>this.length) << 2);
    this.data = data;
  }

  /** Appends a value for which room has been made. */
  @inline push<T>(value: T): void {
    set<T>(this.data, this.length++, value);
  }
}

export function createList(capacity: i32): List {
  const list = create<List>();
  list.grow(capacity);
  return list;
}
