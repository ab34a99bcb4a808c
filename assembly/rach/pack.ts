import { store4 } from "../math/lanes";

// The bytes of each lane.
const A = 0x03020100;
const B = 0x07060504;
const C = 0x0b0a0908;
const D = 0x0f0e0d0c;

/** By a mask of four bits, the shuffle that moves its lanes to the front. */
// prettier-ignore
const SHUFFLES = memory.data<i32>([
  0, 0, 0, 0,  A, 0, 0, 0,  B, 0, 0, 0,  A, B, 0, 0,
  C, 0, 0, 0,  A, C, 0, 0,  B, C, 0, 0,  A, B, C, 0,
  D, 0, 0, 0,  A, D, 0, 0,  B, D, 0, 0,  A, B, D, 0,
  C, D, 0, 0,  A, C, D, 0,  B, C, D, 0,  A, B, C, D,
], 16);

/** Stores the lanes that `mask` has a bit for, side by side from `index`. A whole vector is written. */
export function pack4(array: usize, index: i32, lanes: v128, mask: i32): void {
  store4(array, index, v128.swizzle(lanes, v128.load(SHUFFLES + ((<usize>mask) << 4))));
}
