import { InputError } from "../../base/errors.ts";
import { decodeText, joinText } from "../../tables/decode.ts";

/** Safari before 27 cannot read a stream with `for await`. */
async function* bytesOf(stream: ReadableStream<Uint8Array>): AsyncGenerator<Uint8Array> {
  const reader = stream.getReader();
  for (let next = await reader.read(); !next.done; next = await reader.read()) yield next.value;
}

/** A browser gives up a file that has been moved or changed since it was chosen. */
export const unreadable = (file: File, how = ""): InputError =>
  new InputError(`${file.name}: cannot be read${how}; choose it again`);

/** A dropped file, plain or `.gz`, as pieces of text. */
export async function* piecesOf(file: File): AsyncGenerator<string> {
  const packed = /\.gz$/i.test(file.name);
  try {
    yield* decodeText(
      bytesOf(packed ? file.stream().pipeThrough(new DecompressionStream("gzip")) : file.stream()),
    );
  } catch {
    throw unreadable(file, packed ? " as a whole gzip file" : "");
  }
}

export function textOf(file: File, limit: number): Promise<string> {
  return joinText(piecesOf(file), file.name, limit);
}
