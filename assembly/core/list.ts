import { Span, reserve } from "./span";

/** A growing array. Blocks that it outgrows stay in the arena until the next rewind. */
@unmanaged
export class List<T> {
  data: Span<T> = reserve<T>(this.capacity);
  length: i32;

  constructor(private capacity: i32) {}

  /** Makes sure that `extra` more values fit. It may move `data`. */
  @inline makeRoom(extra: i32): void {
    if (this.length + extra > this.capacity) this.grow(extra);
  }

  private grow(extra: i32): void {
    this.capacity = max(2 * this.capacity, this.length + extra);
    const data = reserve<T>(this.capacity);
    data.copy(this.data, this.length);
    this.data = data;
  }

  /** Appends a value for which room has been made. */
  @inline push(value: T): void {
    this.data[this.length++] = value;
  }
}
