// Finds the separator and the header of a table from its first lines, past any title above it.
import Papa from "papaparse";
import { InputError, quote } from "../base/errors.ts";
import { decimalMarkOf, readNumber } from "./numbers.ts";
import { Table, columnKey } from "./table.ts";

export interface TableOptions {
  /** The file's name, for messages. */
  name: string;
  /** Column names by which to know the header. Without them it is the first row that is mostly filled. */
  columns?: string[];
  /** Lets a file of one column have no header, and gives the column this name. */
  loneColumn?: string;
  /**
   * Takes plain rows straight from `text`, from `start` on, for a reader that cannot afford a string a cell.
   * It stops before the first row that it is not sure of, which then comes in a batch as usual.
   */
  skim?(table: Table, text: string, start: number, line: number): { end: number; rows: number };
}

const DELIMITERS = [";", "\t", ",", "|"];
const SAMPLE_ROWS = 200;

export const isFilled = (cell: string): boolean => cell.trim() !== "";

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
  const headerRow = most > 0 ? matches.indexOf(most) : -1;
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

/** The table that `start` begins, and how many rows come before its data. */
export function findHeader(start: string, { name, columns, loneColumn }: TableOptions): [Table, number] {
  if (!isFilled(start)) throw new InputError(`${name}: the file is empty`);
  const guesses = DELIMITERS.map((delimiter): Guess => {
    const rows = Papa.parse<string[]>(start, { delimiter, newline: "\n", preview: SAMPLE_ROWS }).data;
    return { delimiter, rows, ...(columns ? guessByNames(rows, columns) : guessByWidth(rows)) };
  });
  const [{ delimiter, rows, headerRow }] = guesses.toSorted(
    (a, b) => b.merit[0] - a.merit[0] || b.merit[1] - a.merit[1],
  );

  let header = rows[headerRow];
  if (header === undefined) {
    const first = start.trimStart().split("\n", 1)[0];
    if (loneColumn === undefined || !/^"?[\d+.-][\w.:+ -]*"?\s*$/.test(first)) {
      const wanted = columns ? ` with columns such as ${columns.slice(0, 8).join(", ")}` : "";
      throw new InputError(`${name}: found no header row${wanted}; the first line is ${quote(first)}`);
    }
    header = [loneColumn];
  }
  const data = rows.slice(headerRow + 1).flat();
  const numeric = data.filter((cell) => /[.,]/.test(cell) && !Number.isNaN(readNumber(cell, ".")));
  return [new Table(name, header, delimiter, decimalMarkOf(numeric, delimiter)), headerRow + 1];
}
