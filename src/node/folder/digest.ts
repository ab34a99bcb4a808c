import { createHash } from "node:crypto";

export const DIGEST_LENGTH = 32;

/** 128 bits of SHA-256, in hexadecimal. */
export function digestOf(pieces: Iterable<string | Uint8Array>): string {
  const hash = createHash("sha256");
  for (const piece of pieces) hash.update(piece);
  return hash.digest("hex").slice(0, DIGEST_LENGTH);
}
