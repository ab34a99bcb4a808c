// Turns the text of a table into a matrix of power. Rows are streamed, so their text is never all held as cells.
import { InputError, quote } from "../base/errors.ts";
import { LIMITS } from "../base/limits.ts";
import { SAVE_AS_UTF8, UNREADABLE, cutText, tooLarge } from "../tables/decode.ts";
import { readNumber } from "../tables/numbers.ts";
import { type Table, type TableRow, streamTable } from "../tables/read.ts";
import { columnKey } from "../tables/table.ts";
import { doubtFromName, doubtsFromValues, matchColumns } from "./columns.ts";
import { checkMeasured, checkShape } from "./limits.ts";
import { findMarker } from "./markers.ts";
import type { PowerMatrix } from "./matrix.ts";
import { Scan, type ScannedMatrix } from "./scan.ts";

export interface TableReading {
  /** The file's name, for messages. */
  name?: string;
  /** Patterns with `*` and `?`; one that starts with `!` excludes. By default, the columns that look like power. */
  columns?: string[];
  /** Numbers or words that mark a gap. An empty cell, NA, N/A, NaN, null and "-" always do. */
  missing?: (string | number)[];
  /** Values that look like markers but are measurements. */
  real?: number[];
}

export interface PowerTable {
  table: Table;
  matrix: PowerMatrix;
  /** For each column of the matrix, its place in the table. */
  columns: number[];
  /** The line on which each row of the matrix starts. */
  lines: number[];
  /** By reason, the names of columns that do not look like power. They are left out unless `named`. */
  doubts: Record<string, string[]>;
  named: boolean;
  /** The first row has a dash in every column of power: it gives units, or rules off the header. */
  ruledOff: boolean;
}

export function batchesOf(text: string, name: string): ReturnType<typeof streamTable> {
  return streamTable(cutText(text), { name });
}

function checkHeader({ name, header }: Table): void {
  const numbers = header.map((cell) => readNumber(cell, ",")).filter((value) => !Number.isNaN(value));
  // Receivers may be numbered, but not with negative numbers.
  if (!numbers.some((value) => value === "ambiguous" || value < 0)) return;
  throw new InputError(
    `${name}: needs a header row that names the columns, but starts with ${quote(header.join(" "))}`,
  );
}

/** Every cell is copied to the filled table, where an unreadable character would be lost. */
function checkReadable(text: string, table: Table): void {
  const place = text.indexOf(UNREADABLE);
  if (place >= 0) table.fail({ line: text.slice(0, place).split(/\r\n?|\n/).length }, SAVE_AS_UTF8);
}

/** The matrix has its columns in the order of these, gw2 before gw10, so that their order in the file changes nothing. */
const sortingName = (name: string): string =>
  columnKey(name).replace(/\d+/g, (digits) => digits.padStart(20, "0"));

function checkMarkers(
  name: string,
  { columns, values }: ScannedMatrix,
  lines: number[],
  real: number[],
): void {
  const measured = values.filter((value) => !Number.isNaN(value));
  checkMeasured(measured.length, name);
  const pile = findMarker(measured.sort(), new Set(real));
  if (!pile) return;
  const { value, count } = pile;
  throw new InputError(
    `${name}, line ${lines[Math.floor(values.indexOf(value) / columns)]}: ${value} looks like a marker for a gap; ` +
      `it is in ${count} of ${measured.length} cells. If it is one, give --missing ${value}; if it was measured, give --real ${value}.`,
  );
}

/** Puts back rows of separators alone, which the reader skips. In a table without labels, a row is known by its place. */
function withEmptyRows(
  text: string,
  table: Table,
  matrix: ScannedMatrix,
  lines: number[],
): Pick<PowerTable, "matrix" | "lines"> {
  const texts = text.split(/\r\n?|\n/);
  const isEmptyRow = (line: number): boolean =>
    line > 0 && texts[line - 1].includes(table.delimiter) && !/[^\s",;|]/.test(texts[line - 1]);
  const all: number[] = [];
  const places = lines.map((line) => {
    let first = line;
    while (isEmptyRow(first - 1)) first--;
    while (first <= line) all.push(first++);
    return all.length - 1;
  });
  if (all.length === lines.length) return { matrix, lines };
  const { columns } = matrix;
  checkShape(all.length, columns, table.name);
  const values = new Float64Array(all.length * columns).fill(NaN);
  places.forEach((place, row) =>
    values.set(matrix.values.subarray(row * columns, (row + 1) * columns), place * columns),
  );
  return { matrix: { rows: all.length, columns, values }, lines: all };
}

export async function readPowerTable(text: string, reading: TableReading): Promise<PowerTable> {
  const { name = "the table", columns: patterns = [], missing = [], real = [] } = reading;
  if (text.length > LIMITS.tableBytes) throw tooLarge(name, LIMITS.tableBytes);
  const batches = batchesOf(text, name);
  const { table, rows: firstRows } = (await batches.next()).value as { table: Table; rows: TableRow[] };
  checkHeader(table);
  checkReadable(text, table);

  const { columns: matched, named } = matchColumns(table, patterns);
  const doubts: PowerTable["doubts"] = {};
  const doubted = new Set<number>();
  function passes(column: number, doubt: string | undefined): boolean {
    if (doubt && doubted.size < doubted.add(column).size)
      (doubts[doubt] ??= []).push(table.header[column].trim());
    return named || !doubt;
  }
  const scan = new Scan(
    table,
    matched.filter((column) => passes(column, doubtFromName(table.header[column]))),
    missing,
  );
  scan.add(firstRows);
  for await (const { rows } of batches) scan.add(rows);
  const nameAt = (j: number): string => sortingName(table.header[scan.columns[j]]);
  // A separator at the end of each line makes a column with neither a name nor cells.
  const isBlank = (j: number): boolean =>
    !nameAt(j) && scan.profiles[j].numbers + scan.profiles[j].texts === 0;
  const chosen = doubtsFromValues(scan.profiles)
    .flatMap((doubt, j) => (!isBlank(j) && passes(scan.columns[j], doubt) ? [j] : []))
    .sort((a, b) => Number(nameAt(a) > nameAt(b)) - Number(nameAt(a) < nameAt(b)));
  if (chosen.length === 0) {
    const reasons = Object.entries(doubts).map(([doubt, names]) => ` (${quote(names.join(", "))}: ${doubt})`);
    const example =
      firstRows.length > 0 ? `; the first row is ${quote(firstRows[0].cells.join(table.delimiter))}` : "";
    throw new InputError(
      `${name}: no column of received power is left${reasons.join("")}${example}; choose some with --columns`,
    );
  }

  const matrix = scan.matrix(chosen);
  checkMarkers(name, matrix, scan.lines, real);
  const unlabelled = chosen.length + scan.columns.filter((_, j) => isBlank(j)).length === table.header.length;
  const rows = unlabelled ? withEmptyRows(text, table, matrix, scan.lines) : { matrix, lines: scan.lines };
  const columns = chosen.map((j) => scan.columns[j]);
  const [first] = firstRows;
  const ruledOff =
    first?.line === rows.lines[0] && columns.every((column) => table.text(first, column) === "-");
  return { table, ...rows, columns, doubts, named, ruledOff };
}
