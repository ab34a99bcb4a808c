import { type Hash, createHash } from "node:crypto";
import { writeWhole } from "../write.ts";

export const DIGEST_LENGTH = 32;

const finished = (hash: Hash): string => hash.digest("hex").slice(0, DIGEST_LENGTH);

/** 128 bits of SHA-256, in hexadecimal. */
export function digestOf(...pieces: (string | Uint8Array)[]): string {
  return finished(pieces.reduce((hash, piece) => hash.update(piece), createHash("sha256")));
}

/** Writes a file whole, and gives its digest. */
export async function writeDigested(path: string, texts: Iterable<string>): Promise<string> {
  const hash = createHash("sha256");
  function* pieces(): Generator<Uint8Array> {
    for (const text of texts) {
      const bytes = Buffer.from(text);
      hash.update(bytes);
      yield bytes;
    }
  }
  await writeWhole(path, pieces());
  return finished(hash);
}
