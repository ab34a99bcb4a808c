import { Span } from "../core";

/** Restores the order of a heap with its least value first, in which entry `i` may be too large. */
function siftDown(heap: Span<f64>, size: i32, i: i32): void {
  const value = heap[i];
  for (let child = 2 * i + 1; child < size; child = 2 * i + 1) {
    if (child + 1 < size) child += <i32>(heap[child + 1] < heap[child]);
    if (heap[child] >= value) break;
    heap[i] = heap[child];
    i = child;
  }
  heap[i] = value;
}

/**
 * The `rank`-th least of the values, from 1. They are left in another order.
 * It keeps those from that rank up in a heap, so it is quickest for a high rank among values that mostly rise.
 */
export function valueOfRank(values: Span<f64>, count: i32, rank: i32): f64 {
  assert(rank >= 1 && rank <= count, "the rank must be that of a value");
  const heap = values.from(rank - 1);
  const size = count - rank + 1;
  for (let i = (size >> 1) - 1; i >= 0; i--) siftDown(heap, size, i);
  for (let i = rank - 2; i >= 0; i--) {
    const value = values[i];
    if (value <= heap[0]) continue;
    values[i] = heap[0];
    heap[0] = value;
    siftDown(heap, size, 0);
  }
  return heap[0];
}
