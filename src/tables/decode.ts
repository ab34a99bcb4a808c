import { InputError } from "../base/errors.ts";

/** A file's bytes as pieces of text. Anything but UTF-8 is refused, since a guess could change names unseen. */
export async function* decodeText(bytes: AsyncIterable<Uint8Array>, name: string): AsyncGenerator<string> {
  const decoder = new TextDecoder("utf-8", { fatal: true });
  const decode = (piece?: Uint8Array): string => {
    try {
      return decoder.decode(piece, { stream: piece !== undefined });
    } catch {
      throw new InputError(`${name}: is not UTF-8 text; save it as UTF-8 ("CSV UTF-8" in a spreadsheet)`);
    }
  };
  for await (const piece of bytes) yield decode(piece);
  yield decode();
}

const PIECE_LENGTH = 2 ** 16;

/** A text in short pieces, so that its rows are never all held at once. */
export function* cutText(text: string): Generator<string> {
  for (let start = 0; start < text.length; start += PIECE_LENGTH)
    yield text.slice(start, start + PIECE_LENGTH);
}

/** Joins pieces of text, and stops as soon as they pass `limit`. */
export async function joinText(pieces: AsyncIterable<string>, name: string, limit: number): Promise<string> {
  let text = "";
  for await (const piece of pieces) {
    if (text.length + piece.length > limit) throw tooLarge(name, limit);
    text += piece;
  }
  return text;
}

export function tooLarge(name: string, limit: number): InputError {
  return new InputError(`${name}: holds more than the ${limit / 2 ** 20} MB allowed`);
}
