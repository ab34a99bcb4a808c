// Allocation by bare address, for the folders that do not use spans yet.
import { Mark, allocateBytes, mark as markArena, rewind as rewindArena } from "./arena";

export { allocateBytes as allocate, reserveBytes as reserve } from "./arena";

export function allocateArray<T>(rows: i32, columns: i32 = 1): usize {
  return allocateBytes(<f64>rows * <f64>columns * <f64>sizeof<T>());
}

export function create<T>(): T {
  return changetype<T>(allocateBytes(<f64>offsetof<T>()));
}

export function mark(): usize {
  return changetype<usize>(markArena());
}

export function rewind(position: usize): void {
  rewindArena(changetype<Mark>(position));
}
