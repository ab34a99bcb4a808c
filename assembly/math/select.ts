// Keeps chosen lanes without a branch: store `toFront4(values, mask)`, then advance by `popcnt(mask)`.
import { Span } from "../core";
import { LANES } from "./lanes";

const A = 0x03020100;
const B = 0x07060504;
const C = 0x0b0a0908;
const D = 0x0f0e0d0c;
/** For each set of the lanes A to D, as a bit mask, the byte shuffle that moves those lanes to the front. */
// prettier-ignore
const TO_FRONT = changetype<Span<i32>>(memory.data<i32>([
  A, A, A, A,  A, A, A, A,  B, A, A, A,  A, B, A, A,  C, A, A, A,  A, C, A, A,  B, C, A, A,  A, B, C, A,
  D, A, A, A,  A, D, A, A,  B, D, A, A,  A, B, D, A,  C, D, A, A,  A, C, D, A,  B, C, D, A,  A, B, C, D,
], 16));

export function toFront4(values: v128, mask: i32): v128 {
  return i8x16.swizzle(values, TO_FRONT.load4(LANES * mask));
}
