// The module as text inside a bundle, so that it needs no file. The playground has src/web/work/binary.ts in its place.
import hex from "#build/wasm/inline.js";

export function engineBinary(): Uint8Array<ArrayBuffer> {
  const bytes = new TextEncoder().encode(hex);
  // A digit's low four bits are its value, less 9 for a letter, which has bit 6 set.
  for (let i = 0; i < bytes.length; i += 2) {
    const high = bytes[i];
    const low = bytes[i + 1];
    bytes[i >> 1] = (((high & 15) + 9 * (high >> 6)) << 4) | ((low & 15) + 9 * (low >> 6));
  }
  return bytes.subarray(0, bytes.length / 2);
}
