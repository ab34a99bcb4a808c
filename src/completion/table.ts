import Papa from "papaparse";
import { type CompletionOptions, type CompletionSummary, completeMatrix } from "./matrix.ts";
import { type PowerTable, type TableReading, batchesOf, readPowerTable } from "./read.ts";

export type TableCompletionOptions = TableReading & CompletionOptions;

export interface TableSummary extends CompletionSummary {
  rows: number;
  /** The columns that were taken as received power. */
  columns: string[];
  /** Those of them with nothing measured, which stay empty. */
  emptyColumns: string[];
  /** The lines of the rows with nothing measured, which get the column means. */
  emptyLines: number[];
  /** The other columns, which are copied unchanged. */
  otherColumns: string[];
  /** What the reader must know to trust the result, in whole sentences. */
  notes: string[];
}

const NAMES_LISTED = 8;
const FEW_CELLS = 200;

function list(names: string[]): string {
  const more = names.length > NAMES_LISTED ? ` and ${names.length - NAMES_LISTED} more` : "";
  return (
    names
      .slice(0, NAMES_LISTED)
      .map((name) => name || "(no name)")
      .join(", ") + more
  );
}

function notesOn(
  { doubts, named, ruledOff, lines }: PowerTable,
  summary: Omit<TableSummary, "notes">,
): string[] {
  const { emptyColumns, emptyLines, heldOutCells, rmseDb } = summary;
  const notes = Object.entries(doubts).map(([doubt, names]) =>
    named
      ? `Taken as power because you chose them, though ${doubt}: ${list(names)}.`
      : `Copied unchanged (${doubt}): ${list(names)}.`,
  );
  if (!named && notes.length > 0) notes.push("To choose the columns of power yourself, use --columns.");
  if (emptyColumns.length > 0) notes.push(`Left empty, with nothing measured: ${list(emptyColumns)}.`);
  if (emptyLines.length > 0)
    notes.push(
      `Rows with nothing measured got the column means, and have their error: line ${list(emptyLines.map(String))}.`,
    );
  if (ruledOff) notes.push(`Copied unchanged, as a row of units: line ${lines[0]}.`);
  if (heldOutCells < FEW_CELLS)
    notes.push(`The error is rough, since it rests on only ${heldOutCells} cells.`);
  if (rmseDb.blend > 0.95 * rmseDb.columnMean)
    notes.push("The estimates are no better than the column means.");
  return notes;
}

/** To a hundredth of a dB, and several times quicker than `toFixed`. */
function formatDb(value: number, decimalMark: string): string {
  if (Number.isNaN(value)) return "";
  const hundredths = Math.round(Math.abs(value) * 100);
  const fraction = hundredths % 100;
  return `${value < 0 && hundredths > 0 ? "-" : ""}${(hundredths - fraction) / 100}${decimalMark}${fraction < 10 ? "0" : ""}${fraction}`;
}

async function* filledText(
  text: string,
  { table, matrix, columns, lines, ruledOff }: PowerTable,
  filled: Float64Array,
): AsyncGenerator<string> {
  // The cells are the user's own and go back as they came, so nothing is escaped as a formula.
  const format = (rows: string[][]): string =>
    `${Papa.unparse(rows, { delimiter: table.delimiter, newline: "\n" })}\n`;
  yield format([table.header]);
  let row = 0;
  function fillNext(cells: string[]): string[] {
    if (row++ === 0 && ruledOff) return cells;
    for (let j = 0, cell = (row - 1) * columns.length; j < columns.length; j++, cell++) {
      if (Number.isNaN(matrix.values[cell]))
        cells[columns[j]] = formatDb(filled[cell], table.decimalMark ?? ".");
    }
    return cells;
  }
  for await (const { rows } of batchesOf(text, table.name)) {
    const batch: string[][] = [];
    for (const { line, cells } of rows) {
      while (lines[row] < line) batch.push(fillNext([]));
      batch.push(fillNext(cells));
    }
    if (batch.length > 0) yield format(batch);
  }
}

/** As `completeTable`, with the text in pieces, for a table whose filled text may be too long for one string. */
export async function completeTableInPieces(
  text: string,
  options: TableCompletionOptions = {},
): Promise<{ summary: TableSummary; pieces: AsyncIterable<string> }> {
  const read = await readPowerTable(text, options);
  const { values, emptyColumns, emptyRows, ...counts } = await completeMatrix(read.matrix, options);
  const namesOf = (places: number[]): string[] =>
    places.toSorted((a, b) => a - b).map((column) => read.table.header[column].trim());
  const columns = namesOf(read.columns);
  const facts = {
    rows: read.matrix.rows - Number(read.ruledOff),
    columns,
    otherColumns: read.table.header.filter((_, j) => !read.columns.includes(j)),
    emptyColumns: namesOf(emptyColumns.map((j) => read.columns[j])),
    emptyLines: emptyRows.slice(Number(read.ruledOff)).map((row) => read.lines[row]),
    ...counts,
    filledCells: counts.filledCells - (read.ruledOff ? columns.length - emptyColumns.length : 0),
  };
  return { summary: { ...facts, notes: notesOn(read, facts) }, pieces: filledText(text, read, values) };
}

/**
 * Fills the gaps of a CSV table of received power, as `completeMatrix` does. Every other cell keeps its text.
 *
 * @example
 * const { text, rmseDb, notes } = await completeTable(csv, { missing: [-101], columns: ["!bus-*"] });
 */
export async function completeTable(
  text: string,
  options: TableCompletionOptions = {},
): Promise<TableSummary & { text: string }> {
  const { summary, pieces } = await completeTableInPieces(text, options);
  let filled = "";
  for await (const piece of pieces) filled += piece;
  return { ...summary, text: filled };
}
