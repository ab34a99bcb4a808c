// Splits plain CSV rows into numbers, so that a reader need not make a string of each cell.
import { at, get, set } from "../../math/lanes";
import { allocateArray } from "../../core/addresses";

const NEWLINE: i8 = 10;
const QUOTE: i8 = 34;
const MINUS = 45;
const ZERO = 48;
/** A double holds this many digits and their power of ten exactly, so their quotient is the number as written. */
const MOST_DIGITS = 15;
const RECENT_BITS = 12;

/** The address of the first separator, newline or quotation mark from `from` on. */
function endOfCell(from: usize, delimiter: i32): usize {
  let found = 0;
  for (from -= 16; !found;) {
    const letters = v128.load((from += 16));
    const breaks = v128.or(i8x16.eq(letters, i8x16.splat(NEWLINE)), i8x16.eq(letters, i8x16.splat(QUOTE)));
    found = i8x16.bitmask(v128.or(breaks, i8x16.eq(letters, i8x16.splat(<i8>delimiter))));
  }
  return from + ctz(found);
}

/** The value of a plain decimal such as -12.5, or NaN. */
function numberIn(from: usize, end: usize, point: i32): f64 {
  const negative = load<u8>(from) == MINUS;
  let digits = 0;
  let whole: i64 = 0;
  let scale: i64 = 0;
  for (from += <usize>negative; from < end; from++) {
    const letter = <i32>load<u8>(from);
    if (<u32>(letter - ZERO) < 10) {
      whole = 10 * whole + letter - ZERO;
      scale *= 10;
      digits++;
    } else if (letter == point && scale == 0) scale = 1;
    else return NaN;
  }
  if (digits == 0 || digits > MOST_DIGITS) return NaN;
  const value = <f64>(negative ? -whole : whole);
  return scale ? value / <f64>scale : value;
}

/** Eight bytes from `from`, with those past the `left` that remain set to zero. */
function wordAt(from: usize, left: i32): u64 {
  return load<u64>(from) & select<u64>(~((<u64>-1) << (8 * left)), <u64>-1, left < 8);
}

/** The number of a name, which is the same as when it was last seen if `recent` still has it. */
function nameIn(from: usize, length: i32, text: usize, names: usize, recent: usize): i32 {
  let hash: u64 = 0;
  for (let n = 0; n < length; n += 8) hash = (hash + wordAt(from + n, length - n)) * 0x9e3779b97f4a7c15;
  const place = <i32>(hash >> (64 - RECENT_BITS));
  const known = get<i32>(recent, place);
  if (known && get<i32>(names, 2 * known + 1) == length) {
    const other = text + get<i32>(names, 2 * known);
    let different: u64 = 0;
    for (let n = 0; n < length; n += 8)
      different |= wordAt(from + n, length - n) ^ wordAt(other + n, length - n);
    if (!different) return known;
  }
  const name = get<i32>(names, 0) + 1;
  set<i32>(names, 0, name);
  set<i32>(names, 2 * name, <i32>(from - text));
  set<i32>(names, 2 * name + 1, length);
  set<i32>(recent, place, name);
  return name;
}

/**
 * Reads `text`, u8[length] ending in a newline, up to the first row that has a quotation mark or the wrong number of
 * cells, and returns the rows read. `isName`: u8[columns] says which columns hold names; the rest hold numbers.
 *
 * Writes `cells`: f64[rows][columns + 1], each a number, NaN, or a name's number, and last where the next row starts.
 * Writes `names`: i32[1 + names][start, length], numbered from 1; its first entry is their count.
 */
// prettier-ignore
export function splitCells(
  cells: usize, names: usize, text: usize, length: i32, isName: usize, columns: i32, delimiter: i32, point: i32,
): i32 {
  const recent = allocateArray<i32>(1 << RECENT_BITS);
  set<i32>(names, 0, 0);
  let rows = 0;
  for (let from = text; from < text + length; rows++, cells = at<f64>(cells, columns + 1)) {
    for (let column = 0; column < columns; column++) {
      const end = inline.always(endOfCell(from, delimiter));
      if (<i32>load<u8>(end) != (column + 1 < columns ? delimiter : NEWLINE)) return rows;
      if (get<u8>(isName, column)) set<f64>(cells, column, inline.always(nameIn(from, <i32>(end - from), text, names, recent)));
      else set<f64>(cells, column, inline.always(numberIn(from, end, point)));
      from = end + 1;
    }
    set<f64>(cells, columns, <f64>(from - text));
  }
  return rows;
}
