// Finds the separator and the header of a table from its first lines, past any title above it.
import Papa from "papaparse";
import { InputError, quote } from "../base/errors.ts";
import { decimalMarkOf, readNumber } from "./numbers.ts";
import { Table, columnKey } from "./table.ts";

export interface TableOptions {
  /** The file's name, for messages. */
  name: string;
  /** Column names by which to know the header. Where no row has one, it is the first that is mostly filled. */
  columns?: string[];
  /** Lets a file have no header: given its first row, the names of its columns, if they can be told. */
  headerFor?: (cells: string[]) => string[] | undefined;
}

const DELIMITERS = [";", "\t", ",", "|"];
const SAMPLE_ROWS = 200;

export const isFilled = (cell: string): boolean => cell.trim() !== "";

/** A number, date or time of day, which no column is named. */
const isValue = (cell: string): boolean =>
  !Number.isNaN(readNumber(cell, ".")) || /\d:\d\d|\d[-/.]\d+[-/.]\d|\d{8}/.test(cell);

interface Guess {
  delimiter: string;
  rows: string[][];
  headerRow: number;
  merit: number[];
}

function guessByNames(rows: string[][], names: string[]): Omit<Guess, "delimiter" | "rows"> {
  const keys = new Set(names.map(columnKey));
  const matches = rows.map((cells) => cells.filter((cell) => keys.has(columnKey(cell))).length);
  const most = Math.max(0, ...matches);
  // A line such as "Time, 08:00" may stand above the header.
  const withoutValues = rows.findIndex((cells, i) => matches[i] === most && !cells.some(isValue));
  const headerRow = most === 0 ? -1 : withoutValues < 0 ? matches.indexOf(most) : withoutValues;
  return { headerRow, merit: [most, rows[headerRow]?.length ?? 0] };
}

function guessByWidth(rows: string[][]): Omit<Guess, "delimiter" | "rows"> {
  const widths = rows.filter((cells) => cells.some(isFilled)).map((cells) => cells.length);
  const rowsOf = (width: number): number => widths.filter((other) => other === width).length;
  const [usual = 0] = [...new Set(widths)].toSorted((a, b) => rowsOf(b) - rowsOf(a) || b - a);
  const fullest = rows.reduce((most, cells) => Math.max(most, cells.filter(isFilled).length), 0);
  const width = Math.min(usual, fullest);
  const headerRow = rows.findIndex(
    (cells) => cells.length >= width && cells.filter(isFilled).length > width / 2,
  );
  return { headerRow, merit: [usual > 1 ? rowsOf(usual) : 0, usual] };
}

function bestGuess(start: string, guess: (rows: string[][]) => Omit<Guess, "delimiter" | "rows">): Guess {
  const guesses = DELIMITERS.map((delimiter): Guess => {
    const rows = Papa.parse<string[]>(start, { delimiter, newline: "\n", preview: SAMPLE_ROWS }).data;
    return { delimiter, rows, ...guess(rows) };
  });
  return guesses.toSorted((a, b) => b.merit[0] - a.merit[0] || b.merit[1] - a.merit[1])[0];
}

/** The table that `start` begins, and how many rows come before its data. */
export function findHeader(start: string, { name, columns, headerFor }: TableOptions): [Table, number] {
  if (!isFilled(start)) throw new InputError(`${name}: the file is empty`);
  const first = start.trimStart().split("\n", 1)[0];
  if (first.includes("\0"))
    throw new InputError(`${name}: is not a text file; if it is a workbook, save it as "CSV UTF-8"`);
  const named = columns && bestGuess(start, (rows) => guessByNames(rows, columns));
  const guess = named && named.headerRow >= 0 ? named : bestGuess(start, guessByWidth);
  const { delimiter, rows } = guess;
  let { headerRow } = guess;
  let header = rows[headerRow];
  if (header === undefined || (named && guess !== named && header.some(isValue))) {
    const assumed = header && headerFor?.(header);
    if (!assumed) {
      const wanted = columns ? ` with columns such as ${columns.slice(0, 8).join(", ")}` : "";
      throw new InputError(`${name}: found no header row${wanted}; the first line is ${quote(first)}`);
    }
    [header, headerRow] = [assumed, headerRow - 1];
  }
  const data = rows.slice(headerRow + 1).flat();
  const numeric = data.filter((cell) => /[.,]/.test(cell) && !Number.isNaN(readNumber(cell, ".")));
  return [new Table(name, header, delimiter, decimalMarkOf(numeric, delimiter)), headerRow + 1];
}
