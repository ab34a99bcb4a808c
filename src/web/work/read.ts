import { decodeText, joinText } from "../../tables/decode.ts";

/** A dropped file, plain or `.gz`, as pieces of text. */
export function piecesOf(file: File): AsyncGenerator<string> {
  const bytes = file.stream();
  return decodeText(
    file.name.endsWith(".gz") ? bytes.pipeThrough(new DecompressionStream("gzip")) : bytes,
    file.name,
  );
}

export function textOf(file: File, limit: number): Promise<string> {
  return joinText(piecesOf(file), file.name, limit);
}
