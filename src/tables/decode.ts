import { getBOMEncoding } from "@exodus/bytes/encoding-lite.js";
import { InputError } from "../base/errors.ts";

/**
 * A file's bytes as pieces of text, by the Encoding Standard: UTF-16 if it has that byte-order mark, else UTF-8.
 * Any other byte, such as an accent in Windows-1252, becomes `UNREADABLE`, which is refused only in text that is used.
 */
export async function* decodeText(bytes: AsyncIterable<Uint8Array>): AsyncGenerator<string> {
  let decoder: TextDecoder | undefined;
  for await (const piece of bytes) {
    decoder ??= new TextDecoder(getBOMEncoding(piece) ?? "utf-8");
    yield decoder.decode(piece, { stream: true });
  }
  yield decoder?.decode() ?? "";
}

export const UNREADABLE = "\uFFFD";
export const SAVE_AS_UTF8 =
  'holds a character that is not UTF-8; save the file as UTF-8 ("CSV UTF-8" in a spreadsheet)';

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
