// The one reader of CSV. It takes any common separator and line ending, a title above the header,
// empty rows, the code fence of a table copied from a page, and a header repeated where files were joined.
import Papa from "papaparse";
import { InputError } from "../base/errors.ts";
import { LIMITS } from "../base/limits.ts";
import { cutText, tooLarge } from "./decode.ts";
import { type TableOptions, findHeader, isFilled } from "./header.ts";
import type { Table, TableRow } from "./table.ts";

export type { TableOptions } from "./header.ts";
export type { Table, TableRow } from "./table.ts";

/** The header is looked for in this much text, however the text arrives. */
const START_LENGTH = 2 ** 20;
/** Room for a header and what stands above it. */
const TITLE_LINES = 200;

/** Turns pieces of text into rows, keeping an unfinished row for the next piece. */
class RowReader {
  table: Table | undefined;
  private unread = "";
  private unfinished = "";
  private endedInReturn = false;
  private line = 1;
  private rowsToSkip = 0;

  constructor(private readonly options: TableOptions) {}

  /** Gives short batches even of the text held back for the header: rows that live long are slow to collect. */
  *read(piece: string, last: boolean): Generator<TableRow[]> {
    const fresh = this.endedInReturn && piece.startsWith("\n") ? piece.slice(1) : piece;
    if (piece) this.endedInReturn = piece.endsWith("\r");
    this.unread += fresh.replace(/\r\n?/g, "\n");
    if (!this.table) {
      if (!last && this.unread.length < START_LENGTH) return;
      this.unread = this.unread.replace(/^\uFEFF/, "");
      [this.table, this.rowsToSkip] = findHeader(this.unread.slice(0, START_LENGTH), this.options);
    }
    for (const part of cutText(this.unread)) yield this.parse(this.table, this.unfinished + part, false);
    this.unread = "";
    if (last) yield this.parse(this.table, this.unfinished, true);
  }

  private parse(table: Table, text: string, last: boolean): TableRow[] {
    const parser = new Papa.Parser({ delimiter: table.delimiter, newline: "\n" });
    const { data, errors, meta } = parser.parse(text, 0, !last) as Papa.ParseResult<string[]>;
    this.unfinished = text.slice(meta.cursor);
    const broken = errors.find((error) => error.row! >= this.rowsToSkip && error.row! < data.length)?.row;
    const rows = this.collect(table, data.slice(0, broken), text.includes('"'));
    if (broken !== undefined)
      table.fail({ line: this.line }, "a quotation mark is misplaced or never closed");
    if (this.unfinished.length > LIMITS.rowBytes) {
      table.fail(
        { line: this.line },
        `the row is over ${LIMITS.rowBytes} characters; is a quotation mark left open?`,
      );
    }
    return rows;
  }

  private collect(table: Table, data: string[][], quoted: boolean): TableRow[] {
    const { header } = table;
    const rows: TableRow[] = [];
    for (const cells of data) {
      const row = { line: this.line++, cells };
      if (quoted) for (const cell of cells) if (cell.includes("\n")) this.line += cell.split("\n").length - 1;
      if (this.rowsToSkip-- > 0 || !cells.some(isFilled)) continue;
      if (cells[0] === header[0] && header.every((name, i) => cells[i] === name)) continue;
      if (cells.length === 1 && cells[0].startsWith("```")) continue;
      if (cells.length !== header.length) {
        if (cells.slice(header.length).some(isFilled)) {
          table.fail(
            row,
            `has ${cells.length} cells, but the header has ${header.length}; quote any cell that holds the separator`,
          );
        }
        row.cells = header.map((_, i) => cells[i] ?? "");
      }
      rows.push(row);
    }
    this.rowsToSkip = Math.max(0, this.rowsToSkip);
    return rows;
  }
}

/** Counts the lines that hold anything, until there are more than `most`. */
function hasMoreLines(text: string, most: number): boolean {
  const line = /[^\s,;|].*/g;
  for (let count = 0; count <= most; count++) if (!line.test(text)) return false;
  return true;
}

/** Reads a table that fits in memory. One with far more than `mostRows` is refused before any row is made. */
export function readTable(
  text: string,
  options: TableOptions & { mostRows?: number },
): { table: Table; rows: TableRow[] } {
  const { name, mostRows } = options;
  if (text.length > LIMITS.tableBytes) throw tooLarge(name, LIMITS.tableBytes);
  if (mostRows !== undefined && hasMoreLines(text, mostRows + TITLE_LINES))
    throw new InputError(`${name}: has more than the ${mostRows} rows allowed`);
  const reader = new RowReader(options);
  const rows = [...reader.read(text, true)].flat();
  return { table: reader.table!, rows };
}

/** Reads a table of any length, a batch of rows at a time. There is at least one batch, and any may be empty. */
export async function* streamTable(
  pieces: AsyncIterable<string> | Iterable<string>,
  options: TableOptions,
): AsyncGenerator<{ table: Table; rows: TableRow[] }> {
  const reader = new RowReader(options);
  for await (const piece of pieces)
    for (const rows of reader.read(piece, false)) yield { table: reader.table!, rows };
  for (const rows of reader.read("", true)) yield { table: reader.table!, rows };
}
