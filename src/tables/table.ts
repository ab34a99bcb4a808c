import { InputError, quote } from "../base/errors.ts";
import { SAVE_AS_UTF8, UNREADABLE } from "./decode.ts";
import { type DecimalMark, readNumber } from "./numbers.ts";

/** A row that is not empty, with one cell a column, exactly as written. */
export interface TableRow {
  line: number;
  cells: string[];
}

/** A column's name without letter case or punctuation, so that "Gain (dB)", "gainDb" and "gain_db" are one. */
export function columnKey(name: string): string {
  return name.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");
}

const GAP_WORDS = new Set(["", "-", "na", "n/a", "#n/a", "nan", "null", "none", "\\n"]);

/** Whether a cell is empty, or holds what other programs write for an empty one. */
export function isGap(cell: string): boolean {
  return GAP_WORDS.has(cell.trim().toLowerCase());
}

/** Whether a cell labels a row of totals, which a spreadsheet may have left below the data. */
export function isTotal(cell: string): boolean {
  return /^\s*((grand |sub)?totals?|sum):?\s*$/i.test(cell);
}

/** The header of a table, and the way to read its cells. Every error names the file, line and column. */
export class Table {
  constructor(
    readonly name: string,
    readonly header: string[],
    readonly delimiter: string,
    readonly decimalMark: DecimalMark,
  ) {}

  /** The index of the column with the first of these names that the table has, if any. */
  find(...names: string[]): number | undefined {
    const keys = this.header.map(columnKey);
    const name = names.find((candidate) => keys.includes(columnKey(candidate)));
    if (name === undefined) return undefined;
    const column = keys.indexOf(columnKey(name));
    if (keys.lastIndexOf(keys[column]) !== column) {
      throw new InputError(`${this.name}: two columns are named ${quote(name)}; keep one`);
    }
    return column;
  }

  /** As `find`, for a column that must be there. */
  need(...names: string[]): number {
    const column = this.find(...names);
    if (column !== undefined) return column;
    const found = this.header.slice(0, 20).map(quote).join(", ");
    throw new InputError(`${this.name}: needs a column named ${names.join(" or ")}, but has ${found}`);
  }

  /** The text in a cell. One with an unreadable character is refused, since two such names could pass for one. */
  text(row: TableRow, column: number): string {
    const text = row.cells[column].trim();
    if (text.includes(UNREADABLE)) this.fail(row, `${quote(text)} ${SAVE_AS_UTF8}`);
    return text;
  }

  /** The finite number in a cell, or NaN where it holds anything else. */
  maybeNumber(row: TableRow, column: number): number {
    const value = readNumber(row.cells[column], this.decimalMark);
    if (value !== "ambiguous") return Number.isFinite(value) ? value : NaN;
    return this.reject(row, column, "could be a fraction or have a thousands separator: write it as 1234.5");
  }

  number(row: TableRow, column: number, min = -Infinity, max = Infinity): number {
    const value = this.maybeNumber(row, column);
    if (value >= min && value <= max) return value;
    const range = min === -Infinity && max === Infinity ? "" : ` from ${min} to ${max}`;
    return this.reject(row, column, `must be a number${range}`);
  }

  whole(row: TableRow, column: number, min = 0, max = Number.MAX_SAFE_INTEGER): number {
    const value = this.maybeNumber(row, column);
    if (Number.isInteger(value) && value >= min && value <= max) return value;
    return this.reject(row, column, `must be a whole number from ${min} to ${max}`);
  }

  /** Refuses a cell: `problem` continues "<column> is <value>, but". */
  reject(row: TableRow, column: number, problem: string): never {
    const text = this.text(row, column);
    return this.fail(row, `${this.header[column].trim()} is ${text ? quote(text) : "empty"}, but ${problem}`);
  }

  fail(row: { line: number }, message: string): never {
    throw new InputError(`${this.name}, ${this.placeOf(row)}: ${message}`);
  }

  placeOf(row: { line: number }): string {
    return `line ${row.line}`;
  }
}
